app_sources += files(
  'assemble_frame.c',
  'assemble_program.c',
  'core_study.c',
  'examples.c',
  'queue_study.c',
  'source.c',
  'study.c',
  'timeline.c',
  'write.c',
)
