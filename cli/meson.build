tilewright = executable(
  'tilewright',
  files('diff.c', 'golden.c', 'list.c', 'main.c', 'render.c'),
  dependencies: app,
  install: true,
)
