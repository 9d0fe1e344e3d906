/* Parts as the scene's primitives. */
#ifndef SCENES_IMPORT_HELPER_MESHES_H
#define SCENES_IMPORT_HELPER_MESHES_H

#include "scenes/import/helper/importer.h"

/* Which of a part's faces to add, and with which of the scene's materials. */
typedef struct FaceChoice {
    const bool *backed; /* for each face, whether another lies behind it; or NULL if none has */
    bool takes_backed;  /* these, or else the others */
    uint32_t material;
} FaceChoice;

/* meshes.c: the other functions need parts that have passed this. */
TW_MUST_CHECK bool meshes_check(Importer *importer, const Part *part);

/* Adds a primitive for each of triangles, lines and points among the chosen faces. */
TW_MUST_CHECK bool meshes_add(Importer *importer, const Part *part, FaceChoice choice);

/* sides.c: a flag for each face of all of a node's parts, as FaceChoice has them, or NULL. */
bool *sides_find_backed_faces(Importer *importer, const Node *node);

/* deformers.c: a part's joints and weights, in rows of `width` for each of its mesh's vertices. A
   joint is one of the mesh's bones, or one past them for a vertex that stays with its node. */
typedef struct Influences {
    float *joints, *weights; /* NULL if it has no joints */
    uint32_t width;
} Influences;

/* The caller frees the arrays. */
Influences deformers_list_influences(Importer *importer, const Part *part);

/* A hash of how a vertex is deformed. */
uint64_t deformers_key(const Part *part, Influences influences, size_t vertex);

/* Gives a primitive its joints and targets. `origins` has the mesh's vertex for each of its own. */
void deformers_gather(Importer *importer, const Part *part, Influences influences,
                      const uint32_t *origins, ScenePrimitive *primitive);

/* Adds a part's skin, whose joints are still the importer's nodes, and returns its index. */
int32_t deformers_add_skin(Importer *importer, const Part *part, uint32_t node);

/* A copy of a part's mesh, deformed to where its joints are and left in its node's space. `worlds`
   has a matrix for each of the importer's nodes. */
const struct aiMesh *deformers_pose(Importer *importer, const Part *part, uint32_t node,
                                    const tw_dmat4 *worlds);

#endif
