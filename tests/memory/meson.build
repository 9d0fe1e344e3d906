test_programs += [
  ['memory', files('caches.c', 'invariants.c', 'layouts.c', 'modeled.c', 'targets.c', 'textures.c'), [gpu_probes, app]],
  ['memory-presets', files('presets.c', '../cli/run.c'), [app]],
]
