/* Skins and morph targets. */
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"
#include "scenes/geometry/geometry.h"
#include "scenes/geometry/sides.h"
#include "scenes/geometry/weld.h"
#include "scenes/import/helper/meshes.h"

static tw_dvec3 widen(struct aiVector3D vector) {
    return (tw_dvec3){vector.x, vector.y, vector.z};
}

static struct aiVector3D narrow(tw_dvec3 vector) {
    return (struct aiVector3D){(float)vector.x, (float)vector.y, (float)vector.z};
}

/* Counts each vertex's influences, and stores them too once the rows exist. */
static void visit_weights(const Part *part, uint32_t *counts, Influences influences) {
    const struct aiMesh *mesh = part->mesh;
    for (unsigned joint = 0; joint < mesh->mNumBones; joint++) {
        const struct aiBone *bone = mesh->mBones[joint];
        if (part->joints[joint] == SCENE_NONE || !bone->mWeights) continue;
        for (unsigned i = 0; i < bone->mNumWeights; i++) {
            const struct aiVertexWeight given = bone->mWeights[i];
            if (given.mVertexId >= mesh->mNumVertices || !(given.mWeight > 0)) continue;
            const size_t at =
                (size_t)given.mVertexId * influences.width + counts[given.mVertexId]++;
            if (!influences.joints) continue;
            influences.joints[at] = (float)joint;
            influences.weights[at] = given.mWeight;
        }
    }
}

Influences deformers_list_influences(Importer *importer, const Part *part) {
    const size_t count = part->mesh->mNumVertices;
    if (!part->joints || count == 0) return (Influences){0};
    Influences influences = {.width = SCENE_INFLUENCES};
    uint32_t *counts = importer_need(importer, calloc(count, sizeof *counts));
    visit_weights(part, counts, influences);
    for (size_t i = 0; i < count; i++) influences.width = max_uint(influences.width, counts[i]);
    influences.joints = importer_need(importer, calloc(count, influences.width * sizeof(float)));
    influences.weights = importer_need(importer, calloc(count, influences.width * sizeof(float)));
    memset(counts, 0, count * sizeof *counts);
    visit_weights(part, counts, influences);
    for (size_t i = 0; i < count; i++) {
        if (counts[i]) continue;
        influences.joints[i * influences.width] = (float)part->mesh->mNumBones;
        influences.weights[i * influences.width] = 1;
    }
    free(counts);
    return influences;
}

static uint64_t mix_floats(uint64_t key, const float *values, size_t count) {
    const uint64_t more = geometry_look_key(values, count);
    return index_set_hash(index_set_hash(key, (uint32_t)more), (uint32_t)(more >> 32));
}

uint64_t deformers_key(const Part *part, Influences influences, size_t vertex) {
    uint64_t key = 0;
    if (influences.joints) {
        key = mix_floats(key, influences.joints + vertex * influences.width, influences.width);
        key = mix_floats(key, influences.weights + vertex * influences.width, influences.width);
    }
    for (size_t i = 0; i < part->shape_count; i++) {
        const Shape *shape = &part->shapes[i];
        key = mix_floats(key, &shape->positions[vertex].x, 3);
        if (shape->normals) key = mix_floats(key, &shape->normals[vertex].x, 3);
    }
    return key;
}

/* What a shape adds to `base`, or NULL if that is nothing. */
static float *gather_offsets(Importer *importer, const struct aiVector3D *shaped,
                             const struct aiVector3D *base, bool relative, const uint32_t *origins,
                             uint32_t count) {
    if (!shaped || !base) return NULL;
    struct aiVector3D *offsets = importer_need(importer, calloc(count, sizeof *offsets));
    bool moves = false;
    for (uint32_t i = 0; i < count; i++) {
        tw_dvec3 offset = widen(shaped[origins[i]]);
        if (!relative) offset = tw_dvec3_sub(offset, widen(base[origins[i]]));
        offsets[i] = narrow(offset);
        moves |= tw_dvec3_dot(offset, offset) > 0;
    }
    if (moves) return &offsets->x;
    free(offsets);
    return NULL;
}

static float *gather_rows(Importer *importer, const float *rows, size_t width,
                          const uint32_t *origins, uint32_t count) {
    float *values = importer_need(importer, calloc(count, width * sizeof *values));
    for (size_t i = 0; i < count; i++) {
        memcpy(values + i * width, rows + origins[i] * width, width * sizeof *values);
    }
    return values;
}

