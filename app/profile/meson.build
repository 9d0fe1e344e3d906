app_sources += files(
  'bare.c',
  'claims.c',
  'heat.c',
  'html.c',
  'listings.c',
  'meter.c',
  'reading.c',
  'survey.c',
  'validation.c',
)
