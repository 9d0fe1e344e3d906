test_programs += [['polygons-geometry', files('geometry.c'), [scenes]]]
