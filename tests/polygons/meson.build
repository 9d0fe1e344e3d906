test_programs += [
  ['polygons-geometry', files('geometry.c'), [scenes]],
  ['polygons-locale', files('locale.c'), [app]],
  ['polygons-numbers', files('numbers.c'), [scenes]],
]
foreach format : ['mtl', 'obj', 'ply', 'stl']
  test_programs += [['polygons-' + format, files(format + '.c', 'models.c', '../gltf/rules.c'), [scenes]]]
endforeach
