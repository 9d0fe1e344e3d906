/* The material libraries of an OBJ file. */
#ifndef SCENES_POLYGONS_MTL_H
#define SCENES_POLYGONS_MTL_H

#include "scenes/phong/phong.h"

/* The caller sets `reader`, and leaves the rest zero. */
typedef struct MaterialLibrary {
    ModelReader *reader;
    Phong *materials;
    size_t count;
    Table names;   /* 1 + the first material of each name */
    Table files;   /* that were read */
    tw_error lack; /* the first file that could not be read, and the cause */
} MaterialLibrary;

/* Reads the files that an mtllib statement names, whose text it may change. One that cannot be had
   is no failure, until a face needs a material that no other has. */
TW_MUST_CHECK bool mtl_read_files(MaterialLibrary *library, char *names);

/* Follows the last of those. A model is often renamed along with its library, so if one could not
   be had this reads the one with the model's own name. */
TW_MUST_CHECK bool mtl_finish(MaterialLibrary *library);

/* NULL, after a message, if no file has it. */
const Phong *mtl_find(MaterialLibrary *library, const char *name);

void mtl_free(MaterialLibrary *library);

#endif
