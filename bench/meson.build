peer_deps = [
  dependency('egl', required: get_option('peer'), disabler: true, include_type: 'system'),
  dependency('opengl', required: get_option('peer'), disabler: true, include_type: 'system'),
]
if not cc.has_header('GL/glcorearb.h', required: get_option('peer'))
  peer_deps += disabler()
endif

peer = executable(
  'tilewright-peer',
  files('gl.c', 'glsl.c', 'main.c', 'peer.c', 'upload.c'),
  dependencies: [app, peer_deps],
)

embree = cc.find_library('embree4', required: false)
if not embree.found() or get_option('embree').disabled()
  embree = cc.find_library('embree3', required: get_option('embree'), disabler: true)
endif
executable('tilewright-rays', files('rays.c'), dependencies: [app, embree])
executable('tilewright-states', files('states.c'), dependencies: core)
executable('tilewright-textures', files('textures.c'), dependencies: core)
