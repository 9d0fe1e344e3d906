core_sources += files('bins.c', 'deferred.c', 'dsbr.c')
