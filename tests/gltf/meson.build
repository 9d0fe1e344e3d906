test_programs += [
  [
    'gltf',
    files(
      'model.c',
      'test_accessors.c',
      'test_assets.c',
      'test_errors.c',
      'test_files.c',
      'test_geometry.c',
      'test_scene.c',
    ),
    [scenes],
  ],
]
