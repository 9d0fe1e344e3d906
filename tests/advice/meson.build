test_programs += [
  ['advice-hogs', files('frames.c', 'hogs.c'), [advice]],
  ['advice-lifetimes', files('frames.c', 'lifetimes.c', '../faults/allocator.c'), [advice]],
]
if glslang.found() and spirv_opt.found()
  test_programs += [
    ['advice-spirv', files('frames.c', 'spirv.c', '../spirv/compiled.c'), [advice, harness, spirv]],
  ]
endif
