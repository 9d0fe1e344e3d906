tilewright = executable(
  'tilewright',
  files('diff.c', 'golden.c', 'list.c', 'main.c', 'render.c', 'view.c'),
  dependencies: app,
  install: true,
)
