app_deps = [
  scenes,
  dependency('jansson', include_type: 'system'),
  dependency('libdeflate', include_type: 'system'),
  dependency('libxxhash', include_type: 'system'),
]
app_sources = files(
  'interrupt.c',
  'job.c',
  'names.c',
  'options.c',
  'picture.c',
  'pipeline.c',
  'player.c',
  'png.c',
  'program.c',
  'recording.c',
  'stats.c',
  'values.c',
)
subdir('draw')
subdir('inspect')
app = declare_dependency(
  link_with: static_library(
    'app',
    app_sources,
    dependencies: app_deps,
    implicit_include_directories: false,
  ),
  dependencies: app_deps,
)
