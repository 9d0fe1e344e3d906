cli_sources = files('info.c', 'lesson.c', 'list.c', 'main.c', 'profile.c', 'render.c', 'simulate.c', 'validate.c')
if for_web
  subdir_done()
endif

tilewright = executable(
  'tilewright',
  cli_sources + files('diff.c', 'golden.c', 'merge.c', 'run.c', 'view.c'),
  c_args: '-DMANIFEST_FROM_BINDIR="@0@"'.format(manifest_from_bindir),
  dependencies: app,
  install: true,
)
