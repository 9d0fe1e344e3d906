if not import('fs').exists('../scenes/renderer.c')
  subdir_done()
endif

tilewright = executable(
  'tilewright',
  files('diff.c', 'list.c', 'main.c', 'render.c'),
  dependencies: app,
  install: true,
)
