test_programs += [['view', files('view.c'), [renderer]]]

test_needs += tilewright
test_environment.set('TILEWRIGHT_PROGRAM', tilewright.full_path())
cli_tests = ['commands', 'files', 'inputs', 'looks', 'render', 'sequences', 'showcase', 'stats']
if find_program('glslangValidator', required: false).found()
  cli_tests += 'glsl'
endif
foreach name : cli_tests
  test_programs += [['cli-' + name, files(name + '.c', 'run.c', '../golden/fixtures.c'), [app]]]
endforeach
