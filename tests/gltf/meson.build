test_programs += [
  [
    'gltf',
    files(
      'all.c',
      'model.c',
      'rules.c',
      'test_accessors.c',
      'test_assets.c',
      'test_choices.c',
      'test_compression.c',
      'test_errors.c',
      'test_features.c',
      'test_files.c',
      'test_geometry.c',
      'test_limits.c',
      'test_motion.c',
      'test_pointer.c',
      'test_scene.c',
    ),
    [renderer],
  ],
  ['gltf-pictures', files('../cli/run.c', 'model.c', 'pictures.c', 'rules.c'), [app]],
]
