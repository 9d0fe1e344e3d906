/* The node tree. A skinned mesh is deformed once, to the pose that its joints were saved in. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "scenes/import/helper/importer.h"

enum { MAX_DEPTH = 1000 };

typedef struct MeshPlace {
    bool read;
    uint32_t first_primitive, primitive_count;
} MeshPlace;

typedef struct Walk {
    Importer *importer;
    MeshPlace *meshes;
    uint32_t (*materials)[2]; /* the scene's index plus one, without and with vertex colors */
    uint64_t drawn;
} Walk;

static tw_dmat4 widen(const struct aiMatrix4x4 *matrix) {
    float values[16];
    memcpy(values, matrix, sizeof values);
    tw_dmat4 wide;
    for (int i = 0; i < 16; i++) wide.m[i / 4][i % 4] = values[i];
    return wide;
}

/* Newer versions of assimp put an FBX file's axes into its root; here they are the scene's. */
static tw_dmat4 local_matrix(const Importer *importer, const struct aiNode *node) {
    bool ignored = importer->format == IMPORT_FBX && !node->mParent;
    return ignored ? tw_dmat4_identity() : widen(&node->mTransformation);
}

static tw_dmat4 world_matrix(const Importer *importer, const struct aiNode *node) {
    tw_dmat4 world = tw_dmat4_identity();
    for (; node; node = node->mParent)
        world = tw_dmat4_multiply(local_matrix(importer, node), world);
    return world;
}

/* NOLINTNEXTLINE(misc-no-recursion): bounded by MAX_DEPTH */
static const struct aiNode *find_node(const struct aiNode *node, const char *name, int depth) {
    const struct aiNode *found = strcmp(node->mName.data, name) == 0 ? node : NULL;
    for (unsigned i = 0; !found && depth < MAX_DEPTH && i < node->mNumChildren; i++) {
        found = find_node(node->mChildren[i], name, depth + 1);
    }
    return found;
}

typedef struct SkinnedVertex {
    tw_dvec3 position, normal;
    double weight;
} SkinnedVertex;

static tw_dvec3 from_assimp(struct aiVector3D vector) {
    return (tw_dvec3){vector.x, vector.y, vector.z};
}

static struct aiVector3D to_assimp(tw_dvec3 vector, double weight) {
    vector = tw_dvec3_scale(vector, 1 / weight);
    return (struct aiVector3D){(float)vector.x, (float)vector.y, (float)vector.z};
}

/* Changes the mesh's vertices, which stay in the space of its node. */
static bool pose_mesh(Importer *importer, const struct aiNode *node, struct aiMesh *mesh) {
    SkinnedVertex *sums = calloc((size_t)mesh->mNumVertices + 1, sizeof *sums);
    if (!sums) return TW_OUT_OF_MEMORY(importer->error);
    tw_dmat4 to_node = tw_dmat4_inverse(world_matrix(importer, node));
    for (unsigned i = 0; i < mesh->mNumBones; i++) {
        const struct aiBone *bone = mesh->mBones[i];
        const struct aiNode *joint = find_node(importer->source->mRootNode, bone->mName.data, 0);
        if (!joint) continue;
        tw_dmat4 matrix = tw_dmat4_multiply(
            to_node, tw_dmat4_multiply(world_matrix(importer, joint), widen(&bone->mOffsetMatrix)));
        tw_dmat4 for_normals = tw_dmat4_for_normals(&matrix);
        for (unsigned k = 0; bone->mWeights && k < bone->mNumWeights; k++) {
            unsigned vertex = bone->mWeights[k].mVertexId;
            double weight = bone->mWeights[k].mWeight;
            if (vertex >= mesh->mNumVertices) continue;
            SkinnedVertex *sum = &sums[vertex];
            tw_dvec3 moved = tw_dmat4_point(&matrix, from_assimp(mesh->mVertices[vertex]));
            sum->position = tw_dvec3_add(sum->position, tw_dvec3_scale(moved, weight));
            sum->weight += weight;
            if (!mesh->mNormals) continue;
            moved = tw_dmat4_direction(&for_normals, from_assimp(mesh->mNormals[vertex]));
            sum->normal = tw_dvec3_add(sum->normal, tw_dvec3_scale(moved, weight));
        }
    }
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        if (!(sums[i].weight > 0)) continue;
        mesh->mVertices[i] = to_assimp(sums[i].position, sums[i].weight);
        if (mesh->mNormals) mesh->mNormals[i] = to_assimp(sums[i].normal, sums[i].weight);
    }
    free(sums);
    return true;
}

