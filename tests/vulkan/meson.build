if not has_driver or not glslang.found() or not spirv_opt.found()
  subdir_done()
endif

test_environment.set('DRIVER_MANIFEST', meson.project_build_root() / 'vulkan/vulkan_icd.json')
test_needs += vulkan_driver
vulkan_harness = declare_dependency(
  link_with: static_library(
    'vulkan-harness',
    'harness/pipelines.c',
    'harness/rendering.c',
    'harness/resources.c',
    'harness/session.c',
    '../spirv/compiled.c',
    dependencies: [check, harness, spirv, vulkan_loader],
  ),
  dependencies: [harness, spirv, vulkan_loader],
)

foreach name : [
  'blending',
  'commands',
  'compute',
  'depth-stencil',
  'descriptors',
  'draws',
  'memory',
  'multisampling',
  'passes',
  'queries',
  'rasterization',
  'sampling',
  'synchronization',
  'transfers',
]
  test_programs += [['vulkan-' + name, files(name.underscorify() + '.c'), [vulkan_harness]]]
endforeach
