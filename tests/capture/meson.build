test_programs += [['capture-files', files('files.c', 'plays.c'), [harness, capture]]]
test_programs += [
  ['capture-faults', files('faults.c', '../faults/allocator.c'), [harness, capture]],
]
if not glslang.found() or not spirv_opt.found()
  subdir_done()
endif

# The library's own files are built in, so that they and the loader share one copy of the core.
studio = files(
  '../../library/capture.c',
  '../../library/spirv.c',
  '../spirv/compiled.c',
  'plays.c',
  'studio.c',
)
test_programs += [
  [
    'capture-round-trips',
    studio + files('computed_frames.c', 'frames.c', 'round_trips.c'),
    [harness, capture],
  ],
  ['capture-refusals', studio + files('refusals.c'), [harness, capture]],
]
