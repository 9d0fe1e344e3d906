if not sdl.found()
  subdir_done()
endif

test_needs += tilewright_view
foreach name : ['camera', 'captures', 'draws', 'endurance', 'files', 'gpus', 'panel', 'scenes', 'window']
  test_programs += [['viewer-' + name, files(name + '.c', 'user.c'), [viewer]]]
endforeach
