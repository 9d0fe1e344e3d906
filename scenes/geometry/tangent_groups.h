/* Which corners share a tangent, by the rules of Morten Mikkelsen's MikkTSpace. Corners are one
   group when their vertices are equal in position, normal and UV, and their triangles are joined by
   edges around that vertex and agree on whether the texture is mirrored. So the groups do not
   depend on how the mesh is indexed. */
#ifndef SCENES_GEOMETRY_TANGENT_GROUPS_H
#define SCENES_GEOMETRY_TANGENT_GROUPS_H

#include "scenes/scene.h"

/* `handedness` is 1 or -1 for each triangle, or 0 if it has no tangent of its own; the corners of
   such a triangle borrow a group at their vertex. Fills `leaders` with the corner that stands for
   each corner's group. Returns false when memory runs out. */
TW_MUST_CHECK bool geometry_group_corners(const ScenePrimitive *primitive, const float *uvs,
                                          const int8_t *handedness, uint32_t *leaders);

#endif
