core_sources += files(
  'buffers.c',
  'cache.c',
  'geometry.c',
  'hierarchy.c',
  'images.c',
  'model.c',
  'pages.c',
  'table.c',
  'targets.c',
  'texels.c',
)
