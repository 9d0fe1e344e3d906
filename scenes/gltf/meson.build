scene_sources += files(
  'accessor.c',
  'buffer.c',
  'document.c',
  'element.c',
  'gltf.c',
  'material.c',
  'mesh.c',
  'node.c',
  'reader.c',
  'texture.c',
  'topology.c',
  'uri.c',
)
# libresolv is part of the C library; it has the base64 decoder.
scene_deps += [dependency('jansson', include_type: 'system'), cc.find_library('resolv')]
