renderer_sources = files(
  'assets.c',
  'compilation.c',
  'draw_order.c',
  'draw_state.c',
  'extensions.c',
  'frame.c',
  'glsl/draws.c',
  'glsl/interface.c',
  'glsl/shader.c',
  'glsl/stages.c',
  'ground.c',
  'lights.c',
  'occlusion.c',
  'packing.c',
  'posed_mesh.c',
  'purposes.c',
  'renderer.c',
  'shadows.c',
  'user_shader.c',
  'view.c',
)
subdir('environment')

shader_flags = []
foreach isa, flags : isas
  shader_flags += isa + '=' + ' '.join(exact_args + vector_args + flags)
endforeach
renderer_sources += custom_target(
  'shader_kit',
  output: 'shader_kit.c',
  depfile: 'shader_kit.d',
  command: [
    find_program('python3'),
    files('shader_kit.py'),
    '@OUTPUT@',
    '@DEPFILE@',
    meson.project_source_root() / 'include' / 'tilewright',
    shader_flags,
  ],
)

renderer = declare_dependency(
  # So that a user's shader finds the functions of math.h in the program that loads it.
  link_args: for_web ? [] : '-Wl,--export-dynamic',
  link_with: static_library(
    'renderer',
    renderer_sources,
    shader_sources,
    link_whole: shader_builds,
    dependencies: [runner, scenes, spirv],
    implicit_include_directories: false,
  ),
  dependencies: [runner, scenes, spirv],
)
