test_programs += [['model', files('model.c', '../cli/run.c'), [tilewright_dep, app]]]
test_programs += [['hdr', files('hdr.c'), [tilewright_dep, app]]]
test_programs += [
  [
    'model-data',
    files('model_data.c', '../cli/run.c', '../gltf/model.c', '../gltf/rules.c'),
    [tilewright_dep, app],
  ],
]

# The rest load code that the machine's own compiler makes, or read the built files with its tools.
if meson.is_cross_build()
  subdir_done()
endif

test_programs += [['user-shader', files('user_shader.c', '../cli/run.c'), [app]]]
test(
  'shipped',
  find_program('python3'),
  args: [files('shipped.py'), tilewright, library, manuals],
  protocol: 'tap',
  timeout: 120,
)
