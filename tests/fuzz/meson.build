fuzz_sources = files('../gltf/rules.c', 'capture.c', 'scenes.c', 'targets.c', 'texts.c')
fuzz_deps = [app, capture]
if assimp.found()
  fuzz_sources += files('../import/archive.c', 'importers.c')
  fuzz_deps += importer_parts
endif
test_programs += [['fuzz-seeds', fuzz_sources + files('replay.c'), fuzz_deps]]

# Every build compiles these, so that they do not rot.
fuzzer_entries = static_library(
  'fuzzer-entries',
  files('fuzzer.c', 'glb_mutator.c', 'spirv_mutator.c'),
  dependencies: app,
)
if get_option('fuzz')
  executable(
    'fuzzer',
    fuzz_sources,
    link_whole: fuzzer_entries,
    link_args: '-fsanitize=fuzzer',
    dependencies: fuzz_deps,
  )
endif
