astc_choice = declare_dependency(compile_args: '-DHAS_ASTC=@0@'.format(astcenc.found().to_int()))
test_programs += [
  ['lessons', files('course.c', '../cli/run.c'), [app, astc_choice]],
  ['lessons-class', files('class.c', '../cli/run.c'), [app]],
  ['lessons-files', files('files.c', '../cli/run.c'), [app]],
]
if sdl.found()
  test_programs += [['lessons-viewer', files('viewer.c', '../viewer/user.c'), [viewer]]]
endif
if has_driver and glslang.found() and not meson.is_cross_build()
  test(
    'lessons-made',
    find_program('made.py'),
    args: [tilewright],
    env: test_environment,
    depends: vulkan_driver,
    timeout: 120,
  )
endif
