image_sources = files(
  'basis/etc1s.c',
  'basis/huffman.c',
  'basis/uastc.c',
  'bitmap.c',
  'container.c',
  'difference.c',
  'exif.c',
  'gif_write.c',
  'image.c',
  'jpeg_read.c',
  'ktx.c',
  'ktx_formats.c',
  'levels.c',
  'opacity.c',
  'palette.c',
  'picture.c',
  'png_read.c',
  'png_write.c',
  'radiance.c',
  'supercompression.c',
  'truncation.c',
  'webp_read.c',
)
image_deps = [
  core,
  dependency('cgif', include_type: 'system'),
  dependency('libwebp', include_type: 'system'),
  dependency('libzstd', include_type: 'system'),
  dependency('libxxhash', version: '>=0.8', include_type: 'system'),
  dependency('stb', include_type: 'system'),
]

# astcenc has a CMake package but no pkg-config file, and its header is C++.
astcenc = dependency('', required: false)
if get_option('astcenc').allowed() and add_languages(
  'cpp',
  native: false,
  required: get_option('astcenc'),
)
  astcenc = dependency(
    'astcenc',
    version: '>=4',
    method: 'cmake',
    modules: 'astcenc::astcenc',
    include_type: 'system',
    required: get_option('astcenc'),
  )
endif

if astcenc.found()
  image_sources += files('compress.c', 'disk_cache.c')
  image_deps += declare_dependency(
    link_with: static_library(
      'encoder',
      'encoder.cpp',
      cpp_args: '-DENCODER_BUILD="@0@ @1@"'.format(astcenc.version(), host_machine.cpu_family()),
      include_directories: includes,
      dependencies: astcenc,
    ),
  )
elif for_web
  image_sources += files('compress.c', 'disk_cache.c')
else
  image_sources += files('compress_missing.c')
endif

images = declare_dependency(
  link_with: static_library('images', image_sources, dependencies: image_deps),
  dependencies: image_deps,
)
