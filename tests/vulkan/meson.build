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
    'harness/swapchain.c',
    '../spirv/compiled.c',
    dependencies: [check, harness, spirv, vulkan_loader],
  ),
  dependencies: [harness, spirv, vulkan_loader, dependency('jansson', include_type: 'system')],
)

foreach name : [
  'blending',
  'bounds',
  'commands',
  'compute',
  'costs',
  'depth-stencil',
  'descriptors',
  'device',
  'draws',
  'formats',
  'limits',
  'memory',
  'multisampling',
  'passes',
  'queries',
  'rasterization',
  'sampling',
  'shaders',
  'swapchains',
  'synchronization',
  'transfers',
]
  test_programs += [['vulkan-' + name, files(name.underscorify() + '.c'), [vulkan_harness]]]
endforeach
replays = files('replays.c', '../cli/run.c')
test_programs += [
  [
    'vulkan-capture-tools',
    [files('capture_tools.c', 'deferred.c'), replays],
    [vulkan_harness, app],
  ],
  ['vulkan-captures', [files('captures.c', 'deferred.c'), replays], [vulkan_harness, app]],
  ['vulkan-random-frames', [files('random_frames.c'), replays], [vulkan_harness, app]],
  ['vulkan-out-of-memory', files('out_of_memory.c', '../faults/allocator.c'), [vulkan_harness]],
]
