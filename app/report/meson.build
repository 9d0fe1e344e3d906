app_sources += files(
  'document.c',
  'page.c',
  'text.c',
)
