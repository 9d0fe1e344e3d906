test_needs += importer
test_programs += [['import-isolation', files('isolation.c', '../gltf/rules.c'), [scenes]]]
if assimp.found()
  posed = static_library(
    'posed',
    files('archive.c', 'posed.c', '../gltf/rules.c', '../polygons/models.c'),
    dependencies: [check, scenes, importer_deps],
  )
  foreach format : ['3mf', 'collada', 'fbx']
    test_programs += [['import-' + format, files(format + '.c'), [declare_dependency(link_with: posed), scenes]]]
  endforeach
endif

test_models = '/usr/share/assimp/models'
if assimp.found() and import('fs').is_dir(test_models)
  models_folder = declare_dependency(compile_args: '-DTEST_MODELS="@0@"'.format(test_models))
  test_programs += [['import-samples', files('samples.c'), [scenes, models_folder]]]
else
  # Meson reports this status as a skip.
  test('import-samples', find_program('sh'), args: ['-c', 'exit 77'])
endif
