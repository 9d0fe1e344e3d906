importer = []
if assimp.found()
  importer_parts = declare_dependency(
    link_with: static_library(
      'importer',
      files(
        'assimp.c',
        'importer.c',
        'materials.c',
        'meshes.c',
        'nodes.c',
        'source.c',
      ),
      dependencies: [scenes, assimp],
    ),
    dependencies: [scenes, assimp],
  )
  importer = executable(
    importer_name,
    'main.c',
    dependencies: importer_parts,
    install: true,
    install_dir: importer_folder,
  )
endif
