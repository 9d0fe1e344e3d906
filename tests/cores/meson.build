test_programs += [
  ['cores', files('commands.c', 'model.c', 'queues.c', 'studies.c', '../cli/run.c'), [app]],
]
