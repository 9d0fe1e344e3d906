core_sources += files('crossbar.c', 'sortlast.c')
