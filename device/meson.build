core_sources += files('context.c', 'error.c', 'math.c', 'objects.c', 'rays.c', 'settings.c', 'validate.c')
