scene_sources += files(
  'accessor.c',
  'animation.c',
  'buffer.c',
  'camera.c',
  'document.c',
  'element.c',
  'extensions.c',
  'gltf.c',
  'light.c',
  'material.c',
  'mesh.c',
  'node.c',
  'placement.c',
  'pointer.c',
  'reader.c',
  'skin.c',
  'target.c',
  'texture.c',
  'topology.c',
  'uri.c',
  'uv_sets.c',
  'variants.c',
)
scene_deps += dependency('jansson', include_type: 'system')

if for_web
  meshoptimizer = dependency('meshoptimizer')
else
  # libresolv is part of the C library; it has the base64 coder.
  scene_deps += cc.find_library('resolv')
  meshoptimizer = cc.find_library(
    'meshoptimizer',
    has_headers: 'meshoptimizer.h',
    required: get_option('meshoptimizer'),
  )
endif
if meshoptimizer.found()
  scene_sources += files('meshopt.c')
  scene_deps += meshoptimizer
endif

draco = dependency('', required: false)
if get_option('draco').allowed() and add_languages(
  'cpp',
  native: false,
  required: get_option('draco'),
)
  draco = dependency('draco', version: '>=1.5.5', required: get_option('draco'))
endif
if draco.found()
  scene_sources += files('draco.c')
  scene_deps += declare_dependency(
    link_with: static_library(
      'draco_decoder',
      'draco_decoder.cpp',
      include_directories: includes,
      dependencies: draco,
    ),
  )
endif

libraries_found = configuration_data()
libraries_found.set10('GLTF_HAS_DRACO', draco.found())
libraries_found.set10('GLTF_HAS_MESHOPT', meshoptimizer.found())
configure_file(output: 'libraries.h', configuration: libraries_found)
