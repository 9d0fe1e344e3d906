add_languages('c', native: true)
make_studio = executable(
  'make-studio',
  files('make_studio.c', 'prefilter.c', 'softboxes.c', '../../base/math.c'),
  c_args: ['-ffp-contract=off', '-O2'],
  include_directories: includes,
  dependencies: meson.get_compiler('c', native: true).find_library('m', required: false),
  native: true,
)
renderer_sources += files('prefilter.c', 'read.c', 'skybox.c', 'softboxes.c')
renderer_sources += custom_target(output: 'studio.c', command: make_studio, capture: true)
