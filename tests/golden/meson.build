foreach name : ['auxiliary', 'png', 'reports', 'running', 'suites']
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
    ],
    timeout: 600,
  )
endforeach
