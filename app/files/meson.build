app_sources += files('document.c', 'file_set.c', 'frame_path.c', 'interrupt.c', 'outputs.c', 'pattern.c')
