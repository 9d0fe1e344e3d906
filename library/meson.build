# libtilewright: all of the GPU API, and as much of the rest as the other headers need.
library = shared_library(
  'tilewright',
  files('capture.c', 'model.c', 'model_data.c', 'pictures.c', 'spirv.c'),
  link_whole: core_library,
  dependencies: [app, capture],
  link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map',
  link_depends: 'exports.map',
  soversion: 1, # it rises whenever programs must be built again
  install: true,
)
install_subdir('../include/tilewright', install_dir: get_option('includedir'))

# Users' shaders and the headers' inline functions are compiled in users' projects.
math_library = cc.find_library('m', required: false)
tilewright_dep = declare_dependency(
  link_with: library,
  include_directories: include_directories('../include'),
  compile_args: exact_args,
  dependencies: math_library,
  version: meson.project_version(),
)
meson.override_dependency('tilewright', tilewright_dep)

# Naming the library by a flag keeps its private dependencies from being required of users.
import('pkgconfig').generate(
  name: 'Tilewright',
  filebase: 'tilewright',
  description: 'A software rasterizer with switchable GPU pipelines',
  libraries: ['-L${libdir}', '-ltilewright', math_library],
  extra_cflags: exact_args,
)
