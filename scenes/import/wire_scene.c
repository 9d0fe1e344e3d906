/* A scene's images, materials, primitives and nodes. */
#include <float.h>

#include "scenes/import/wire_values.h"

/* A mesh may give triangles that are seen from both sides and from one, lines and points. */
enum { MAX_IMAGE_SIDE = 65536, MAX_PRIMITIVES_OF_NODE = 4 };

static void transfer_image(Wire *wire, Scene *scene, uint32_t index) {
    char name[WIRE_TEXT_SIZE] = "";
    wire_text(wire, wire->output ? scene->images[index].name : NULL, name);
    StoredImage *image = wire->output ? &scene->images[index] : scene_add_image(scene, name);
    if (!wire_allocated(wire, image)) return;
    image->width = wire_word(wire, image->width, MAX_IMAGE_SIDE);
    image->height = wire_word(wire, image->height, MAX_IMAGE_SIDE);
    wire_bytes(wire, &image->size, sizeof image->size);
    image->bytes = wire_array(wire, image->bytes, image->size);
    wire_require(wire, image->bytes && (!image->width ||
                                        image->size == (size_t)image->width * image->height * 4));
}

static void transfer_material(Wire *wire, Scene *scene, uint32_t index) {
    char name[WIRE_TEXT_SIZE] = "";
    wire_text(wire, wire->output ? scene->materials[index].name : NULL, name);
    SceneMaterial *material =
        wire->output ? &scene->materials[index] : scene_add_material(scene, name);
    if (!wire_allocated(wire, material)) return;
    wire_factors(wire, material->base_color, 4, 0, 1);
    wire_factors(wire, material->emissive, 3, 0, FLT_MAX);
    wire_factors(wire, &material->metallic, 1, 0, 1);
    wire_factors(wire, &material->roughness, 1, 0, 1);
    material->alpha_mode = wire_word(wire, material->alpha_mode, SCENE_BLEND + 1);
    material->double_sided = wire_word(wire, material->double_sided, 2);
    material->unlit = wire_word(wire, material->unlit, 2);
    for (int kind = 0; kind < SCENE_CORE_MAP_COUNT; kind++) {
        SceneMap *map = &material->maps[kind];
        map->image = wire_index(wire, map->image, scene->image_count);
        map->uv_set = wire_word(wire, map->uv_set, SCENE_UV_SETS);
        map->sampler.wrap_u = wire_word(wire, map->sampler.wrap_u, TW_WRAP_MIRROR + 1);
        map->sampler.wrap_v = wire_word(wire, map->sampler.wrap_v, TW_WRAP_MIRROR + 1);
        for (int row = 0; row < 2; row++)
            wire_factors(wire, map->transform[row], 3, -FLT_MAX, FLT_MAX);
    }
}

static void transfer_primitive(Wire *wire, Scene *scene, uint32_t index) {
    ScenePrimitive *primitive =
        wire->output ? &scene->primitives[index] : scene_add_primitive(scene);
    if (!wire_allocated(wire, primitive)) return;
    primitive->topology = wire_word(wire, primitive->topology, TW_POINTS + 1);
    primitive->material = wire_word(wire, primitive->material, scene->material_count);
    primitive->vertex_count = wire_word(wire, primitive->vertex_count, INT32_MAX);
    primitive->triangle_count = wire_word(wire, primitive->triangle_count, INT32_MAX / 3);
    size_t vertices = primitive->vertex_count;
    size_t corners = (size_t)primitive->triangle_count * scene_corners(primitive->topology);
    primitive->indices = wire_array(wire, primitive->indices, corners * sizeof(uint32_t));
    primitive->positions = wire_array(wire, primitive->positions, vertices * 3 * sizeof(float));
    primitive->normals = wire_finite_array(wire, primitive->normals, vertices * 3);
    for (int set = 0; set < SCENE_UV_SETS; set++) {
        primitive->uvs[set] = wire_finite_array(wire, primitive->uvs[set], vertices * 2);
    }
    primitive->colors = wire_finite_array(wire, primitive->colors, vertices * 4);
    if (!wire_require(wire, primitive->indices && primitive->positions)) return;
    for (size_t i = 0; i < corners; i++) wire_require(wire, primitive->indices[i] < vertices);
    const SceneMap *maps = scene->materials[primitive->material].maps;
    for (int kind = 0; kind < SCENE_CORE_MAP_COUNT; kind++) {
        wire_require(wire, maps[kind].image == SCENE_NONE || primitive->uvs[maps[kind].uv_set]);
    }
    wire_deformers(wire, primitive);
}

static void transfer_node(Wire *wire, Scene *scene, uint32_t index) {
    char name[WIRE_TEXT_SIZE] = "";
    wire_text(wire, wire->output ? scene->nodes[index].name : NULL, name);
    SceneNode *node = wire->output ? &scene->nodes[index] : scene_add_node(scene, name, SCENE_NONE);
    if (!wire_allocated(wire, node)) return;
    node->parent = wire_index(wire, node->parent, index);
    node->number = wire_index(wire, node->number, index + 1);
    node->hidden = wire_word(wire, node->hidden, 2);
    node->primitive_count = wire_word(wire, node->primitive_count, MAX_PRIMITIVES_OF_NODE + 1);
    wire_require(wire, node->primitive_count <= scene->primitive_count);
    node->first_primitive =
        wire_word(wire, node->first_primitive, scene->primitive_count - node->primitive_count + 1);
    wire_matrix(wire, &node->local);
    wire_morph_weights(wire, scene, node);
}

bool wire_scene(Wire *wire, Scene *scene) {
    scene->up = wire_word(wire, scene->up, SCENE_UP_MINUS_Z + 1);
    wire_each(wire, scene, scene->image_count, transfer_image);
    wire_each(wire, scene, scene->material_count, transfer_material);
    wire_each(wire, scene, scene->primitive_count, transfer_primitive);
    wire_each(wire, scene, scene->node_count, transfer_node);
    wire_motion(wire, scene);
    return wire_require(wire, wire->remaining == 0);
}
