shader_sources = files('costs.c', 'shaders.c', 'sheen.c')
shader_kernel_sources = files(
  'extended_light.c',
  'extended_surface.c',
  'fragment.c',
  'screen.c',
  'surroundings.c',
  'table.c',
  'vertex.c',
)
shader_builds = []
foreach isa, args : isa_args
  shader_builds += static_library(
    'shaders-' + isa,
    shader_kernel_sources,
    c_args: args,
    include_directories: includes,
    implicit_include_directories: false,
  )
endforeach
