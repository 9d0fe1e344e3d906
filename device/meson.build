core_sources += files('context.c', 'attachments.c', 'clear_shader.c', 'commands.c', 'compute.c', 'describe.c', 'meshes.c', 'textures.c', 'transfers.c', 'rays.c', 'validate.c')
