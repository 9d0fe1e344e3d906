harness = declare_dependency(
  link_with: static_library('harness', 'harness.c', dependencies: [check, core]),
  dependencies: core,
)

wide_checks = []
foreach isa, args : isa_args
  wide_checks += static_library(
    'wide-' + isa,
    ['wide_formats.c', 'wide_primitives.c'],
    c_args: args,
    dependencies: [check, core],
  )
endforeach

emulated = declare_dependency(compile_args: meson.is_cross_build() ? ['-DTESTS_ARE_EMULATED'] : [])

foreach name : [
  'abi',
  'api',
  'cases',
  'compute',
  'coverage',
  'depth-state',
  'interpolation',
  'merging',
  'observer',
  'sampling',
  'schedule',
  'shader-state',
  'strokes',
  'vertex-fetch',
]
  test_programs += [[name, files(name.underscorify() + '.c'), [harness]]]
endforeach
test_programs += [
  ['random-states', files('random_states.c', '../textures/reference.c'), [harness]],
  ['wide', files('wide.c'), [declare_dependency(link_with: wide_checks), harness]],
  ['hashes', files('hashes.c', 'hash_table.c'), [emulated, harness, renderer]],
  ['asset-hashes', files('asset_hashes.c', 'hash_table.c'), [harness, renderer]],
  ['allocation', files('allocation.c', '../faults/allocator.c'), [harness, renderer]],
]

test(
  'standalone',
  executable(
    'test-standalone',
    'standalone.c',
    link_whole: core_library,
    include_directories: includes,
    dependencies: core_deps,
  ),
)
test('floors', find_program('floors.sh'), args: core_library)

header_languages = [['c', 'c11', cc]]
if add_languages('cpp', native: false, required: false)
  header_languages += [['c++', 'c++17', meson.get_compiler('cpp')]]
endif
foreach language : header_languages
  test(
    'headers-' + language[0],
    find_program('headers.sh'),
    args: [meson.project_source_root() / 'include', language[0], language[1], language[2].cmd_array()],
    protocol: 'tap',
  )
endforeach
