app_sources += files(
  'check.c',
  'html.c',
  'keys.c',
  'listings.c',
  'plan.c',
  'results.c',
  'suite.c',
  'update.c',
  'workers.c',
)
