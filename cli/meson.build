tilewright = executable(
  'tilewright',
  files('diff.c', 'list.c', 'main.c', 'render.c'),
  dependencies: app,
  install: true,
)
