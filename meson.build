project(
  'tilewright',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=0.61',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=2'],
)

cc = meson.get_compiler('c')

# The same bits everywhere: the compiler may never fuse a multiply and an add by itself. The two
# flags after that change no value; they let it vectorize square roots and selects.
add_project_arguments(
  '-ffp-contract=off',
  '-fno-math-errno',
  '-fno-trapping-math',
  '-fvisibility=hidden',
  '-D_GNU_SOURCE',
  '-DTILEWRIGHT_VERSION="@0@"'.format(meson.project_version()),
  cc.get_supported_arguments(
    '-Wconversion',
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wundef',
    '-Wvla',
    '-Wwrite-strings',
  ),
  language: 'c',
)

includes = include_directories('.', 'include')

# libtilewright: the GPU API. Each folder adds its files.
core_sources = []
core_deps = [dependency('threads'), cc.find_library('m', required: false)]
subdir('raster/codecs')
subdir('device')
core_library = static_library(
  'core',
  core_sources,
  include_directories: includes,
  dependencies: core_deps,
)
core = declare_dependency(
  link_with: core_library,
  include_directories: includes,
  dependencies: core_deps,
)

subdir('shaders')
subdir('scenes')
subdir('app')
subdir('cli')
subdir('bench')
subdir('tests')
