shader_sources = files('shaders.c')
