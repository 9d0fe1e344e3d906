core_sources += files('core.c', 'lower.c', 'queues.c')
