#include "scenes/scene.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "scenes/bounds.h"

StoredImage *scene_add_image(Scene *scene, const char *name) {
    StoredImage *image = ARRAY_APPEND(scene->images, scene->image_count);
    if (!image) return NULL;
    *image = (StoredImage){.name = strdup(name)};
    return image->name ? image : NULL;
}

SceneMaterial scene_default_material(void) {
    SceneMaterial material = {
        .base_color = {1, 1, 1, 1},
        .metallic = 1,
        .roughness = 1,
        .normal_scale = 1,
        .occlusion_strength = 1,
        .alpha_cutoff = 0.5F,
        .relief.height_image = SCENE_NONE,
        .extensions = scene_default_extensions(),
    };
    for (int kind = 0; kind < SCENE_MAP_COUNT; kind++) {
        material.maps[kind] = (SceneMap){.image = SCENE_NONE, .transform = {{1, 0, 0}, {0, 1, 0}}};
    }
    return material;
}

SceneMaterial *scene_add_material(Scene *scene, const char *name) {
    SceneMaterial *material = ARRAY_APPEND(scene->materials, scene->material_count);
    if (!material) return NULL;
    *material = scene_default_material();
    material->name = strdup(name);
    return material->name ? material : NULL;
}

void scene_material_lose_map(SceneMaterial *material, SceneMapKind kind) {
    const float dielectric = 0.04F; /* what a surface that is no metal reflects */
    if (kind == SCENE_MAP_TRANSMISSION) material->transmission = 0;
    SceneExtensions *own = &material->extensions;
    if (kind == SCENE_MAP_CLEARCOAT) own->clearcoat = 0;
    if (kind == SCENE_MAP_IRIDESCENCE) own->iridescence = 0;
    if (kind == SCENE_MAP_ANISOTROPY) own->anisotropy = 0;
    const float f0 = scene_extensions_f0(own);
    for (int i = 0; i < 3; i++) {
        if (kind == SCENE_MAP_EMISSIVE) material->emissive[i] = 0;
        if (kind == SCENE_MAP_SHEEN_COLOR) own->sheen_color[i] = 0;
        if (kind == SCENE_MAP_SPECULAR_COLOR && own->specular_color[i] * f0 > dielectric)
            own->specular_color[i] = dielectric / f0;
        if (kind == SCENE_MAP_METALLIC_ROUGHNESS) material->specular[i] *= dielectric;
    }
}

ScenePrimitive *scene_add_primitive(Scene *scene) {
    ScenePrimitive *primitive = ARRAY_APPEND(scene->primitives, scene->primitive_count);
    if (primitive) *primitive = (ScenePrimitive){0};
    return primitive;
}

SceneSkin *scene_add_skin(Scene *scene) {
    SceneSkin *skin = ARRAY_APPEND(scene->skins, scene->skin_count);
    if (skin) *skin = (SceneSkin){0};
    return skin;
}

SceneLight *scene_add_light(Scene *scene) {
    SceneLight *light = ARRAY_APPEND(scene->lights, scene->light_count);
    if (light) *light = (SceneLight){0};
    return light;
}

SceneNode *scene_add_node(Scene *scene, const char *name, int32_t parent) {
    SceneNode *node = ARRAY_APPEND(scene->nodes, scene->node_count);
    if (!node) return NULL;
    *node = (SceneNode){.name = strdup(name),
                        .parent = parent,
                        .number = (int32_t)scene->node_count - 1,
                        .skin = SCENE_NONE,
                        .local = tw_dmat4_identity()};
    return node->name ? node : NULL;
}

SceneChoice *scene_add_choice(Scene *scene, SceneChoiceKind kind, const char *name,
                              uint32_t index) {
    SceneChoice *choice = ARRAY_APPEND(scene->choices[kind].items, scene->choices[kind].count);
    if (!choice) return NULL;
    *choice = (SceneChoice){strdup(name), .index = index};
    return choice->name ? choice : NULL;
}

SceneBox scene_box_empty(void) {
    return (SceneBox){{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}};
}

static void widen(double *low, double *high, double value) {
    *low = value < *low ? value : *low;
    *high = value > *high ? value : *high;
}

void scene_box_include(SceneBox *box, tw_dvec3 point) {
    widen(&box->low.x, &box->high.x, point.x);
    widen(&box->low.y, &box->high.y, point.y);
    widen(&box->low.z, &box->high.z, point.z);
}

void scene_box_merge(SceneBox *box, const SceneBox *other) {
    if (scene_box_is_empty(other)) return;
    scene_box_include(box, other->low);
    scene_box_include(box, other->high);
}

tw_dvec3 scene_box_center(const SceneBox *box) {
    return tw_dvec3_scale(tw_dvec3_add(box->low, box->high), 0.5);
}

tw_dvec3 scene_box_corner(const SceneBox *box, unsigned corner) {
    return (tw_dvec3){corner & 1 ? box->high.x : box->low.x, corner & 2 ? box->high.y : box->low.y,
                      corner & 4 ? box->high.z : box->low.z};
}

static void allow_for_relief(SceneBox *bounds, const SceneRelief *relief) {
    double reach = fabsf(relief->height_scale) + fabsf(relief->spike_height);
    bounds->low = tw_dvec3_sub(bounds->low, (tw_dvec3){reach, reach, reach});
    bounds->high = tw_dvec3_add(bounds->high, (tw_dvec3){reach, reach, reach});
}

