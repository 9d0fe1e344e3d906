# The driver links the first alone, which needs no library that the core does not.
recorder = declare_dependency(
  link_with: static_library(
    'recorder',
    files(
      'coder.c',
      'commands_format.c',
      'draws_format.c',
      'objects_format.c',
      'record_buffers.c',
      'record_inputs.c',
      'record_objects.c',
      'record_texels.c',
      'recorder.c',
      'state_format.c',
    ),
    dependencies: spirv,
    implicit_include_directories: false,
  ),
  dependencies: spirv,
)

capture_deps = [recorder, runner, dependency('libzstd', include_type: 'system')]
capture = declare_dependency(
  link_with: static_library(
    'capture',
    files('file.c', 'load.c', 'load_commands.c', 'load_objects.c', 'names.c', 'play.c'),
    dependencies: capture_deps,
    implicit_include_directories: false,
  ),
  dependencies: capture_deps,
)
