busy_scene = files('scene.c', '../gltf/model.c', '../gltf/rules.c')
test_programs += [
  ['faults-misuse', files('misuse.c'), [tilewright_dep, harness]],
  ['faults-numbers', [files('numbers.c'), busy_scene], [harness, app]],
  ['faults-outputs', files('outputs.c', '../cli/run.c', '../golden/fixtures.c'), [app]],
  [
    'faults-refusals',
    [files('refusals.c', 'allocator.c', '../cli/run.c'), busy_scene],
    [tilewright_dep, harness, app],
  ],
]
