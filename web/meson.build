subdir('kernels')

glue = static_library(
  'glue',
  files('crc64.c', 'encoder.c', 'events.c', 'start.c', 'typefaces.c', 'view.c', 'window.c'),
  files('libc/base64.c', 'libc/system.c'),
  cli_sources,
  dependencies: viewer,
  implicit_include_directories: false,
)

# A SPIR-V shader's registers take up to 4.5 MB of a thread's stack.
settings = [
  'MODULARIZE',
  'EXPORT_NAME=createTilewright',
  'ENVIRONMENT=worker',
  'INVOKE_RUN=0',
  'STACK_SIZE=8MB',
  'DEFAULT_PTHREAD_STACK_SIZE=8MB',
  'INITIAL_MEMORY=64MB',
  'MAXIMUM_MEMORY=2GB',
  'EXPORTED_FUNCTIONS=_malloc',
  'EXPORTED_RUNTIME_METHODS=FS,ENV,ccall,setValue,stringToNewUTF8',
]
link_args = ['--no-entry', '-Wl,--fatal-warnings,--wrap=crc64_ecma_refl', '--js-library=' + meson.current_source_dir() / 'imports.js']
foreach setting : settings
  link_args += '-s' + setting
endforeach

foreach module, kernels : module_kernels
  executable(
    module,
    kernels,
    objects: glue.extract_all_objects(recursive: false),
    dependencies: viewer,
    link_args: link_args,
    link_depends: 'imports.js',
  )
endforeach
