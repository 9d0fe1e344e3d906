core_sources += files('choices.c', 'context.c', 'error.c', 'math.c', 'objects.c', 'rays.c', 'settings.c', 'validate.c')
