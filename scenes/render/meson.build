scene_sources += files('assets.c', 'frame.c', 'recipe.c', 'renderer.c', 'view.c')
