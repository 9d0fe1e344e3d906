app_deps = [advice, capture, renderer]
app_sources = []
subdir('files')
subdir('report')
subdir('draw')
subdir('run')
subdir('inspect')
subdir('cores')
subdir('options')
subdir('profile')
if not for_web
  subdir('compare')
  subdir('golden')
endif
subdir('lesson')

app = declare_dependency(
  link_with: static_library(
    'app',
    app_sources,
    dependencies: app_deps,
    implicit_include_directories: false,
  ),
  dependencies: app_deps,
)
