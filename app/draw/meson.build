app_sources += files('colors.c', 'fonts.c', 'shapes.c', 'text.c')
if not for_web
  app_deps += dependency('fontconfig', include_type: 'system')
  app_sources += files('typefaces.c')
endif