static tw_dmat4 root_rotation(SceneUp up) {
    static const tw_dmat4 rotations[] = {
        [SCENE_UP_X] = {{{0, -1, 0, 0}, {1, 0, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}},
        [SCENE_UP_Y] = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}},
        [SCENE_UP_Z] = {{{1, 0, 0, 0}, {0, 0, 1, 0}, {0, -1, 0, 0}, {0, 0, 0, 1}}},
        [SCENE_UP_MINUS_X] = {{{0, 1, 0, 0}, {-1, 0, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}},
        [SCENE_UP_MINUS_Y] = {{{-1, 0, 0, 0}, {0, -1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}},
        [SCENE_UP_MINUS_Z] = {{{1, 0, 0, 0}, {0, 0, -1, 0}, {0, 1, 0, 0}, {0, 0, 0, 1}}},
    };
    return rotations[up];
}

static void update_world_matrices(Scene *scene) {
    for (uint32_t i = 0; i < scene->node_count; i++) {
        SceneNode *node = &scene->nodes[i];
        if (node->parent != SCENE_NONE) {
            node->world = tw_dmat4_multiply(scene->nodes[node->parent].world, node->local);
        } else if (scene->up != SCENE_UP_UNSTATED) {
            node->world = tw_dmat4_multiply(root_rotation(scene->up), node->local);
        } else {
            node->world = node->local;
        }
    }
}

static void update_visibility(Scene *scene) {
    scene->omitted_count = 0;
    for (uint32_t i = 0; i < scene->node_count; i++) {
        SceneNode *node = &scene->nodes[i];
        const bool omitted = node->hidden || node->hidden_by_user ||
                             (node->parent != SCENE_NONE && scene->nodes[node->parent].omitted);
        scene->revision += omitted != node->omitted;
        scene->omitted_count += omitted;
        node->omitted = omitted;
    }
}

uint64_t scene_finish(Scene *scene) {
    uint64_t broken = 0;
    for (uint32_t i = 0; i < scene->primitive_count; i++) {
        ScenePrimitive *primitive = &scene->primitives[i];
        broken += bounds_prepare(primitive);
        if (primitive->material < scene->material_count) {
            allow_for_relief(&primitive->bounds, &scene->materials[primitive->material].relief);
        }
    }
    update_world_matrices(scene);
    update_visibility(scene);
    return broken;
}

void scene_pose(Scene *scene, double seconds) {
    scene->seconds = seconds;
    if (!scene->animate) return;
    scene->animate(scene, seconds);
    update_world_matrices(scene);
    if (scene->animates_visibility) update_visibility(scene);
    scene->revision += scene->animates_materials;
}

void scene_hide(Scene *scene, uint32_t node, bool hidden) {
    scene->nodes[node].hidden_by_user = hidden;
    update_visibility(scene);
}

static uint32_t floats_if(const float *array, uint32_t width) {
    return array ? width : 0;
}

static uint32_t color_and_uv_floats(const float *colors, float *const *uvs) {
    uint32_t floats = floats_if(colors, 4);
    for (int set = 0; set < SCENE_UV_SETS; set++) floats += floats_if(uvs[set], 2);
    return floats;
}

uint64_t scene_vertex_floats(const ScenePrimitive *primitive) {
    uint64_t floats = 3 + floats_if(primitive->normals, 3) + floats_if(primitive->tangents, 4) +
                      color_and_uv_floats(primitive->colors, primitive->uvs) +
                      floats_if(primitive->joints, 2 * scene_influences(primitive));
    for (uint32_t i = 0; i < primitive->target_count; i++) {
        const SceneMorphTarget *target = &primitive->targets[i];
        floats += floats_if(target->positions, 3) + floats_if(target->normals, 3) +
                  floats_if(target->tangents, 3) + color_and_uv_floats(target->colors, target->uvs);
    }
    return floats;
}

void scene_free_primitive(ScenePrimitive *primitive) {
    free(primitive->indices);
    free(primitive->positions);
    free(primitive->normals);
    free(primitive->tangents);
    free(primitive->colors);
    for (int set = 0; set < SCENE_UV_SETS; set++) free(primitive->uvs[set]);
    free(primitive->joints);
    free(primitive->weights);
    free(primitive->joint_bounds);
    for (uint32_t i = 0; i < primitive->target_count; i++) {
        free(primitive->targets[i].positions);
        free(primitive->targets[i].normals);
        free(primitive->targets[i].tangents);
        free(primitive->targets[i].colors);
        for (int set = 0; set < SCENE_UV_SETS; set++) free(primitive->targets[i].uvs[set]);
    }
    free(primitive->targets);
}

void scene_free(Scene *scene) {
    for (uint32_t i = 0; i < scene->image_count; i++) stored_image_free(&scene->images[i]);
    for (uint32_t i = 0; i < scene->material_count; i++) free(scene->materials[i].name);
    for (uint32_t i = 0; i < scene->primitive_count; i++)
        scene_free_primitive(&scene->primitives[i]);
    for (uint32_t i = 0; i < scene->node_count; i++) {
        free(scene->nodes[i].name);
        free(scene->nodes[i].morph_weights);
    }
    for (uint32_t i = 0; i < scene->skin_count; i++) {
        free(scene->skins[i].joints);
        free(scene->skins[i].inverse_binds);
    }
    for (int kind = 0; kind < SCENE_CHOICE_KINDS; kind++) {
        const SceneChoices *choices = &scene->choices[kind];
        for (uint32_t i = 0; i < choices->count; i++) free(choices->items[i].name);
        free(choices->items);
    }
    free(scene->skins);
    free(scene->lights);
    free(scene->images);
    free(scene->materials);
    free(scene->primitives);
    free(scene->nodes);
    (scene->free_animation ? scene->free_animation : free)(scene->animation_data);
    *scene = (Scene){0};
}
