assimp = dependency(
  'assimp',
  version: '>=5.2',
  method: 'pkg-config',
  include_type: 'system',
  required: get_option('assimp'),
)

importer_deps = [assimp]
foreach name : assimp.found() ? ['libxml-2.0', 'libzip', 'zlib'] : []
  library = dependency(name, method: 'pkg-config', include_type: 'system', required: get_option('assimp'))
  importer_deps += library
  # The importer needs them all.
  if not library.found()
    assimp = library
  endif
endforeach

importer_name = 'tilewright-import'
importer_folder = get_option('libexecdir') / 'tilewright'
locations = configuration_data()
locations.set10('IMPORT_ENABLED', assimp.found())
locations.set_quoted('IMPORT_BUILD_ROOT', meson.global_build_root())
locations.set_quoted('IMPORT_BUILT', meson.current_build_dir() / 'helper' / importer_name)
locations.set_quoted('IMPORT_INSTALLED', get_option('prefix') / importer_folder / importer_name)
locations.set_quoted('IMPORT_UNDER_PREFIX', importer_folder / importer_name)
locations.set_quoted('IMPORT_BINDIR', get_option('bindir'))
locations.set_quoted('IMPORT_LIBDIR', get_option('libdir'))
configure_file(output: 'locations.h', configuration: locations)

scene_sources += files('import.c', 'process.c', 'wire.c', 'wire_motion.c', 'wire_scene.c')
scene_deps += cc.find_library('dl', required: false)
