/* Skins, and the joints and weights of vertices. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "scenes/geometry/geometry.h"
#include "scenes/gltf/primitive.h"

enum { MAX_JOINT = 65535 };

/* The names of one set's attributes. */
typedef struct InfluenceNames {
    char joints[24], weights[24];
} InfluenceNames;

static InfluenceNames names_of_set(uint32_t set) {
    InfluenceNames names;
    snprintf(names.joints, sizeof names.joints, "JOINTS_%" PRIu32, set);
    snprintf(names.weights, sizeof names.weights, "WEIGHTS_%" PRIu32, set);
    return names;
}

static bool read_influence_set(const GltfPrimitive *source, uint32_t set,
                               ScenePrimitive *primitive) {
    const GltfElement *attributes = &source->attributes;
    const InfluenceNames names = names_of_set(set);
    float *joints = NULL, *weights = NULL;
    bool done = gltf_require(attributes, names.weights) &&
                gltf_read_attribute(source, attributes, names.joints, 4, 4, &joints) &&
                gltf_read_attribute(source, attributes, names.weights, 4, 4, &weights);
    for (size_t i = 0; done && i < (size_t)primitive->vertex_count * 4; i++) {
        /* Exporters leave any joint beside a weight of zero. */
        if (!isfinite(weights[i]) || weights[i] <= 0) continue;
        done = (joints[i] >= 0 && joints[i] <= MAX_JOINT && joints[i] == floorf(joints[i])) ||
               GLTF_FAIL(attributes, "joints must be whole numbers from 0 to %d", MAX_JOINT);
        const size_t place = i / 4 * scene_influences(primitive) + (size_t)set * 4 + i % 4;
        primitive->joints[place] = joints[i];
        primitive->weights[place] = weights[i];
    }
    free(joints);
    free(weights);
    return done;
}

bool gltf_read_influences(const GltfPrimitive *source, ScenePrimitive *primitive) {
    const GltfElement *attributes = &source->attributes;
    uint32_t sets = 0;
    while (gltf_member(attributes, names_of_set(sets).joints)) sets++;
    if (!sets) return true;
    primitive->extra_influences = sets * 4 - SCENE_INFLUENCES;
    const size_t size = scene_influences(primitive) * sizeof(float);
    primitive->joints = gltf_allocate(attributes, primitive->vertex_count, size);
    if (!primitive->joints) return false;
    primitive->weights = gltf_allocate(attributes, primitive->vertex_count, size);
    if (!primitive->weights) return false;
    for (uint32_t set = 0; set < sets; set++) {
        if (!read_influence_set(source, set, primitive)) return false;
    }
    geometry_finish_influences(primitive);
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
