core_sources += files(
  'astc.c',
  'astc_block.c',
  'astc_endpoints.c',
  'bc6h.c',
  'bc7.c',
  'bptc.c',
  'codecs.c',
  'etc2.c',
  's3tc.c',
)
core_sources += custom_target(
  'astc_tables',
  input: 'astc_tables.py',
  output: 'astc_tables.c',
  command: [find_program('python3', native: true), '@INPUT@'],
  capture: true,
)
