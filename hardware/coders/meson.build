core_sources += files('coders.c', 'patch.c')
