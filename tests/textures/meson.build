foreach name : ['formats', 'lookups', 'targets', 'transfers', 'rules', 'decoded']
  test_programs += [['textures-' + name, files(name + '.c', 'reference.c'), [harness]]]
endforeach
