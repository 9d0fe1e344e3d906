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
  'run.c',
  'simulate.c',
  'validate.c',
  'view.c',
),
  c_args: '-DMANIFEST_FROM_BINDIR="@0@"'.format(manifest_from_bindir),
  dependencies: app,
  install: true,
)
