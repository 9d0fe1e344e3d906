peer_deps = [
  dependency('egl', required: get_option('peer'), disabler: true, include_type: 'system'),
  dependency('opengl', required: get_option('peer'), disabler: true, include_type: 'system'),
]
if not cc.has_header('GL/glcorearb.h', required: get_option('peer'))
  peer_deps += disabler()
endif

peer_sources = files('glsl.c', 'main.c', 'peer.c', 'upload.c')
peer = executable(
  'tilewright-peer',
  peer_sources,
  files('opengl/api.c', 'opengl/target.c'),
  dependencies: [app, peer_deps],
)

# Older releases of glslang lack this library, and so the Vulkan peer is never required.
glslang_limits = cc.find_library(
  'glslang-default-resource-limits',
  has_headers: 'glslang/Public/resource_limits_c.h',
  required: false,
  disabler: true,
)
vulkan_peer = disabler()
if get_option('peer').allowed() and get_option('vulkan').allowed()
  vulkan_peer = executable(
    'tilewright-vulkan-peer',
    peer_sources,
    files(
      'vulkan/api.c',
      'vulkan/descriptors.c',
      'vulkan/device.c',
      'vulkan/pipeline.c',
      'vulkan/shader.c',
      'vulkan/target.c',
      'vulkan/texture.c',
    ),
    dependencies: [
      app,
      glslang_limits,
      dependency('spirv', method: 'pkg-config', required: false, disabler: true),
      dependency('vulkan', method: 'pkg-config', required: false, disabler: true),
      cc.find_library('stdc++', required: false, disabler: true),
    ],
  )
endif

embree = cc.find_library('embree4', required: false)
if not embree.found() or get_option('embree').disabled()
  embree = cc.find_library('embree3', required: get_option('embree'), disabler: true)
endif
executable('tilewright-rays', files('rays.c'), dependencies: [app, embree])
executable('tilewright-states', files('states.c'), dependencies: core)
executable('tilewright-textures', files('textures.c'), dependencies: core)
