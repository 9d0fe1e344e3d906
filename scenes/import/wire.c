#include "scenes/import/wire.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "scenes/geometry/geometry.h"

enum { VERSION = 0x54570001, NAME_SIZE = 1024, MAX_IMAGE_SIDE = 65536 };

static bool require(Wire *wire, bool condition) {
    if (!condition && !wire->failure) wire->failure = TW_ERROR_INVALID;
    return !wire->failure;
}

static bool allocated(Wire *wire, const void *memory) {
    if (!memory) wire->failure = TW_ERROR_MEMORY;
    return memory != NULL;
}

static void transfer(Wire *wire, void *bytes, size_t size) {
    if (wire->output) {
        require(wire, fwrite(bytes, 1, size, wire->output) == size);
    } else if (require(wire, size <= wire->remaining)) {
        memcpy(bytes, wire->input, size);
        wire->input += size;
        wire->remaining -= size;
    }
}

/* These return what was written or read. */
static uint32_t word(Wire *wire, uint32_t value, uint64_t limit) {
    transfer(wire, &value, sizeof value);
    return require(wire, value < limit) ? value : 0;
}

static int32_t index_or_none(Wire *wire, int32_t index, uint32_t count) {
    return (int32_t)word(wire, (uint32_t)(index + 1), (uint64_t)count + 1) - 1;
}

static void *array(Wire *wire, void *bytes, size_t size) {
    if (!word(wire, bytes != NULL, 2)) return bytes;
    if (!wire->output) {
        if (!require(wire, size > 0 && size <= wire->remaining)) return NULL;
        bytes = malloc(size);
        if (!allocated(wire, bytes)) return NULL;
    }
    transfer(wire, bytes, size);
    return bytes;
}

static void factors(Wire *wire, float *values, size_t count, float low, float high) {
    transfer(wire, values, count * sizeof *values);
    for (size_t i = 0; i < count; i++) {
        values[i] = values[i] > high ? high : values[i] >= low ? values[i] : low;
    }
}

static float *finite_array(Wire *wire, float *values, size_t count) {
    values = array(wire, values, count * sizeof *values);
    geometry_zero_non_finite(values, count);
    return values;
}

/* One line, with nothing in it that a terminal would obey. */
static void text(Wire *wire, const char *written, char line[NAME_SIZE]) {
    size_t length = written ? strnlen(written, NAME_SIZE - 1) : 0;
    if (written) memmove(line, written, length);
    length = word(wire, (uint32_t)length, NAME_SIZE);
    transfer(wire, line, length);
    if (wire->failure) length = 0;
    line[length] = 0;
    text_scrub(line, ' ', "");
}

bool wire_message(Wire *wire, WireMessage *message) {
    _Static_assert(sizeof message->content.message == NAME_SIZE, "a message is one text");
    require(wire, word(wire, VERSION, UINT32_MAX) == VERSION);
    message->kind = word(wire, message->kind, WIRE_KIND_COUNT);
    message->content.status = word(wire, message->content.status, TW_ERROR_SYSTEM + 1);
    text(wire, message->content.message, message->content.message);
    return require(wire, message->kind == WIRE_SCENE || message->content.message[0]);
}

bool wire_path(Wire *wire, char path[PATH_MAX]) {
    const uint32_t length = word(wire, wire->output ? (uint32_t)strlen(path) : 0, PATH_MAX);
    transfer(wire, path, length);
    path[length] = 0;
    return !wire->failure;
}

static void transfer_image(Wire *wire, Scene *scene, uint32_t index) {
    char name[NAME_SIZE] = "";
    text(wire, wire->output ? scene->images[index].name : NULL, name);
    StoredImage *image = wire->output ? &scene->images[index] : scene_add_image(scene, name);
    if (!allocated(wire, image)) return;
    image->width = word(wire, image->width, MAX_IMAGE_SIDE);
    image->height = word(wire, image->height, MAX_IMAGE_SIDE);
    transfer(wire, &image->size, sizeof image->size);
    image->bytes = array(wire, image->bytes, image->size);
    require(wire, image->bytes &&
                      (!image->width || image->size == (size_t)image->width * image->height * 4));
}

