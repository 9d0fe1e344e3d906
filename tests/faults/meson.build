test_programs += [
  ['faults-outputs', files('outputs.c', '../cli/run.c', '../golden/fixtures.c'), [app]],
]
