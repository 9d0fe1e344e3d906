/* Faces back to back. Most formats promise no winding, so their faces are drawn from both sides.
   But an exporter that paints a wall's two sides differently writes it twice, once in each
   direction, and the two would fight for every pixel. Such faces must be drawn from the front only.
   Whole polygons are compared, since the two directions are cut into different triangles. */
#ifndef SCENES_GEOMETRY_SIDES_H
#define SCENES_GEOMETRY_SIDES_H

#include <stddef.h>
#include <stdint.h>

#include "tilewright/error.h"

typedef struct FaceKey {
    uint64_t outline; /* from geometry_outline_key */
    /* Equal for faces that look alike, such as the material's index plus geometry_look_key of each
       corner's color and UV. Two such faces cannot be seen to fight, and are left as they are. */
    uint64_t look;
} FaceKey;

/* A hash of a polygon's positions that is the same from any first corner, and negated when the
   corners are reversed. `vertices` are valid indices of xyz `positions`. */
uint64_t geometry_outline_key(const float *positions, const uint32_t *vertices, uint32_t count);

/* A hash of some floats. */
uint64_t geometry_look_key(const float *values, size_t count);

/* The faces are all in one space, and of any materials. Sets `backed[i]` to whether face i has
   another behind it that looks different. Returns false when memory runs out. */
TW_MUST_CHECK bool geometry_find_backed_faces(const FaceKey *faces, uint32_t count, bool *backed);

#endif
