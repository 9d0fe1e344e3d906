core_sources += files('error.c', 'math.c', 'settings.c')
