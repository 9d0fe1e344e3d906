core_sources += files('kill.c', 'lists.c', 'tiler.c', 'write_back.c')
