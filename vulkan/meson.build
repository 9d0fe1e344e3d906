# The installed parts find each other by relative paths, so that the tree can be moved as a whole.
driver_folder = get_option('libdir') / 'tilewright'
manifest_folder = get_option('datadir') / 'tilewright'
relative_paths = []
foreach ends : [[manifest_folder, get_option('bindir')], [driver_folder, manifest_folder]]
  relative_paths += run_command(
    find_program('python3'),
    '-c',
    'import os, sys; print(os.path.relpath(*sys.argv[1:]), end="")',
    get_option('prefix') / ends[0],
    get_option('prefix') / ends[1],
    check: true,
  ).stdout()
endforeach
manifest_from_bindir = relative_paths[0]
driver_from_manifest = relative_paths[1]

vulkan_option = get_option('vulkan')
vulkan_loader = dependency('vulkan', required: vulkan_option, include_type: 'system')
x11_deps = [
  dependency('xcb', required: vulkan_option, include_type: 'system'),
  dependency('xcb-shm', required: vulkan_option, include_type: 'system'),
  dependency('x11-xcb', required: vulkan_option, include_type: 'system'),
]
wayland = dependency('wayland-client', required: vulkan_option, include_type: 'system')
has_driver = true
vulkan_headers = []
foreach each : [vulkan_loader, wayland] + x11_deps
  has_driver = has_driver and each.found()
  vulkan_headers += each.partial_dependency(compile_args: true, includes: true)
endforeach
if not has_driver
  subdir_done()
endif

vulkan_tables = custom_target(
  'vulkan-tables',
  input: 'extensions.txt',
  output: ['entries.h', 'entries.c', 'recorders.c'],
  command: [
    find_program('generate.py'),
    meson.get_external_property('sys_root', '') + vulkan_loader.get_variable(pkgconfig: 'prefix')
    / 'share/vulkan/registry/vk.xml',
    '@INPUT@',
    '@OUTDIR@',
  ],
)

driver_parts = [
  [
    'libvulkan_tilewright',
    [
      vulkan_tables,
      files(
        'api.c',
        'device.c',
        'environment.c',
        'execute/barriers.c',
        'execute/clears.c',
        'execute/dispatches.c',
        'execute/draws.c',
        'execute/executor.c',
        'execute/labels.c',
        'execute/passes.c',
        'execute/queries.c',
        'execute/rendering.c',
        'execute/resources.c',
        'execute/state.c',
        'execute/transfers.c',
        'features.c',
        'formats.c',
        'frames.c',
        'gpu.c',
        'instance.c',
        'linear.c',
        'loader.c',
        'modules.c',
        'objects/commands.c',
        'objects/descriptor_updates.c',
        'objects/descriptors.c',
        'objects/graphics_state.c',
        'objects/images.c',
        'objects/memory.c',
        'objects/names.c',
        'objects/pipelines.c',
        'objects/queries.c',
        'objects/render_passes.c',
        'objects/samplers.c',
        'objects/sync.c',
        'present/surfaces.c',
        'present/swapchain.c',
        'properties.c',
        'queue.c',
      ),
    ],
    [spirv, runner, recorder],
  ],
  ['frame-files', files('frame_files.c'), app],
  ['x11', files('present/x11.c'), x11_deps],
  ['wayland', files('present/wayland.c'), wayland],
]

version_parts = meson.project_version().split('.')
vulkan_driver = []
foreach part : driver_parts
  vulkan_driver += shared_library(
    part[0],
    part[1],
    name_prefix: '',
    include_directories: includes,
    implicit_include_directories: false,
    dependencies: [part[2], vulkan_headers],
    c_args: [
      '-Wno-unused-parameter',
      '-DDRIVER_VERSION=VK_MAKE_API_VERSION(0,@0@)'.format(','.join(version_parts)),
    ],
    # The loader unloads a driver with each instance, but the frames are the whole process's.
    link_args: [
      '-Wl,-z,nodelete,--gc-sections',
      '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map',
    ],
    link_depends: 'exports.map',
    install: true,
    install_dir: driver_folder,
  )
endforeach
alias_target('vulkan-driver', vulkan_driver)

vulkan_manifest = configure_file(
  input: 'vulkan_icd.json.in',
  output: 'vulkan_icd.json',
  configuration: {'FOLDER': '.'},
)
install_data(
  configure_file(
    input: 'vulkan_icd.json.in',
    output: 'installed.json',
    configuration: {'FOLDER': driver_from_manifest},
  ),
  rename: 'vulkan_icd.json',
  install_dir: manifest_folder,
)
