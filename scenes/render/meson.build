scene_sources += files('assets.c', 'frame.c', 'lights.c', 'occlusion.c', 'packing.c', 'recipe.c', 'renderer.c', 'shadows.c', 'view.c')
