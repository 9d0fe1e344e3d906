<<<<<<< HEAD
app_deps = [capture, renderer]
=======
app_deps = [advice, renderer]
>>>>>>> 02f95c4 (Blame a frame's cost on its passes, draws, materials, textures and shaders)
app_sources = []
subdir('files')
subdir('report')
subdir('draw')
subdir('run')
subdir('inspect')
subdir('cores')
subdir('options')
subdir('profile')
subdir('golden')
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
