test_programs += [
  ['lessons', files('course.c', '../cli/run.c'), [app]],
  ['lessons-files', files('files.c', '../cli/run.c'), [app]],
]
if sdl.found()
  test_programs += [['lessons-viewer', files('viewer.c', '../viewer/user.c'), [viewer]]]
endif
