core_sources += files('context.c', 'attachments.c', 'compute.c', 'meshes.c', 'textures.c', 'transfers.c', 'rays.c', 'validate.c')
