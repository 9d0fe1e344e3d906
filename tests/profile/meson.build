foreach name : ['command', 'reports', 'validation']
  test_programs += [['profile-' + name, files(name + '.c', '../cli/run.c'), [app]]]
endforeach
