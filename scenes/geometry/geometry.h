/* Normals and tangents for any loader. A primitive's indices must be in range. These functions may
   add vertices and replace arrays; they keep the triangles and their order. They return false only
   when memory runs out, and the primitive can then still be freed. */
#ifndef SCENES_GEOMETRY_GEOMETRY_H
#define SCENES_GEOMETRY_GEOMETRY_H

#include "scenes/scene.h"

/* Leaves a unit normal at every vertex, and a tangent too if the primitive's material has a normal
   map. A primitive with no normals gets flat ones, in its morph targets too, or +Z if it is lines
   or points. Otherwise a zero or non-finite normal becomes the area-weighted mean of the faces
   around its vertex. Points that come with a usable normal become `lit_points`. */
TW_MUST_CHECK bool geometry_complete(const Scene *scene, ScenePrimitive *primitive);

/* Gives triangles that have no normals ones that are smooth except across creases. Unlike assimp's
   own step it calls no function of libm, so it gives the same bits everywhere. */
TW_MUST_CHECK bool geometry_smooth_normals(ScenePrimitive *primitive);

/* The same, but each triangle has a smoothing group. It is smoothed with the others of its group,
   even across a crease, unless that is one of these two. NULL is all SMOOTH_BY_ANGLE. */
#define SMOOTH_NEVER 0U
#define SMOOTH_BY_ANGLE UINT32_MAX
TW_MUST_CHECK bool geometry_smooth_groups(ScenePrimitive *primitive, const uint32_t *groups);

/* The unit normals of triangles of nine floats each, as geometry_complete would make them. */
void geometry_flat_normals(const float *corners, size_t count, float *normals);

/* Leaves a unit tangent, with w = 1 or -1, at every vertex. Those that are missing, zero, not
   finite or along the normal are made as MikkTSpace makes them, keeping a valid w. It needs
   complete normals and the UV set. As in glTF, V runs down the image and cross(normal, tangent) * w
   points up it. */
TW_MUST_CHECK bool geometry_complete_tangents(ScenePrimitive *primitive, uint32_t uv_set);

/* Takes joints and weights in any order, in which a weight that is not a finite number above 0
   stands for no influence. It moves the others to the front, narrows the arrays to what the busiest
   vertex needs, makes each vertex's weights add up to 1, and sets `joint_count`. A vertex with no
   weight at all follows the first joint. */
void geometry_finish_influences(ScenePrimitive *primitive);

/* Turns NaNs and infinities into 0. `values` may be NULL. */
void geometry_zero_non_finite(float *values, size_t count);

/* The unit vector for a point, from -1 to 1 each way, of an octahedron unfolded around +Z. */
tw_dvec3 geometry_from_octahedron(double x, double y);

#endif
