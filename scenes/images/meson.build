scene_sources += files('image.c')
scene_deps += dependency('stb', include_type: 'system')
