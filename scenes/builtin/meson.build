scene_sources += files(
  'atrium/atrium.c',
  'atrium/furnishings.c',
  'atrium/materials.c',
  'atrium/wings.c',
  'builtin.c',
  'kit/bake.c',
  'kit/builder.c',
  'kit/motion.c',
  'kit/occluders.c',
  'kit/paint.c',
  'kit/plants.c',
  'kit/shapes.c',
)
