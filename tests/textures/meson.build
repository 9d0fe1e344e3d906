foreach name : ['formats', 'lookups', 'targets', 'transfers', 'rules']
  test_programs += [['textures-' + name, files(name + '.c', 'reference.c'), [harness]]]
endforeach
