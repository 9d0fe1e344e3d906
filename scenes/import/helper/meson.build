importer = []
if assimp.found()
  importer_parts = declare_dependency(
    link_with: static_library(
      'importer',
      files(
        'assimp.c',
        'channels.c',
        'curves.c',
        'deformers.c',
        'importer.c',
        'meshes.c',
        'nodes.c',
        'sides.c',
        '3mf/archive.c',
        '3mf/nodes.c',
        '3mf/resources.c',
        'collada/animation.c',
        'collada/document.c',
        'collada/materials.c',
        'collada/nodes.c',
        'collada/repair.c',
        'fbx/animation.c',
        'fbx/document.c',
        'fbx/embedded.c',
        'fbx/materials.c',
        'fbx/nodes.c',
        'fbx/old_takes.c',
        'fbx/parts.c',
        'fbx/records.c',
        'fbx/shapes.c',
        'fbx/transforms.c',
        'fbx/upgrade.c',
      ),
      dependencies: [scenes, importer_deps],
    ),
    dependencies: [scenes, importer_deps],
  )
  importer = executable(
    importer_name,
    'main.c',
    dependencies: importer_parts,
    install: true,
    install_dir: importer_folder,
  )
endif
