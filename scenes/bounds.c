/* Where a scene's primitives are, at rest and as skins and morph targets deform them. */
#include "scenes/bounds.h"

#include <math.h>

static bool is_finite(tw_dvec3 point) {
    return isfinite(point.x + point.y + point.z);
}

static void include_finite(SceneBox *box, tw_dvec3 point) {
    if (is_finite(point)) scene_box_include(box, point);
}

/* Gets the corners of a triangle, line or point, and says whether they are all finite. */
static bool finite_corners(const ScenePrimitive *primitive, size_t element, tw_dvec3 corners[3]) {
    uint32_t count = scene_corners(primitive->topology);
    bool finite = true;
    for (size_t i = 0; i < count; i++) {
        corners[i] = scene_vector(primitive->positions, primitive->indices[element * count + i]);
        finite &= is_finite(corners[i]);
    }
    return finite;
}

static void bound_target(SceneMorphTarget *target, uint32_t vertex_count) {
    target->bounds = (SceneBox){0};
    for (uint32_t i = 0; target->positions && i < vertex_count; i++) {
        include_finite(&target->bounds, scene_vector(target->positions, i));
    }
}

static void bound_joints(ScenePrimitive *primitive) {
    for (uint32_t i = 0; i < primitive->joint_count; i++) {
        primitive->joint_bounds[i] = scene_box_empty();
    }
    const size_t width = scene_influences(primitive);
    for (size_t i = 0; i < primitive->vertex_count * width; i++) {
        if (primitive->weights[i] == 0) continue;
        include_finite(&primitive->joint_bounds[(uint32_t)primitive->joints[i]],
                       scene_vector(primitive->positions, (uint32_t)(i / width)));
    }
}

uint32_t bounds_prepare(ScenePrimitive *primitive) {
    SceneBox bounds = scene_box_empty();
    uint32_t broken = 0, count = scene_corners(primitive->topology);
    for (size_t element = 0; element < primitive->triangle_count; element++) {
        tw_dvec3 corners[3];
        bool finite = finite_corners(primitive, element, corners);
        broken += !finite;
        for (uint32_t i = 0; finite && i < count; i++) scene_box_include(&bounds, corners[i]);
    }
    primitive->bounds = bounds;
    for (uint32_t i = 0; i < primitive->target_count; i++) {
        bound_target(&primitive->targets[i], primitive->vertex_count);
    }
    if (primitive->joint_bounds) bound_joints(primitive);
    return broken;
}

bool bounds_is_skinned(const SceneNode *node, const ScenePrimitive *primitive) {
    return primitive->joints && node->skin != SCENE_NONE;
}

static uint32_t targets_in_use(const SceneNode *node, const ScenePrimitive *primitive) {
    return node->morph_weights ? primitive->target_count : 0;
}

bool bounds_is_deformed(const SceneNode *node, const ScenePrimitive *primitive) {
    return bounds_is_skinned(node, primitive) || targets_in_use(node, primitive) > 0;
}

/* Holds the offset that the morph targets give to any vertex. */
static SceneBox morph_reach(const SceneNode *node, const ScenePrimitive *primitive) {
    SceneBox reach = {0};
    for (uint32_t i = 0; i < targets_in_use(node, primitive); i++) {
        const SceneBox *box = &primitive->targets[i].bounds;
        double weight = node->morph_weights[i];
        reach.low =
            tw_dvec3_add(reach.low, tw_dvec3_scale(weight < 0 ? box->high : box->low, weight));
        reach.high =
            tw_dvec3_add(reach.high, tw_dvec3_scale(weight < 0 ? box->low : box->high, weight));
    }
    return reach;
}

static void include_moved(SceneBox *bounds, const SceneBox *box, const SceneBox *reach,
                          const tw_dmat4 *matrix) {
    SceneBox grown = {tw_dvec3_add(box->low, reach->low), tw_dvec3_add(box->high, reach->high)};
    for (unsigned corner = 0; corner < 8; corner++) {
        include_finite(bounds, tw_dmat4_point(matrix, scene_box_corner(&grown, corner)));
    }
}

/* A skinned vertex is a weighted mean of points that each lie in the moved box of a joint. */
SceneBox bounds_of_primitive(const Scene *scene, const SceneNode *node,
                             const ScenePrimitive *primitive) {
    SceneBox bounds = scene_box_empty(), reach = morph_reach(node, primitive);
    if (!bounds_is_skinned(node, primitive)) {
        include_moved(&bounds, &primitive->bounds, &reach, &node->world);
        return bounds;
    }
    const SceneSkin *skin = &scene->skins[node->skin];
    const SceneBox *boxes = primitive->joint_bounds;
    for (uint32_t i = 0; i < (boxes ? primitive->joint_count : skin->joint_count); i++) {
        const SceneBox *box = boxes ? &boxes[i] : &primitive->bounds;
        if (scene_box_is_empty(box)) continue;
        tw_dmat4 matrix =
            tw_dmat4_multiply(scene->nodes[skin->joints[i]].world, skin->inverse_binds[i]);
        include_moved(&bounds, box, &reach, &matrix);
    }
    return bounds;
}

