test_programs += [
  ['polygons-geometry', files('geometry.c'), [scenes]],
  ['polygons-locale', files('locale.c'), [app]],
  ['polygons-numbers', files('numbers.c'), [scenes]],
]
foreach name : ['mtl', 'obj', 'ply', 'stl', 'round_trips']
  test_programs += [['polygons-' + name.replace('_', '-'), files(name + '.c', 'models.c', '../gltf/rules.c'), [scenes]]]
endforeach
