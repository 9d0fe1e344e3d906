app_sources += files(
  'comparison.c',
  'diff.c',
  'html.c',
  'listings.c',
  'merge.c',
  'report.c',
  'report_files.c',
  'report_folder.c',
  'report_json.c',
)
