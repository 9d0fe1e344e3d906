core_sources += files('context.c', 'attachments.c', 'commands.c', 'compute.c', 'describe.c', 'meshes.c', 'textures.c', 'transfers.c', 'rays.c', 'validate.c')
