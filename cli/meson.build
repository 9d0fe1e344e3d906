tilewright = executable(
  'tilewright',
  files('diff.c', 'golden.c', 'list.c', 'main.c', 'profile.c', 'render.c', 'validate.c', 'view.c'),
  files('diff.c', 'golden.c', 'list.c', 'main.c', 'render.c', 'study.c', 'view.c'),
  files('diff.c', 'golden.c', 'lesson.c', 'list.c', 'main.c', 'render.c', 'view.c'),
  dependencies: app,
  install: true,
)
