/* The state of the helper program, and what each of its parts offers the others.

   assimp sees one file, in memory, and opens no other. That file is first checked for truncation,
   which assimp mostly lets pass, and put in the form that assimp reads best. Material libraries
   and textures are read here, under the same folder rules as glTF's. */
#ifndef SCENES_IMPORT_HELPER_IMPORTER_H
#define SCENES_IMPORT_HELPER_IMPORTER_H

#include <assimp/scene.h>

#include "scenes/import/import.h"
#include "scenes/import/process.h"
#include "scenes/import/wire.h"
#include "scenes/phong/phong.h"

typedef struct Importer {
    const char *path;
    ImportFormat format;
    LoadOptions options;
    ImportLimits limits;
    Wire wire;
    tw_error *error;

    ModelReader reader;
    FileBytes file;
    const struct aiScene *source;
    Scene *scene;

} Importer;

#define IMPORT_FAIL(importer, ...) TW_FAIL((importer)->error, TW_ERROR_INVALID, __VA_ARGS__)

/* importer.c: sets up `reader`, so that its messages and named files go to the wire. */
void importer_connect(Importer *importer);
void importer_tell(Importer *importer, WireKind kind, const char *text);
#define importer_warn(importer, ...) MODEL_WARN(&(importer)->reader, __VA_ARGS__)

/* source.c */
TW_MUST_CHECK bool source_read_model(Importer *importer);

/* assimp.c: sets `source` and the scene's up axis. */
TW_MUST_CHECK bool assimp_read(Importer *importer);

/* materials.c */
void materials_note_files(Importer *importer); /* all that assimp found, drawn or not */
TW_MUST_CHECK bool materials_add(Importer *importer, const struct aiMesh *mesh, bool has_colors);

/* meshes.c: adds a primitive for each of triangles, lines and points that the mesh has. */
TW_MUST_CHECK bool meshes_add(Importer *importer, const struct aiMesh *mesh, uint32_t material,
                              bool has_colors);
bool meshes_have_colors(const struct aiMesh *mesh);

/* nodes.c: adds the nodes and all that they use. */
TW_MUST_CHECK bool nodes_add(Importer *importer);

#endif
