/* Makes the scene. Nodes that use a mesh in the same way share its primitives. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <xxhash.h>

#include "scenes/import/helper/channels.h"
#include "scenes/import/helper/meshes.h"

typedef struct PrimitiveRun {
    uint32_t first, count;
} PrimitiveRun;

/* What a node's parts became, for the next node that has the same ones. */
typedef struct MadeParts {
    PrimitiveRun *runs; /* one for each part */
} MadeParts;

typedef struct Builder {
    Importer *importer;
    tw_dmat4 *worlds; /* of the importer's nodes, in the saved pose */
    uint32_t *places; /* of those nodes in the scene */
    Table materials;  /* the scene's index plus one */
    Table made_index; /* an index of `made`, plus one */
    MadeParts *made;
    size_t made_count;
} Builder;

static uint64_t *entry(Builder *builder, Table *table, uint64_t hash) {
    return importer_need(builder->importer, table_at(table, hash ? hash : 1));
}

static uint64_t hash_address(const void *address, uint64_t seed) {
    return XXH3_64bits_withSeed(&address, sizeof address, seed);
}

static uint64_t hash_look(const Part *part, uint64_t seed) {
    return hash_address(part->material, XXH3_64bits_withSeed(part->uv_sets, sizeof part->uv_sets,
                                                             seed + part->has_colors));
}

static bool choose_material(Builder *builder, const Part *part, FaceChoice *choice) {
    Importer *importer = builder->importer;
    uint64_t *known =
        entry(builder, &builder->materials, hash_look(part, choice->takes_backed ? 2 : 0));
    if (!*known) {
        Phong phong = part->material->phong;
        for (int kind = 0; kind < PHONG_MAP_COUNT; kind++)
            phong.maps[kind].uv_set = part->uv_sets[kind];
        if (!phong_add_material(&importer->reader, &phong, part->has_colors)) return false;
        *known = importer->scene->material_count;
        SceneMaterial *added = &importer->scene->materials[*known - 1];
        added->unlit = part->material->unlit;
        added->double_sided = !choice->takes_backed;
    }
    choice->material = (uint32_t)*known - 1;
    return true;
}

/* A skin that never moves is deformed once, here, and not in every frame. */
static bool is_posed_once(const Importer *importer, const Part *part) {
    return part->joints && !importer->clip.playing && !part->shape_count;
}

static bool add_primitives(Builder *builder, uint32_t node, Part part, const bool *backed) {
    Importer *importer = builder->importer;
    if (is_posed_once(importer, &part)) {
        part.rest_positions = part.mesh->mVertices;
        part.mesh = deformers_pose(importer, &part, node, builder->worlds);
        part.joints = NULL;
    }
    for (int side = 0; side < 2; side++) {
        const bool present = backed ? memchr(backed, side, part.mesh->mNumFaces) != NULL : !side;
        FaceChoice choice = {.backed = backed, .takes_backed = side};
        if (present &&
            !(choose_material(builder, &part, &choice) && meshes_add(importer, &part, choice))) {
            return false;
        }
    }
    return true;
}

static uint64_t hash_parts(const Node *node) {
    uint64_t hash = 0;
    for (const Part *part = node->parts; part < node->parts + node->part_count; part++) {
        hash = hash_look(part, hash_address(part->mesh, hash + part->shape_count));
        if (!part->joints) continue;
        hash = XXH3_64bits_withSeed(part->joints, part->mesh->mNumBones * sizeof(int32_t), hash);
    }
    return hash;
}

/* Gives a run of primitives for each of a node's parts, or NULL after an error. They are made
   together because a face of one part may lie behind a face of another. */
static const PrimitiveRun *make_parts(Builder *builder, uint32_t index) {
    Importer *importer = builder->importer;
    const Node *node = &importer->nodes[index];
    uint64_t *known = entry(builder, &builder->made_index, hash_parts(node));
    if (*known) return builder->made[*known - 1].runs;
    for (size_t i = 0; i < node->part_count; i++) {
        if (!meshes_check(importer, &node->parts[i])) return NULL;
    }
    const bool *backed = sides_find_backed_faces(importer, node);
    PrimitiveRun *runs = importer_allocate(importer, node->part_count, sizeof *runs);
    for (size_t i = 0; i < node->part_count; i++) {
        runs[i].first = importer->scene->primitive_count;
        if (!add_primitives(builder, index, node->parts[i], backed)) return NULL;
        runs[i].count = importer->scene->primitive_count - runs[i].first;
        if (backed) backed += node->parts[i].mesh->mNumFaces;
    }
    IMPORT_APPEND(importer, builder->made, builder->made_count)->runs = runs;
    *known = builder->made_count;
    return runs;
}

/* Adds a node that users cannot name by a number, until it is given one. */
static uint32_t add_scene_node(Importer *importer, const char *name, int32_t parent) {
    SceneNode *added = importer_need(importer, scene_add_node(importer->scene, name, parent));
    added->number = SCENE_NONE;
    return importer->scene->node_count - 1;
}

