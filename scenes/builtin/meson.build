scene_sources += files(
  'atrium/atrium.c',
  'builtin.c',
  'kit/builder.c',
  'kit/paint.c',
  'kit/shapes.c',
)
