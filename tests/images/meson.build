if astcenc.found()
  astc_reference = declare_dependency(
    link_with: static_library(
      'astc-reference',
      'astc_reference.cpp',
      include_directories: includes,
      dependencies: astcenc,
    ),
    # astcenc 4.7 changed how its 8-bit output rounds.
    compile_args: '-DASTCENC_ROUNDING_GAP=@0@'.format(
      astcenc.version().version_compare('>=4.7').to_int(),
    ),
  )
  test_programs += [
    ['astc', files('astc.c', 'fixtures.c'), [renderer, astc_reference]],
    ['compress', files('compress.c', 'fixtures.c'), [renderer]],
  ]
else
  test_programs += [['compress', files('compress_missing.c'), [renderer]]]
endif
test_programs += [
  [
    'images',
    files(
      'containers.c',
      'etc1s.c',
      'fallbacks.c',
      'fixtures.c',
      'images.c',
      'jpeg.c',
      'png.c',
      'radiance.c',
      's3tc.c',
      'scene.c',
      'uastc.c',
      'webp.c',
      'writing.c',
    ),
    [renderer],
  ],
]

llvmpipe_reference = [
  dependency('egl', required: get_option('peer'), include_type: 'system'),
  dependency('opengl', required: get_option('peer'), include_type: 'system'),
]
if llvmpipe_reference[0].found() and llvmpipe_reference[1].found()
  test_programs += [
    ['bc', files('bc.c', 'fixtures.c', 'llvmpipe.c'), [renderer, llvmpipe_reference]],
    ['etc2', files('etc2.c', 'fixtures.c', 'llvmpipe.c'), [renderer, llvmpipe_reference]],
  ]
endif