static void transfer_material(Wire *wire, Scene *scene, uint32_t index) {
    char name[NAME_SIZE] = "";
    text(wire, wire->output ? scene->materials[index].name : NULL, name);
    SceneMaterial *material =
        wire->output ? &scene->materials[index] : scene_add_material(scene, name);
    if (!allocated(wire, material)) return;
    factors(wire, material->base_color, 4, 0, 1);
    factors(wire, material->emissive, 3, 0, FLT_MAX);
    factors(wire, &material->metallic, 1, 0, 1);
    factors(wire, &material->roughness, 1, 0, 1);
    material->alpha_mode = word(wire, material->alpha_mode, SCENE_BLEND + 1);
    material->double_sided = word(wire, material->double_sided, 2);
    for (int kind = 0; kind < SCENE_CORE_MAP_COUNT; kind++) {
        SceneMap *map = &material->maps[kind];
        map->image = index_or_none(wire, map->image, scene->image_count);
        map->sampler.wrap_u = word(wire, map->sampler.wrap_u, TW_WRAP_MIRROR + 1);
        map->sampler.wrap_v = word(wire, map->sampler.wrap_v, TW_WRAP_MIRROR + 1);
        for (int row = 0; row < 2; row++) factors(wire, map->transform[row], 3, -FLT_MAX, FLT_MAX);
    }
}

static void transfer_primitive(Wire *wire, Scene *scene, uint32_t index) {
    ScenePrimitive *primitive =
        wire->output ? &scene->primitives[index] : scene_add_primitive(scene);
    if (!allocated(wire, primitive)) return;
    primitive->topology = word(wire, primitive->topology, TW_POINTS + 1);
    primitive->material = word(wire, primitive->material, scene->material_count);
    primitive->vertex_count = word(wire, primitive->vertex_count, INT32_MAX);
    primitive->triangle_count = word(wire, primitive->triangle_count, INT32_MAX / 3);
    size_t vertices = primitive->vertex_count;
    size_t corners = (size_t)primitive->triangle_count * scene_corners(primitive->topology);
    primitive->indices = array(wire, primitive->indices, corners * sizeof(uint32_t));
    primitive->positions = array(wire, primitive->positions, vertices * 3 * sizeof(float));
    primitive->normals = finite_array(wire, primitive->normals, vertices * 3);
    primitive->uvs[0] = finite_array(wire, primitive->uvs[0], vertices * 2);
    primitive->colors = finite_array(wire, primitive->colors, vertices * 4);
    if (!require(wire, primitive->indices && primitive->positions)) return;
    for (size_t i = 0; i < corners; i++) require(wire, primitive->indices[i] < vertices);
    const SceneMap *maps = scene->materials[primitive->material].maps;
    for (int kind = 0; kind < SCENE_CORE_MAP_COUNT; kind++) {
        require(wire, maps[kind].image == SCENE_NONE || primitive->uvs[0]);
    }
}

static void transfer_node(Wire *wire, Scene *scene, uint32_t index) {
    char name[NAME_SIZE] = "";
    text(wire, wire->output ? scene->nodes[index].name : NULL, name);
    SceneNode *node = wire->output ? &scene->nodes[index] : scene_add_node(scene, name, SCENE_NONE);
    if (!allocated(wire, node)) return;
    node->parent = index_or_none(wire, node->parent, index);
    node->primitive_count = word(wire, node->primitive_count, 4);
    require(wire, node->primitive_count <= scene->primitive_count);
    node->first_primitive =
        word(wire, node->first_primitive, scene->primitive_count - node->primitive_count + 1);
    transfer(wire, &node->local, sizeof node->local);
    for (int i = 0; i < 16; i++) require(wire, isfinite(node->local.m[i / 4][i % 4]));
}

static void transfer_each(Wire *wire, Scene *scene, uint32_t count,
                          void (*transfer_one)(Wire *, Scene *, uint32_t)) {
    count = word(wire, count, INT32_MAX);
    for (uint32_t i = 0; i < count && !wire->failure; i++) transfer_one(wire, scene, i);
}

bool wire_scene(Wire *wire, Scene *scene) {
    scene->up = word(wire, scene->up, SCENE_UP_MINUS_Z + 1);
    transfer_each(wire, scene, scene->image_count, transfer_image);
    transfer_each(wire, scene, scene->material_count, transfer_material);
    transfer_each(wire, scene, scene->primitive_count, transfer_primitive);
    transfer_each(wire, scene, scene->node_count, transfer_node);
    return require(wire, wire->remaining == 0);
}
