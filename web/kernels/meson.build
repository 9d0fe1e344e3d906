# The kernels are optimized once, and only their last step is done for each module.
kernel_groups = {'raster': kernel_sources, 'shaders': shader_kernel_sources, 'spirv': spirv_kernel_sources}
module_flags = {'fused': ['-mrelaxed-simd'], 'exact': []}

bitcode = {}
foreach name, sources : kernel_groups
  # The rasterizer's kernels choose their own vectors. For the others ThinLTO stops before vectorizing.
  is_scalar = name != 'raster'
  kernels = static_library(
    name,
    sources,
    c_args: [
      ['-O3', '-emit-llvm', '-DTW_TARGET=portable', '-DTW_TARGET_WASM'],
      is_scalar ? '-flto=thin' : ['-fno-vectorize', '-fno-slp-vectorize'],
    ],
    include_directories: includes,
    implicit_include_directories: false,
  )
  if is_scalar
    kernels = custom_target(
      output: name + '.bc',
      input: kernels,
      command: [find_program('vectorize'), '@OUTPUT@', '@INPUT@'],
    )
  endif
  bitcode += {name: kernels}
endforeach

module_kernels = {}
foreach module, flags : module_flags
  relaxed = static_library(
    'relaxed-' + module,
    'relaxed.c',
    c_args: flags + ['-emit-llvm', '-fno-builtin'],
    include_directories: includes,
  )
  objects = []
  foreach name, kernels : bitcode
    objects += custom_target(
      output: '@0@-@1@.o'.format(name, module),
      input: [relaxed, kernels],
      command: [find_program('lower'), '@OUTPUT@', '@INPUT@'],
    )
  endforeach
  module_kernels += {module: objects}
endforeach

custom_target(
  input: 'probe.c',
  output: 'probe.wasm',
  command: [
    find_program('clang'),
    ['--target=wasm32', '-mrelaxed-simd', '-O2', '-nostdlib', '-Wl,--no-entry,--strip-all'],
    ['@INPUT@', '-o', '@OUTPUT@'],
  ],
  build_by_default: true,
)
