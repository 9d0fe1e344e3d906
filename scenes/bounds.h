/* The extent of posed primitives. All results are in world space, and nothing here allocates. */
#ifndef SCENES_BOUNDS_H
#define SCENES_BOUNDS_H

#include "scenes/scene.h"

/* Sets the primitive's own boxes. Returns how many triangles it left out for not being finite. */
uint32_t bounds_prepare(ScenePrimitive *primitive);

bool bounds_is_skinned(const SceneNode *node, const ScenePrimitive *primitive);

/* Whether a skin or morph targets move the vertices, besides the node's matrix. */
bool bounds_is_deformed(const SceneNode *node, const ScenePrimitive *primitive);

/* A box that may be loose. It costs time for each joint and target, but not for each vertex. */
SceneBox bounds_of_primitive(const Scene *scene, const SceneNode *node,
                             const ScenePrimitive *primitive);

/* As scene_bounds, but from every vertex of the deformed primitives. */
SceneBox bounds_tight(const Scene *scene);

/* As scene_bounds, but from every vertex that could widen it, so no side has any slack. */
SceneBox bounds_exact(const Scene *scene);

/* As scene_bounds, but with the hidden nodes too. */
SceneBox bounds_with_hidden(const Scene *scene);

tw_dvec3 bounds_posed_vertex(const Scene *scene, const SceneNode *node,
                             const ScenePrimitive *primitive, uint32_t vertex);

/* Visits each finite vertex at least once. */
typedef void (*PointVisitor)(void *user, tw_dvec3 point);
void bounds_visit(const Scene *scene, const SceneNode *node, const ScenePrimitive *primitive,
                  PointVisitor visit, void *user);

#endif
