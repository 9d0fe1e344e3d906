scene_sources += files(
  'influences.c',
  'normals.c',
  'polygon.c',
  'sides.c',
  'smooth.c',
  'split.c',
  'tangent_groups.c',
  'tangents.c',
  'weld.c',
)
