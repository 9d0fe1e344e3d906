app_sources += files(
  'capture.c',
  'compare.c',
  'inspection.c',
  'legend.c',
  'magnifier.c',
  'overlays.c',
  'paint.c',
  'probe.c',
  'replay.c',
  'structures.c',
  'tables.c',
)
