test_programs += [
  [
    'shading',
    files(
      'direct.c',
      'environment.c',
      'extensions.c',
      'functions.c',
      'layers.c',
      'reference.c',
      'reference_extensions.c',
      'swatch.c',
    ),
    [renderer],
  ],
]

if glslang.found() and spirv_opt.found()
  test_programs += [
    ['shading-costs', files('costs.c', 'twins.c', '../spirv/compiled.c'), [harness, renderer]],
    [
      'shading-glsl',
      files('../../bench/glsl.c', 'counts.c', 'glsl.c', 'reference.c', 'swatch.c'),
      [renderer],
    ],
  ]
endif
