app_sources += files(
  'check.c',
  'html.c',
  'keys.c',
  'listings.c',
  'plan.c',
  'results.c',
  'sections.c',
  'stand.c',
  'suite.c',
  'update.c',
  'workers.c',
)
