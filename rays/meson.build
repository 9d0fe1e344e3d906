core_sources += files('build.c', 'encode.c', 'instances.c', 'mesh.c', 'split.c')
ray_kernel_sources = files('kernels/trace.c')
