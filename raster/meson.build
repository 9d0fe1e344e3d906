core_sources += files(
  'allocate.c',
  'amplify.c',
  'announce.c',
  'arena.c',
  'attachments.c',
  'binner.c',
  'canvas.c',
  'clip.c',
  'compute.c',
  'draws.c',
  'fetch.c',
  'fragments.c',
  'front_end.c',
  'geometry.c',
  'jobs.c',
  'kernels.c',
  'mesh.c',
  'mipmaps.c',
  'observe.c',
  'pass.c',
  'sample_pattern.c',
  'sampler.c',
  'stream_out.c',
  'strokes.c',
  'texture.c',
  'transfer.c',
  'vertex_batch.c',
)
subdir('codecs')

kernel_sources = ray_kernel_sources + files(
  'kernels/attributes.c',
  'kernels/boxes.c',
  'kernels/coordinates.c',
  'kernels/filter.c',
  'kernels/fine.c',
  'kernels/footprints.c',
  'kernels/merge.c',
  'kernels/points.c',
  'kernels/rasterize.c',
  'kernels/sample.c',
  'kernels/shade.c',
  'kernels/table.c',
  'kernels/texels.c',
  'kernels/tiles.c',
  'kernels/vertices.c',
  'kernels/windows.c',
)
foreach isa, args : isa_args
  core_kernels += static_library(
    'kernels-' + isa,
    kernel_sources,
    # The kernels choose their own vectors; vectorizing their scalar parts only adds latency.
    c_args: args + (isa == 'portable' ? [] : ['-fno-tree-vectorize', '-fno-tree-slp-vectorize']),
    include_directories: includes,
    implicit_include_directories: false,
  )
endforeach
