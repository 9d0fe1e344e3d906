scene_sources += files('named_files.c', 'phong.c', 'reader.c', 'textures.c')
