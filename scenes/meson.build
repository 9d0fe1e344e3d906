scene_sources = files(
  'allowance.c',
  'bounds.c',
  'camera.c',
  'choice.c',
  'extensions.c',
  'framing.c',
  'image_scene.c',
  'images.c',
  'load.c',
  'opacity.c',
  'playback.c',
  'reach.c',
  'scene.c',
)
# Images come first: libdraco exports its own copy of stb_image, and the first library linked wins.
scene_deps = [images]
subdir('builtin')
subdir('geometry')
subdir('gltf')
subdir('import')
subdir('phong')
subdir('polygons')

scenes = declare_dependency(
  link_with: static_library('scenes', scene_sources, dependencies: scene_deps),
  dependencies: scene_deps,
)
subdir('import/helper')
