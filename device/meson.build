core_sources += files('choices.c', 'context.c', 'error.c', 'math.c', 'objects.c', 'settings.c', 'validate.c')
