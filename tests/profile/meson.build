foreach name : ['blame', 'command', 'page', 'reports', 'validation']
  test_programs += [
    ['profile-' + name, files(name + '.c', '../cli/run.c', '../golden/fixtures.c'), [app]],
  ]
endforeach
