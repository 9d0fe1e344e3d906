spirv_headers = dependency('SPIRV-Headers', native: true)

spirv_names = custom_target(
  'spirv-names',
  output: 'names.c',
  command: [
    find_program('names.py'),
    spirv_headers.get_variable('includedir') / 'spirv/unified1',
    '@OUTPUT@',
  ],
)

spirv_kernel_sources = files('kernels.c', 'run_lanes.c', 'run_memory.c', 'run_texture.c')
spirv_kernels = []
foreach isa, args : isa_args
  spirv_kernels += static_library(
    'spirv-kernels-' + isa,
    spirv_kernel_sources,
    c_args: args,
    include_directories: includes,
    implicit_include_directories: false,
  )
endforeach

spirv = declare_dependency(
  link_with: static_library(
    'spirv',
    spirv_names,
    files(
      'arithmetic.c',
      'blocks.c',
      'composites.c',
      'cost.c',
      'describe.c',
      'flow.c',
      'fuse.c',
      'glsl.c',
      'graph.c',
      'images.c',
      'interface.c',
      'interpolation.c',
      'matrices.c',
      'module.c',
      'objects.c',
      'pipeline.c',
      'pointers.c',
      'rewrite.c',
      'run.c',
      'run_metered.c',
      'schedule.c',
      'simplify.c',
      'stages.c',
      'translate.c',
      'types.c',
      'variables.c',
    ),
    link_whole: spirv_kernels,
    dependencies: core,
    implicit_include_directories: false,
  ),
  dependencies: core,
)
