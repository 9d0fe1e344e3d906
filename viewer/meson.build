sdl = dependency('sdl2', version: '>=2.0.18', required: get_option('viewer'), include_type: 'system')
if not sdl.found()
  subdir_done()
endif

viewer_sources = files(
  'actions.c',
  'aim.c',
  'bar.c',
  'chooser.c',
  'command.c',
  'folder.c',
  'gpus.c',
  'help.c',
  'input.c',
  'keys.c',
  'lesson/board.c',
  'lesson/captions.c',
  'lesson/tour.c',
  'loaded_scene.c',
  'loading.c',
  'motion.c',
  'navigation.c',
  'node_tree.c',
  'panel/counters_tab.c',
  'panel/draws_tab.c',
  'panel/gpu_tab.c',
  'panel/inspect_tab.c',
  'panel/look_tab.c',
  'panel/nodes_tab.c',
  'panel/overlays_tab.c',
  'panel/panel.c',
  'panel/pipeline_tab.c',
  'panel/scene_tab.c',
  'picture.c',
  'preview.c',
  'render_thread.c',
  'saving.c',
  'scene_reader.c',
  'screen.c',
  'script.c',
  'snapshot.c',
  'ui/controls.c',
  'ui/ui.c',
  'view_renderer.c',
  'viewer.c',
)
if not for_web
  viewer_sources += files('window.c')
endif
viewer = declare_dependency(
  link_with: static_library(
    'viewer',
    viewer_sources,
    dependencies: [app, sdl],
    implicit_include_directories: false,
  ),
  dependencies: [app, sdl],
)
if not for_web
  tilewright_view = executable('tilewright-view', 'main.c', dependencies: viewer, install: true)
endif
