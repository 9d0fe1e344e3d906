test_programs += [['coders', files('coders.c'), [core]]]
