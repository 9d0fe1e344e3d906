astc_choice = declare_dependency(compile_args: '-DHAS_ASTC=@0@'.format(astcenc.found().to_int()))
test_programs += [
  ['lessons', files('course.c', '../cli/run.c'), [app, astc_choice]],
  ['lessons-files', files('files.c', '../cli/run.c'), [app]],
]
if sdl.found()
  test_programs += [['lessons-viewer', files('viewer.c', '../viewer/user.c'), [viewer]]]
endif
