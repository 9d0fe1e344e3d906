app_sources += files('document.c', 'file_set.c', 'frame_path.c', 'interrupt.c', 'outputs.c')
if not for_web
  app_sources += files('pattern.c')
endif
