/* Skins, and the joints and weights of vertices. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "scenes/gltf/primitive.h"

enum { MAX_JOINT = 65535 };

/* Puts an influence in the place of a vertex's weakest one, if it is stronger. */
static void offer_influence(float *joints, float *weights, float joint, float weight) {
    int weakest = 0;
    for (int i = 1; i < SCENE_INFLUENCES; i++)
        weakest = weights[i] < weights[weakest] ? i : weakest;
    if (weight <= weights[weakest]) return;
    joints[weakest] = joint;
    weights[weakest] = weight;
}

static bool merge_influences(const GltfPrimitive *source, const float *joints, const float *weights,
                             ScenePrimitive *primitive) {
    for (size_t i = 0; i < (size_t)primitive->vertex_count * SCENE_INFLUENCES; i++) {
        /* Exporters leave any joint beside a weight of zero. */
        if (!isfinite(weights[i]) || weights[i] <= 0) continue;
        if (!(joints[i] >= 0 && joints[i] <= MAX_JOINT && joints[i] == floorf(joints[i]))) {
            return GLTF_FAIL(&source->attributes, "joints must be whole numbers from 0 to %d",
                             MAX_JOINT);
        }
        size_t first = i - i % SCENE_INFLUENCES;
        offer_influence(primitive->joints + first, primitive->weights + first, joints[i],
                        weights[i]);
    }
    return true;
}

/* A vertex with no weight at all follows the first joint. */
static void normalize_influences(ScenePrimitive *primitive) {
    for (size_t vertex = 0; vertex < primitive->vertex_count; vertex++) {
        float *weights = primitive->weights + vertex * SCENE_INFLUENCES;
        double sum = (double)weights[0] + weights[1] + weights[2] + weights[3];
        if (sum == 0) sum = weights[0] = 1;
        for (size_t i = 0; i < SCENE_INFLUENCES; i++) {
            weights[i] = (float)(weights[i] / sum);
            uint32_t joint = (uint32_t)primitive->joints[vertex * SCENE_INFLUENCES + i];
            if (joint >= primitive->joint_count) primitive->joint_count = joint + 1;
        }
    }
}

bool gltf_read_influences(const GltfPrimitive *source, ScenePrimitive *primitive) {
    const GltfElement *attributes = &source->attributes;
    if (!gltf_member(attributes, "JOINTS_0")) return true;
    size_t size = SCENE_INFLUENCES * sizeof(float);
    primitive->joints = gltf_allocate(attributes, primitive->vertex_count, size);
    primitive->weights = gltf_allocate(attributes, primitive->vertex_count, size);
    if (!primitive->joints || !primitive->weights) return false;
    for (uint32_t set = 0;; set++) {
        char joints_name[24], weights_name[24];
        snprintf(joints_name, sizeof joints_name, "JOINTS_%" PRIu32, set);
        snprintf(weights_name, sizeof weights_name, "WEIGHTS_%" PRIu32, set);
        if (!gltf_member(attributes, joints_name)) break;
        float *joints = NULL, *weights = NULL;
        bool done = gltf_require(attributes, weights_name) &&
                    gltf_read_attribute(source, attributes, joints_name, 4, 4, &joints) &&
                    gltf_read_attribute(source, attributes, weights_name, 4, 4, &weights) &&
                    merge_influences(source, joints, weights, primitive);
        free(joints);
        free(weights);
        if (!done) return false;
    }
    normalize_influences(primitive);
    primitive->joint_bounds = gltf_allocate(attributes, primitive->joint_count, sizeof(SceneBox));
    return primitive->joint_bounds != NULL;
}

static bool read_inverse_binds(const GltfElement *element, SceneSkin *skin) {
    GltfAccessor accessor;
    if (!gltf_open_accessor(element, "inverseBindMatrices", 16, 16, &accessor)) return false;
    for (uint32_t i = 0; i < skin->joint_count; i++) skin->inverse_binds[i] = tw_dmat4_identity();
    if (!accessor.element.json) return true;
    if (accessor.dense.count < skin->joint_count) {
        return GLTF_FAIL(element,
                         "has %" PRIu32 " joints, but only %" PRIu32 " inverseBindMatrices",
                         skin->joint_count, accessor.dense.count);
    }
    float *columns = gltf_decode_all(&accessor);
    if (!columns) return false;
    for (size_t i = 0; i < skin->joint_count; i++) {
        for (size_t entry = 0; entry < 12; entry++) {
            size_t row = entry / 4, column = entry % 4;
            skin->inverse_binds[i].m[row][column] = columns[i * 16 + column * 4 + row];
        }
    }
    free(columns);
    return true;
}

/* Its joints are the document's nodes until gltf_place_joints. */
static bool read_skin(const GltfElement *element, GltfPlace *place) {
    GltfReader *reader = element->reader;
    *place = (GltfPlace){true, (int32_t)reader->scene->skin_count};
    SceneSkin *skin = scene_add_skin(reader->scene);
    if (!skin) return TW_OUT_OF_MEMORY(reader->error);
    if (!gltf_length(element, "joints", &skin->joint_count)) return false;
    if (skin->joint_count == 0) return GLTF_FAIL(element, "has no joints");
    skin->joints = gltf_allocate(element, skin->joint_count, sizeof *skin->joints);
    skin->inverse_binds = gltf_allocate(element, skin->joint_count, sizeof *skin->inverse_binds);
    if (!skin->joints || !skin->inverse_binds) return false;
    for (uint32_t i = 0; i < skin->joint_count; i++) {
        const json_t *joint = json_array_get(gltf_member(element, "joints"), i);
        if (!gltf_index(element, "joints", joint, "nodes", &skin->joints[i])) return false;
    }
    return read_inverse_binds(element, skin);
}

bool gltf_read_skin(const GltfElement *node, const GltfMesh *mesh, int32_t *index) {
    GltfReader *reader = node->reader;
    GltfElement element;
    *index = SCENE_NONE;
    if (!gltf_follow(node, "skin", "skins", &element)) return false;
    if (!element.json || mesh->joint_count == 0) return true;
    GltfPlace *place = &reader->skins[element.index];
    if (!place->read && !read_skin(&element, place)) return false;
    *index = place->index;
    uint32_t count = reader->scene->skins[*index].joint_count;
    return mesh->joint_count <= count ||
           GLTF_FAIL(node, "its mesh uses joint %" PRIu32 ", but %s has only %" PRIu32,
                     mesh->joint_count - 1, element.name, count);
}

bool gltf_place_joints(GltfReader *reader) {
    for (uint32_t s = 0; s < reader->scene->skin_count; s++) {
        SceneSkin *skin = &reader->scene->skins[s];
        for (uint32_t i = 0; i < skin->joint_count; i++) {
            if (!gltf_place_node(reader, skin->joints[i], &skin->joints[i])) return false;
        }
    }
    return true;
}
