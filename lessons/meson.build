# In the order of the course.
lesson_files = files(
  'four-ways.ini',
  'binning.ini',
  'deferred.ini',
  'msaa.ini',
  'unchanged.ini',
  'tiler-costs.ini',
  'tiled-caching.ini',
  'checkerboard.ini',
  'overdraw.ini',
  'small-triangles.ini',
  'compression.ini',
  'caches.ini',
  'latency.ini',
  'rays.ini',
)
