#include "tests/gltf/rules.h"

#include <math.h>

static bool is_unit(const float *xyz) {
    return fabs(tw_dvec3_length(scene_vector(xyz, 0)) - 1) < 1e-3;
}

static const char *check_primitive(const Scene *scene, const ScenePrimitive *primitive) {
    if (primitive->material >= scene->material_count) return "a material exists";
    if (primitive->triangle_count == 0) return "no primitive is empty";
    const SceneMap *maps = scene->materials[primitive->material].maps;
    if ((scene_material_tangent_set(&scene->materials[primitive->material]) != SCENE_NONE) !=
        (primitive->tangents != NULL)) {
        return "tangents come with a material that needs them";
    }
    for (const SceneMap *map = maps; map < maps + SCENE_MAP_COUNT; map++) {
        if (map->image == SCENE_NONE) continue;
        if ((uint32_t)map->image >= scene->image_count) return "a map's image exists";
        if (map->uv_set >= SCENE_UV_SETS || !primitive->uvs[map->uv_set]) return "a map has UVs";
    }
    const size_t corners = (size_t)primitive->triangle_count * scene_corners(primitive->topology);
    for (size_t i = 0; i < corners; i++) {
        if (primitive->indices[i] >= primitive->vertex_count) return "an index names a vertex";
    }
    for (size_t i = 0; i < primitive->vertex_count; i++) {
        if (!is_unit(primitive->normals + i * 3)) return "a normal has unit length";
        const float *tangent = primitive->tangents ? primitive->tangents + i * 4 : NULL;
        if (tangent && (!is_unit(tangent) || fabsf(tangent[3]) != 1)) {
            return "a tangent has unit length and a sign";
        }
    }
    return NULL;
}

const char *scene_broken_rule(const Scene *scene) {
    for (uint32_t i = 0; i < scene->node_count; i++) {
        const SceneNode *node = &scene->nodes[i];
        if (node->parent < SCENE_NONE || node->parent >= (int32_t)i) return "a parent comes first";
        if (node->first_primitive + node->primitive_count > scene->primitive_count) {
            return "a node's primitives exist";
        }
    }
    for (uint32_t i = 0; i < scene->light_count; i++) {
        if (scene->lights[i].node >= scene->node_count) return "a light's node exists";
    }
    const char *rule = NULL;
    for (uint32_t i = 0; !rule && i < scene->primitive_count; i++) {
        rule = check_primitive(scene, &scene->primitives[i]);
    }
    return rule;
}
