app_sources += files(
  'course.c',
  'fill.c',
  'formula.c',
  'html.c',
  'lesson.c',
  'print.c',
  'read.c',
  'runs.c',
  'words.c',
)
app_sources += custom_target(
  'builtin_lessons',
  input: lesson_files,
  output: 'builtin_lessons.c',
  command: [find_program('python3'), files('embed.py'), '@OUTPUT@', '@INPUT@'],
)