static void attach_part(Importer *importer, uint32_t node, const Part *part, PrimitiveRun run,
                        uint32_t place) {
    SceneNode *holder = &importer->scene->nodes[place];
    holder->first_primitive = run.first;
    holder->primitive_count = run.count;
    if (!run.count) return;
    if (part->joints && !is_posed_once(importer, part)) {
        holder->skin = deformers_add_skin(importer, part, node);
    }
    if (!part->shape_count) return;
    holder->morph_weights = importer_need(importer, calloc(part->shape_count, sizeof(float)));
    memcpy(holder->morph_weights, part->weights, part->shape_count * sizeof(float));
    channels_add_weights(importer, part, place);
}

/* A scene's node has one run of primitives, and passes all that it has on to its children. So a
   part gets a child of its own unless it is the first and nothing sets it apart from its node. */
static bool add_parts(Builder *builder, uint32_t index) {
    Importer *importer = builder->importer;
    const Node *node = &importer->nodes[index];
    const PrimitiveRun *runs = make_parts(builder, index);
    for (size_t i = 0; runs && i < node->part_count; i++) {
        uint32_t place = builder->places[index];
        if (i > 0 || node->geometric || node->parts_hidden) {
            place = add_scene_node(importer, node->name, (int32_t)place);
            if (node->geometric) importer->scene->nodes[place].local = *node->geometric;
            importer->scene->nodes[place].hidden = node->parts_hidden;
        }
        attach_part(importer, index, &node->parts[i], runs[i], place);
    }
    return runs != NULL;
}

static void add_node(Builder *builder, uint32_t index) {
    Importer *importer = builder->importer;
    const Node *node = &importer->nodes[index];
    const int32_t parent =
        node->parent == SCENE_NONE ? SCENE_NONE : (int32_t)builder->places[node->parent];
    const uint32_t outer = add_scene_node(importer, node->name, parent);
    const uint32_t inner = channels_need_outer_node(node)
                               ? add_scene_node(importer, node->name, (int32_t)outer)
                               : outer;
    SceneNode *added = &importer->scene->nodes[outer];
    added->number = (int32_t)index;
    added->local = node->local;
    added->hidden = node->hidden;
    builder->places[index] = inner;
    channels_add_poses(importer, node, outer, inner);
    channels_add_visibility(importer, node, outer);
}

static bool is_finite(const tw_dmat4 *matrix) {
    for (int i = 0; i < 16; i++) {
        if (!isfinite(matrix->m[i / 4][i % 4])) return false;
    }
    return true;
}

static bool find_worlds(Builder *builder) {
    Importer *importer = builder->importer;
    for (size_t i = 0; i < importer->node_count; i++) {
        const Node *node = &importer->nodes[i];
        if (!is_finite(&node->local) || (node->geometric && !is_finite(node->geometric))) {
            return IMPORT_FAIL(importer, "the node %s has a NaN or infinite transform", node->name);
        }
        builder->worlds[i] = node->parent == SCENE_NONE
                                 ? node->local
                                 : tw_dmat4_multiply(builder->worlds[node->parent], node->local);
    }
    return true;
}

static bool shows_a_part(Importer *importer) {
    bool *omitted = importer_allocate(importer, importer->node_count, sizeof *omitted);
    for (size_t i = 0; i < importer->node_count; i++) {
        const Node *node = &importer->nodes[i];
        omitted[i] = (node->hidden && !node->visibility.timeline.count) ||
                     (node->parent != SCENE_NONE && omitted[node->parent]);
        if (node->part_count && !omitted[i] && !node->parts_hidden) return true;
    }
    return false;
}

bool nodes_add(Importer *importer) {
    const size_t count = importer->node_count;
    Builder builder = {.importer = importer,
                       .worlds = importer_allocate(importer, count, sizeof *builder.worlds),
                       .places = importer_allocate(importer, count, sizeof *builder.places)};
    bool done = find_worlds(&builder);
    for (uint32_t i = 0; done && i < count; i++) {
        add_node(&builder, i);
        done = !importer->nodes[i].part_count || add_parts(&builder, i);
    }
    free(builder.materials.entries);
    free(builder.made_index.entries);
    if (!done) return false;
    const Scene *scene = importer->scene;
    for (uint32_t index = 0; index < scene->skin_count; index++) {
        const SceneSkin *skin = &scene->skins[index];
        for (uint32_t i = 0; i < skin->joint_count; i++)
            skin->joints[i] = builder.places[skin->joints[i]];
    }
    if (!scene->primitive_count)
        return IMPORT_FAIL(importer, "it has no triangles, lines or points");
    if (!shows_a_part(importer)) IMPORT_WARN(importer, "the file hides all of its meshes");
    return true;
}
