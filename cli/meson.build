tilewright = executable(
  'tilewright',
  files(
    'diff.c',
    'golden.c',
    'lesson.c',
    'list.c',
    'main.c',
    'profile.c',
    'render.c',
    'study.c',
    'validate.c',
    'view.c',
  ),
  dependencies: app,
  install: true,
)
