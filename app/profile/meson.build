app_sources += files(
  'claims.c',
  'heat.c',
  'html.c',
  'listings.c',
  'meter.c',
  'reading.c',
  'survey.c',
  'validation.c',
)
