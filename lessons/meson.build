# In the order of the course.
lesson_files = files(
  'four-ways.ini',
  'small-triangles.ini',
  'overdraw.ini',
  'mipmaps.ini',
  'divergence.ini',
  'msaa.ini',
  'binning.ini',
  'load-store.ini',
  'deferred.ini',
  'unchanged.ini',
  'tiler-costs.ini',
  'tiled-caching.ini',
  'checkerboard.ini',
  'compression.ini',
  'caches.ini',
  'latency.ini',
  'rays.ini',
)

# scripts/lesson-files makes these two kinds.
lesson_shaders = files('files/branch.spv', 'files/levels.spv', 'files/loop.spv')
lesson_captures = files(
  'files/city-broken.capture',
  'files/city-careful.capture',
  'files/city-careless.capture',
  'files/city-cleared.capture',
  'files/city-split.capture',
)

# What the lessons show with `source` and `listing`.
lesson_sources = files(
  '../dsbr/deferred.c',
  '../dsbr/dsbr.c',
  '../hardware/coders/coders.c',
  '../hardware/cores/core.c',
  '../hardware/memory/cache.c',
  '../raster/amplify.c',
  '../raster/binner.c',
  '../raster/codecs/astc.c',
  '../raster/kernels/sample.c',
  '../raster/kernels/shade.c',
  '../raster/mipmaps.c',
  '../raster/sample_pattern.c',
  '../rays/build.c',
  '../rays/kernels/trace.c',
  '../sortlast/crossbar.c',
  '../sortlast/sortlast.c',
  '../spirv/run_metered.c',
  '../tiler/kill.c',
  '../tiler/lists.c',
  '../tiler/tiler.c',
  '../tiler/write_back.c',
  'files/branch.frag',
  'files/city.c',
  'files/levels.frag',
  'files/loop.frag',
)

# Each table's name, how its files are named, and the files.
builtin_tables = [
  ['builtin_lessons', 'stem', lesson_files],
  ['builtin_shaders', 'name', lesson_shaders],
  ['builtin_captures', 'name', lesson_captures],
  ['builtin_sources', meson.project_source_root(), lesson_sources],
]
