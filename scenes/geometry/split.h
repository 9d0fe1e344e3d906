/* What the normal and tangent generators share. */
#ifndef SCENES_GEOMETRY_SPLIT_H
#define SCENES_GEOMETRY_SPLIT_H

#include <math.h>

#include "scenes/scene.h"

/* Corner c of a primitive is the one that indices[c] describes. */
typedef struct CornerValues {
    const float *values;
    uint32_t width;             /* floats in a value */
    uint32_t corners_per_value; /* 3 for a value per triangle */
} CornerValues;

/* Turns values at corners into a vertex array, copying a vertex only where its corners disagree.
   `attribute` is a member of the primitive. It must exist, and keeps its value at unused vertices.
 */
TW_MUST_CHECK bool geometry_split(ScenePrimitive *primitive, CornerValues corners,
                                  float **attribute);

static inline bool geometry_has_direction(tw_dvec3 vector) {
    double squared = tw_dvec3_dot(vector, vector);
    return squared > 0 && isfinite(squared);
}

/* Vectors this close to unit length are left as the file has them. */
static inline bool geometry_is_unit(tw_dvec3 vector) {
    return fabs(tw_dvec3_dot(vector, vector) - 1) < 1e-3;
}

/* Adding zero turns -0 into 0, so that equal directions have equal bytes. */
static inline void geometry_store_direction(float *xyz, tw_dvec3 vector) {
    tw_dvec3 unit = tw_dvec3_normalize(vector);
    xyz[0] = (float)unit.x + 0.0F;
    xyz[1] = (float)unit.y + 0.0F;
    xyz[2] = (float)unit.z + 0.0F;
}

/* From the position of one corner to that of another. */
static inline tw_dvec3 geometry_edge(const ScenePrimitive *primitive, uint32_t from, uint32_t to) {
    return tw_dvec3_sub(scene_vector(primitive->positions, primitive->indices[to]),
                        scene_vector(primitive->positions, primitive->indices[from]));
}

/* Its length is twice the triangle's area. */
static inline tw_dvec3 geometry_face_normal(const ScenePrimitive *primitive, uint32_t triangle) {
    uint32_t first = triangle * 3;
    return tw_dvec3_cross(geometry_edge(primitive, first, first + 1),
                          geometry_edge(primitive, first, first + 2));
}

/* Where there is no direction there is no surface to see, so any unit vector will do. */
static inline void geometry_store_normal(float *normals, size_t index, tw_dvec3 normal) {
    geometry_store_direction(normals + index * 3,
                             geometry_has_direction(normal) ? normal : (tw_dvec3){0, 0, 1});
}

static inline uint32_t geometry_next_corner(uint32_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

#endif
