importer = []
if assimp.found()
  importer = executable(
    importer_name,
    files(
      'assimp.c',
      'main.c',
      'materials.c',
      'meshes.c',
      'mtl.c',
      'nodes.c',
      'obj.c',
      'ply.c',
      'source.c',
      'textures.c',
      'weld.c',
    ),
    dependencies: [scenes, assimp],
    install: true,
    install_dir: importer_folder,
  )
endif
