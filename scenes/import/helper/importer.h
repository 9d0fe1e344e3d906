/* The state of the helper program, which reads a model in two steps.

       fbx/, collada/ (with assimp), 3mf/  ->  Nodes and their Parts  ->  Scene  ->  wire
                                               (model.h)                  (nodes.c)

   assimp sees one file, in memory, and opens no other. It gives the meshes with their weights and
   shapes, and the embedded images. It drops or misreads much of what places, paints and moves them,
   so each format's folder takes that from the file itself. */
#ifndef SCENES_IMPORT_HELPER_IMPORTER_H
#define SCENES_IMPORT_HELPER_IMPORTER_H

#include "scenes/import/helper/model.h"
#include "scenes/import/import.h"
#include "scenes/import/process.h"
#include "scenes/import/wire.h"

typedef struct EmbeddedFile {
    const char *name;
    FileBytes bytes;
} EmbeddedFile;

typedef struct Importer {
    /* The caller of importer_connect fills in this group. */
    const char *path;
    LoadOptions options;
    ImportLimits limits;
    Wire wire;
    tw_error *error;
    Scene *scene;

    ModelReader reader;
    FileBytes file;
    EmbeddedFile *embedded;
    Node *nodes; /* in pre-order */
    size_t embedded_count, node_count;
    Clip clip;
} Importer;

#define IMPORT_FAIL(importer, ...) TW_FAIL((importer)->error, TW_ERROR_INVALID, __VA_ARGS__)
#define IMPORT_WARN(importer, ...) MODEL_WARN(&(importer)->reader, __VA_ARGS__)

void importer_connect(Importer *importer);

/* Reads `file`, which must not be empty. */
TW_MUST_CHECK bool importer_read_file(Importer *importer);

/* Sends the scene or the error, and ends the program. */
_Noreturn void importer_finish(Importer *importer, bool done);

/* Returns `memory`. If that is NULL the program ends with an error for its caller, since it has no
   other work. So nothing that allocates through these functions can fail. */
__attribute__((returns_nonnull)) void *importer_need(Importer *importer, void *memory);

/* Zeroed elements, and a copy of a text. They last as long as the importer. */
void *importer_allocate(Importer *importer, size_t count, size_t size);
char *importer_copy(Importer *importer, const char *text, size_t length);

/* Like ARRAY_APPEND, but the new element is zeroed and the array lasts as long as the importer. */
void importer_make_room(Importer *importer, void *array, size_t count, size_t size);
#define IMPORT_APPEND(importer, array, count) \
    (importer_make_room(importer, &(array), count, sizeof *(array)), &(array)[(count)++])

/* Appends a node with no transform. The pointer lasts until the next one. It is NULL, with an
   error, past IMPORT_MAX_DEPTH, which is also where nodes that contain themselves end up. */
enum { IMPORT_MAX_DEPTH = 1000 };
Node *importer_add_node(Importer *importer, const char *name, int32_t parent);

/* Lists an animation for users to choose. */
void importer_offer_clip(Importer *importer, const char *name, double seconds);

/* Sets `index` if the options choose one of those, and otherwise leaves it. */
TW_MUST_CHECK bool importer_choose_clip(Importer *importer, uint32_t *index);

/* assimp.c: reads `file`, and lists its embedded images. NULL comes with an error. */
const struct aiScene *assimp_read(Importer *importer);

/* Gives a node a part for each of the meshes of assimp's node. They have no material yet. */
TW_MUST_CHECK bool assimp_take_meshes(Importer *importer, const struct aiScene *source,
                                      const struct aiNode *from, Node *node);
tw_dmat4 assimp_matrix(const struct aiMatrix4x4 *matrix);

/* Whether its vertex colors say anything. */
bool assimp_has_colors(const struct aiMesh *mesh);

/* Each of these turns `file` into `nodes`, and sets the scene's up axis and `clip`. */
TW_MUST_CHECK bool fbx_read(Importer *importer);
TW_MUST_CHECK bool collada_read(Importer *importer);
TW_MUST_CHECK bool threemf_read(Importer *importer);

/* nodes.c: adds `nodes`, and all that they use, to the scene. */
TW_MUST_CHECK bool nodes_add(Importer *importer);

#endif
