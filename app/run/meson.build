app_sources += files(
  'auxiliary.c',
  'benchmark.c',
  'builtin_files.c',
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
foreach table : builtin_tables
  app_sources += custom_target(
    table[0],
    input: table[2],
    output: table[0] + '.c',
    command: [find_program('python3'), files('embed.py'), '@OUTPUT@', table[1], '@INPUT@'],
  )
endforeach