static bool read_mesh(Walk *walk, const struct aiNode *node, unsigned index) {
    Importer *importer = walk->importer;
    const struct aiScene *source = importer->source;
    if (index >= source->mNumMeshes ||
        source->mMeshes[index]->mMaterialIndex >= source->mNumMaterials) {
        return IMPORT_FAIL(importer, "damaged: a mesh or its material does not exist");
    }
    if (walk->meshes[index].read) return true;
    struct aiMesh *mesh = source->mMeshes[index];
    bool has_colors = meshes_have_colors(mesh);
    uint32_t *material = &walk->materials[mesh->mMaterialIndex][has_colors];
    if (!*material) {
        if (!materials_add(importer, mesh, has_colors)) return false;
        *material = importer->scene->material_count;
    }
    uint32_t first = importer->scene->primitive_count;
    if (mesh->mNumBones > 0 && !pose_mesh(importer, node, mesh)) return false;
    if (!meshes_add(importer, mesh, *material - 1, has_colors)) return false;
    walk->meshes[index] = (MeshPlace){true, first, importer->scene->primitive_count - first};
    return true;
}

static SceneNode *add_node(Importer *importer, const struct aiNode *node, int32_t parent) {

    /* The root of an OBJ file would bear the name that assimp was given. */
    const char *name = node->mParent ? node->mName.data : model_base_name(importer->path);
    SceneNode *added = scene_add_node(importer->scene, name, parent);
    if (!added) (void)TW_OUT_OF_MEMORY(importer->error);
    return added;
}

/* NOLINTNEXTLINE(misc-no-recursion): bounded by MAX_DEPTH */
static bool visit(Walk *walk, const struct aiNode *node, int32_t parent, int depth) {
    Importer *importer = walk->importer;
    if (depth == MAX_DEPTH) return IMPORT_FAIL(importer, "its nodes nest over %d deep", MAX_DEPTH);
    int32_t index = (int32_t)importer->scene->node_count;
    SceneNode *added = add_node(importer, node, parent);
    if (!added) return false;
    added->local = local_matrix(importer, node);
    for (int i = 0; i < 16; i++) {
        if (isfinite(added->local.m[i / 4][i % 4])) continue;
        return IMPORT_FAIL(importer, "the node %s has a NaN or infinite transform", added->name);
    }
    /* A scene's node has one run of primitives, so each further mesh gets a child. */
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        if (i > 0) added = add_node(importer, node, index);
        if (!added || !read_mesh(walk, node, node->mMeshes[i])) return false;
        added->first_primitive = walk->meshes[node->mMeshes[i]].first_primitive;
        added->primitive_count = walk->meshes[node->mMeshes[i]].primitive_count;
        for (uint32_t k = 0; k < added->primitive_count; k++) {
            walk->drawn += importer->scene->primitives[added->first_primitive + k].triangle_count;
        }
    }
    for (unsigned i = 0; i < node->mNumChildren; i++) {
        if (!visit(walk, node->mChildren[i], index, depth + 1)) return false;
    }
    return true;
}

bool nodes_add(Importer *importer) {
    const struct aiScene *source = importer->source;
    materials_note_files(importer);
    Walk walk = {.importer = importer,
                 .meshes = calloc((size_t)source->mNumMeshes + 1, sizeof *walk.meshes),
                 .materials = calloc((size_t)source->mNumMaterials + 1, sizeof *walk.materials)};
    bool done = ((walk.meshes && walk.materials) || TW_OUT_OF_MEMORY(importer->error)) &&
                (!source->mRootNode || visit(&walk, source->mRootNode, SCENE_NONE, 0));
    free(walk.meshes);
    free(walk.materials);
    if (!done) return false;
    if (walk.drawn == 0) return IMPORT_FAIL(importer, "it has no triangles, lines or points");

    if (source->mNumAnimations > 0) {
        importer_tell(importer, WIRE_ANIMATION_WARNING,
                      "drawing the saved pose: only glTF animations are played");
    }
    return true;
}
