# Debian and Ubuntu let a program raise inih's limit on a line.
inih = dependency('inih', include_type: 'system')
if cc.has_header_symbol('ini.h', 'ini_max_line', dependencies: inih)
  inih = declare_dependency(dependencies: inih, compile_args: '-DHAVE_INI_MAX_LINE')
endif

app_deps = [
  scenes,
  dependency('jansson', include_type: 'system'),
  inih,
  dependency('libxxhash', include_type: 'system'),
]
app_sources = files(
  'auxiliary.c',
  'auxiliary_files.c',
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
subdir('golden')
subdir('report')
app = declare_dependency(
  link_with: static_library(
    'app',
    app_sources,
    dependencies: app_deps,
    implicit_include_directories: false,
  ),
  dependencies: app_deps,
)
