scene_sources += files(
  'colors.c',
  'formats.c',
  'mesh.c',
  'mtl.c',
  'obj.c',
  'ply.c',
  'ply_header.c',
  'positions.c',
  'primitives.c',
  'scanner.c',
  'stl.c',
)
