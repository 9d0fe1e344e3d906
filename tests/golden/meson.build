foreach name : [
  'auxiliary',
  'cameras',
  'diff',
  'patterns',
  'png',
  'reports',
  'results',
  'running',
  'suites',
  'verdicts',
]
  test_programs += [['golden-' + name, files(name + '.c', 'fixtures.c', '../cli/run.c'), [app]]]
endforeach

foreach backend : ['bifrost', 'immediate', 'pascal', 'vega']
  test(
    'pictures-' + backend,
    tilewright,
    args: [
      'golden',
      files('suite.ini'),
      '--strict',
      '--backend=' + backend,
      '--report=' + meson.current_build_dir() / backend + '.html',
      '--results=' + meson.current_build_dir() / backend,
    ],
    timeout: 600,
  )
endforeach