void deformers_gather(Importer *importer, const Part *part, Influences influences,
                      const uint32_t *origins, ScenePrimitive *primitive) {
    const uint32_t count = primitive->vertex_count, width = influences.width;
    if (influences.joints) {
        primitive->extra_influences = width - SCENE_INFLUENCES;
        primitive->joints = gather_rows(importer, influences.joints, width, origins, count);
        primitive->weights = gather_rows(importer, influences.weights, width, origins, count);
    }
    if (!part->shape_count) return;
    primitive->targets =
        importer_need(importer, calloc(part->shape_count, sizeof *primitive->targets));
    for (size_t i = 0; i < part->shape_count; i++) {
        const Shape *shape = &part->shapes[i];
        SceneMorphTarget *target = &primitive->targets[primitive->target_count++];
        target->positions = gather_offsets(importer, shape->positions, part->mesh->mVertices,
                                           shape->relative, origins, count);
        target->normals = gather_offsets(importer, shape->normals, part->mesh->mNormals,
                                         shape->relative, origins, count);
    }
}

/* The node and the inverse bind matrix of a joint, as Influences numbers them. */
static tw_dmat4 bind_joint(const Importer *importer, const Part *part, uint32_t node,
                           unsigned joint, uint32_t *moved_by) {
    if (joint < part->mesh->mNumBones && part->joints[joint] != SCENE_NONE) {
        *moved_by = (uint32_t)part->joints[joint];
        return tw_dmat4_multiply(assimp_matrix(&part->mesh->mBones[joint]->mOffsetMatrix),
                                 part->bind_shape);
    }
    *moved_by = node;
    const tw_dmat4 *geometric = importer->nodes[node].geometric;
    return geometric ? *geometric : tw_dmat4_identity();
}

int32_t deformers_add_skin(Importer *importer, const Part *part, uint32_t node) {
    SceneSkin *skin = importer_need(importer, scene_add_skin(importer->scene));
    skin->joint_count = part->mesh->mNumBones + 1;
    skin->joints = importer_need(importer, calloc(skin->joint_count, sizeof *skin->joints));
    skin->inverse_binds = importer_need(importer, calloc(skin->joint_count, sizeof(tw_dmat4)));
    for (uint32_t i = 0; i < skin->joint_count; i++) {
        skin->inverse_binds[i] = bind_joint(importer, part, node, i, &skin->joints[i]);
    }
    return (int32_t)importer->scene->skin_count - 1;
}

static tw_dmat4 joint_matrix(const Importer *importer, const Part *part, uint32_t node,
                             unsigned joint, const tw_dmat4 *worlds) {
    uint32_t moved_by;
    const tw_dmat4 inverse_bind = bind_joint(importer, part, node, joint, &moved_by);
    return tw_dmat4_multiply(worlds[moved_by], inverse_bind);
}

/* The weighted mean of what each joint's matrix makes of each vector. */
static struct aiVector3D *blend(Importer *importer, const struct aiMesh *mesh,
                                const struct aiVector3D *vectors, Influences influences,
                                const tw_dmat4 *matrices) {
    struct aiVector3D *blended = importer_allocate(importer, mesh->mNumVertices, sizeof *blended);
    for (size_t vertex = 0; vertex < mesh->mNumVertices; vertex++) {
        tw_dvec3 sum = {0};
        double total = 0;
        for (size_t i = vertex * influences.width; i < (vertex + 1) * influences.width; i++) {
            if (influences.weights[i] == 0) break;
            const tw_dvec3 moved =
                tw_dmat4_point(&matrices[(size_t)influences.joints[i]], widen(vectors[vertex]));
            sum = tw_dvec3_add(sum, tw_dvec3_scale(moved, influences.weights[i]));
            total += influences.weights[i];
        }
        blended[vertex] = narrow(tw_dvec3_scale(sum, 1 / total));
    }
    return blended;
}

const struct aiMesh *deformers_pose(Importer *importer, const Part *part, uint32_t node,
                                    const tw_dmat4 *worlds) {
    const struct aiMesh *mesh = part->mesh;
    const Influences influences = deformers_list_influences(importer, part);
    if (!influences.joints) return mesh;
    const unsigned own = mesh->mNumBones;
    const tw_dmat4 to_node = tw_dmat4_inverse(joint_matrix(importer, part, node, own, worlds));
    tw_dmat4 *matrices = importer_allocate(importer, own + 1, sizeof *matrices);
    for (unsigned i = 0; i < own; i++) {
        matrices[i] = tw_dmat4_multiply(to_node, joint_matrix(importer, part, node, i, worlds));
    }
    matrices[own] = tw_dmat4_identity();
    struct aiMesh *posed = importer_allocate(importer, 1, sizeof *posed);
    *posed = *mesh;
    posed->mVertices = blend(importer, mesh, mesh->mVertices, influences, matrices);
    for (unsigned i = 0; i < own; i++) matrices[i] = tw_dmat4_for_normals(&matrices[i]);
    if (mesh->mNormals)
        posed->mNormals = blend(importer, mesh, mesh->mNormals, influences, matrices);
    free(influences.joints);
    free(influences.weights);
    return posed;
}
