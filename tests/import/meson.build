test_needs += importer
test_programs += [['import-isolation', files('isolation.c'), [scenes]]]
if assimp.found()
  test_programs += [['import-formats', files('formats.c'), [scenes]]]
endif

test_models = '/usr/share/assimp/models'
if assimp.found() and import('fs').is_dir(test_models)
  models_folder = declare_dependency(compile_args: '-DTEST_MODELS="@0@"'.format(test_models))
  test_programs += [['import-samples', files('samples.c'), [scenes, models_folder]]]
else
  # Meson reports this status as a skip.
  test('import-samples', find_program('sh'), args: ['-c', 'exit 77'])
endif
