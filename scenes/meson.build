scene_sources = files('camera.c', 'draw_order.c', 'file.c', 'load.c', 'reach.c', 'scene.c')
scene_deps = [core]
subdir('builtin')
subdir('environment')
subdir('geometry')
subdir('gltf')
subdir('images')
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
