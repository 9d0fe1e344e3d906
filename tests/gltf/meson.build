test_programs += [
  [
    'gltf',
    files(
      'model.c',
      'test_accessors.c',
      'test_assets.c',
      'test_compression.c',
      'test_errors.c',
      'test_features.c',
      'test_files.c',
      'test_geometry.c',
      'test_motion.c',
      'test_scene.c',
    ),
    [scenes],
  ],
]
