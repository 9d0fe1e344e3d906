scene_sources += files('assets.c', 'frame.c', 'lights.c', 'occlusion.c', 'recipe.c', 'renderer.c', 'view.c')
