shader_sources = files('costs.c', 'shaders.c')
shader_builds = []
foreach isa, args : isa_args
  shader_builds += static_library(
    'shaders-' + isa,
    files('fragment.c', 'screen.c', 'surroundings.c', 'table.c', 'vertex.c'),
    c_args: args,
    include_directories: includes,
    implicit_include_directories: false,
  )
endforeach
