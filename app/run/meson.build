app_sources += files(
  'auxiliary.c',
  'benchmark.c',
  'capture_copies.c',
  'descriptions.c',
  'host.c',
  'player.c',
  'recording.c',
  'request.c',
  'scene_source.c',
  'session.c',
  'stats.c',
  'word_list.c',
)
