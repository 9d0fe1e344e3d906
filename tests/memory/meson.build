test_programs += [
  ['memory', files('caches.c', 'invariants.c', 'modeled.c', 'targets.c', 'textures.c'), [gpu_probes, app]],
  ['memory-presets', files('presets.c', '../cli/run.c'), [app]],
]
