test_programs += [['view', files('view.c'), [scenes]]]

test_needs += tilewright
test_environment.set('TILEWRIGHT_PROGRAM', tilewright.full_path())
foreach name : ['commands', 'files', 'render', 'stats']
  test_programs += [['cli-' + name, files(name + '.c', 'run.c'), [app]]]
endforeach