tw_dvec3 bounds_posed_vertex(const Scene *scene, const SceneNode *node,
                             const ScenePrimitive *primitive, uint32_t vertex) {
    tw_dvec3 point = scene_vector(primitive->positions, vertex), sum = {0, 0, 0};
    for (uint32_t i = 0; i < targets_in_use(node, primitive); i++) {
        const float *offsets = primitive->targets[i].positions;
        double weight = node->morph_weights[i];
        if (!offsets || weight == 0) continue;
        point = tw_dvec3_add(point, tw_dvec3_scale(scene_vector(offsets, vertex), weight));
    }
    if (!bounds_is_skinned(node, primitive)) return tw_dmat4_point(&node->world, point);
    const SceneSkin *skin = &scene->skins[node->skin];
    const size_t width = scene_influences(primitive), first = vertex * width;
    for (size_t i = first; i < first + width; i++) {
        if (primitive->weights[i] == 0) continue;
        uint32_t joint = (uint32_t)primitive->joints[i];
        tw_dvec3 bound = tw_dmat4_point(&skin->inverse_binds[joint], point);
        tw_dvec3 moved = tw_dmat4_point(&scene->nodes[skin->joints[joint]].world, bound);
        sum = tw_dvec3_add(sum, tw_dvec3_scale(moved, primitive->weights[i]));
    }
    return sum;
}

void bounds_visit(const Scene *scene, const SceneNode *node, const ScenePrimitive *primitive,
                  PointVisitor visit, void *user) {
    if (bounds_is_deformed(node, primitive)) {
        for (uint32_t i = 0; i < primitive->vertex_count; i++) {
            tw_dvec3 point = bounds_posed_vertex(scene, node, primitive, i);
            if (is_finite(point)) visit(user, point);
        }
        return;
    }
    for (size_t element = 0; element < primitive->triangle_count; element++) {
        tw_dvec3 corners[3];
        if (!finite_corners(primitive, element, corners)) continue;
        for (uint32_t i = 0; i < scene_corners(primitive->topology); i++) {
            tw_dvec3 point = tw_dmat4_point(&node->world, corners[i]);
            if (is_finite(point)) visit(user, point);
        }
    }
}

static void include_point(void *box, tw_dvec3 point) {
    scene_box_include(box, point);
}

static bool encloses(const SceneBox *outer, const SceneBox *inner) {
    return outer->low.x <= inner->low.x && outer->low.y <= inner->low.y &&
           outer->low.z <= inner->low.z && outer->high.x >= inner->high.x &&
           outer->high.y >= inner->high.y && outer->high.z >= inner->high.z;
}

typedef enum Extent { EXTENT_LOOSE, EXTENT_TIGHT, EXTENT_EXACT, EXTENT_WITH_HIDDEN } Extent;

static SceneBox bound_scene(const Scene *scene, Extent extent) {
    SceneBox bounds = scene_box_empty();
    for (uint32_t i = 0; i < scene->node_count; i++) {
        const SceneNode *node = &scene->nodes[i];
        if (node->omitted && extent != EXTENT_WITH_HIDDEN) continue;
        for (uint32_t p = 0; p < node->primitive_count; p++) {
            const ScenePrimitive *primitive = &scene->primitives[node->first_primitive + p];
            if (extent == EXTENT_TIGHT && bounds_is_deformed(node, primitive)) {
                bounds_visit(scene, node, primitive, include_point, &bounds);
            } else {
                SceneBox box = bounds_of_primitive(scene, node, primitive);
                if (extent != EXTENT_EXACT) {
                    scene_box_merge(&bounds, &box);
                } else if (!encloses(&bounds, &box)) {
                    bounds_visit(scene, node, primitive, include_point, &bounds);
                }
            }
        }
    }
    return bounds;
}

SceneBox scene_bounds(const Scene *scene) {
    return bound_scene(scene, EXTENT_LOOSE);
}

SceneBox bounds_tight(const Scene *scene) {
    return bound_scene(scene, EXTENT_TIGHT);
}

SceneBox bounds_with_hidden(const Scene *scene) {
    return bound_scene(scene, EXTENT_WITH_HIDDEN);
}

SceneBox bounds_exact(const Scene *scene) {
    return bound_scene(scene, EXTENT_EXACT);
}
