scene_sources = files(
  'allowance.c',
  'bounds.c',
  'camera.c',
  'draw_order.c',
  'file.c',
  'framing.c',
  'load.c',
  'reach.c',
  'scene.c',
)
scene_deps = [core]
subdir('builtin')
subdir('environment')
subdir('geometry')
subdir('images')
# After images: libdraco exports its own copy of stb_image, and the first library linked wins.
subdir('gltf')
subdir('import')
subdir('render')

scenes = declare_dependency(
  link_with: static_library(
    'scenes',
    scene_sources,
    shader_sources,
    link_whole: shader_builds,
    dependencies: scene_deps,
  ),
  dependencies: scene_deps,
)
subdir('import/helper')
