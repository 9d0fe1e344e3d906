core_sources += files('context.c', 'error.c', 'math.c', 'objects.c', 'settings.c', 'validate.c')
