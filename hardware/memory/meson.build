core_sources += files(
  'buffers.c',
  'cache.c',
  'geometry.c',
  'hierarchy.c',
  'images.c',
  'model.c',
  'operations.c',
  'outside.c',
  'pages.c',
  'targets.c',
  'texels.c',
)
