# The stage `web` of .ci/run has the tests that need the site and Chromium.
test_programs += [['multiply-add', files('multiply_add.c'), [core]]]
