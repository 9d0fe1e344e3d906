runner = declare_dependency(
  link_with: static_library(
    'runner',
    files('attachment_view.c', 'display.c', 'frame_time.c', 'itemization.c', 'runner.c'),
    dependencies: core,
  ),
  dependencies: core,
)
