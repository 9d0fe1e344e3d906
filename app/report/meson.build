app_sources += files(
  'chart.c',
  'document.c',
  'numbers.c',
  'page.c',
  'text.c',
)
