/* What a node draws: its mesh, with a skin and morph weights, once or as instances. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "scenes/gltf/accessor.h"

typedef struct Instances {
    uint32_t count;                 /* 0 without EXT_mesh_gpu_instancing */
    float *parts[PLAYBACK_WEIGHTS]; /* by PlaybackPath; each may be NULL */
} Instances;

static uint32_t part_width(int path) {
    return path == PLAYBACK_ROTATION ? 4 : 3;
}

static bool read_instances(const GltfElement *node, Instances *instances) {
    static const char *const names[] = {"TRANSLATION", "ROTATION", "SCALE"};
    GltfElement extension, attributes;
    if (!gltf_extension(node, "EXT_mesh_gpu_instancing", &extension) ||
        !gltf_object(&extension, "attributes", &attributes)) {
        return false;
    }
    for (int path = 0; path < PLAYBACK_WEIGHTS; path++) {
        GltfAccessor accessor;
        uint32_t width = part_width(path);
        if (!gltf_open_accessor(&attributes, names[path], width, width, &accessor)) return false;
        if (!accessor.element.json) continue;
        if (instances->count && accessor.dense.count != instances->count) {
            return GLTF_FAIL(&attributes, "%s has %" PRIu32 " elements, but another has %" PRIu32,
                             names[path], accessor.dense.count, instances->count);
        }
        instances->count = accessor.dense.count;
        instances->parts[path] = gltf_decode_all(&accessor);
        if (!instances->parts[path]) return false;
    }
    return true;
}

static tw_dmat4 instance_matrix(const Instances *instances, size_t index) {
    PlaybackTransform transform = PLAYBACK_IDENTITY;
    for (int path = 0; path < PLAYBACK_WEIGHTS; path++) {
        for (uint32_t i = 0; instances->parts[path] && i < part_width(path); i++) {
            transform.parts[path][i] = instances->parts[path][index * part_width(path) + i];
        }
    }
    return playback_matrix(&transform);
}

/* A child for each instance of each primitive. Neighbors that draw the same primitive become one
   instanced draw, so all the instances of one primitive come before those of the next. */
static bool add_instances(const GltfElement *element, const GltfMesh *mesh,
                          const Instances *instances, GltfNode *node) {
    Scene *scene = element->reader->scene;
    const char *name = scene->nodes[node->place].name;
    node->first_drawn = scene->node_count;
    node->drawn_count = instances->count * mesh->primitive_count;
    if (!gltf_charge(element, node->drawn_count * (sizeof(SceneNode) + strlen(name)))) return false;
    for (uint32_t i = 0; i < node->drawn_count; i++) {
        SceneNode *child = scene_add_node(scene, name, node->place);
        if (!child) return TW_OUT_OF_MEMORY(element->reader->error);
        child->number = SCENE_NONE;
        child->first_primitive = mesh->first_primitive + i / instances->count;
        child->primitive_count = 1;
        child->local = instance_matrix(instances, i % instances->count);
    }
    return true;
}

static bool count_draws(const GltfElement *element, const GltfMesh *mesh, uint64_t copies) {
    GltfReader *reader = element->reader;
    reader->drawn_primitives += mesh->primitive_count * copies;
    reader->drawn_triangles += mesh->triangle_count * copies;
    return gltf_check_allowance(element, RESOURCE_PRIMITIVES, reader->drawn_primitives,
                                ALLOWANCE_ANY_INPUT) &&
           gltf_check_allowance(element, RESOURCE_TRIANGLES, reader->drawn_triangles,
                                ALLOWANCE_ANY_INPUT);
}

static bool add_draws(const GltfElement *element, const GltfMesh *mesh, GltfNode *node) {
    Instances instances = {0};
    bool done = read_instances(element, &instances) &&
                count_draws(element, mesh, instances.count ? instances.count : 1);
    if (done && instances.count) {
        done = add_instances(element, mesh, &instances, node);
    } else if (done) {
        SceneNode *drawn = &element->reader->scene->nodes[node->place];
        drawn->first_primitive = mesh->first_primitive;
        drawn->primitive_count = mesh->primitive_count;
        node->first_drawn = (uint32_t)node->place;
        node->drawn_count = 1;
    }
    for (int path = 0; path < PLAYBACK_WEIGHTS; path++) free(instances.parts[path]);
    return done;
}

static bool read_weights(const GltfElement *owner, uint32_t count, float **weights) {
    *weights = gltf_allocate(owner, count, sizeof **weights);
    if (!*weights) return false;
    const json_t *list = gltf_member(owner, "weights");
    bool valid = !list || json_array_size(list) == count;
    for (uint32_t i = 0; list && valid && i < count; i++) {
        valid = json_is_number(json_array_get(list, i));
        (*weights)[i] = (float)json_number_value(json_array_get(list, i));
    }
    return valid ||
           GLTF_FAIL(owner, "weights must hold a number for each morph target (%" PRIu32 ")",
                     count);
}

bool gltf_place_mesh(const GltfElement *element) {
    GltfReader *reader = element->reader;
    GltfElement mesh_element;
    if (!gltf_follow(element, "mesh", "meshes", &mesh_element)) return false;
    if (!mesh_element.json) return true;
    GltfMesh *mesh = &reader->meshes[mesh_element.index];
    GltfNode *node = &reader->nodes[element->index];
    int32_t skin;
    if (!gltf_read_mesh(&mesh_element, mesh) || !gltf_read_skin(element, mesh, &skin) ||
        !add_draws(element, mesh, node)) {
        return false;
    }
    node->weight_count = mesh->target_count;
    const GltfElement *weighted = gltf_member(element, "weights") ? element : &mesh_element;
    for (uint32_t i = 0; i < node->drawn_count; i++) {
        SceneNode *drawn = &reader->scene->nodes[node->first_drawn + i];
        drawn->skin = skin;
        if (mesh->target_count &&
            !read_weights(weighted, mesh->target_count, &drawn->morph_weights)) {
            return false;
        }
    }
    return true;
}
