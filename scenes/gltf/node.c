/* The node hierarchy. A skeleton can be thousands of nodes deep, so nothing here recurses. */
#include <inttypes.h>
#include <math.h>

#include "scenes/gltf/reader.h"

static bool link_children(GltfReader *reader, uint32_t parent) {
    GltfElement element;
    uint32_t count;
    if (!gltf_item(&reader->root, "nodes", parent, &element) ||
        !gltf_length(&element, "children", &count)) {
        return false;
    }
    const json_t *children = gltf_member(&element, "children");
    int32_t *previous_link = &reader->nodes[parent].first_child;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index;
        if (!gltf_index(&element, "children", json_array_get(children, i), "nodes", &index)) {
            return false;
        }
        GltfNode *child = &reader->nodes[index];
        if (child->parent != SCENE_NONE) {
            return GLTF_FAIL(&element,
                             "nodes[%" PRIu32 "] is already a child of nodes[%" PRId32 "]", index,
                             child->parent);
        }
        child->parent = (int32_t)parent;
        *previous_link = (int32_t)index;
        previous_link = &child->next_sibling;
    }
    return true;
}

/* Each walk toward the root stops where an earlier one has been, so the whole check is linear. */
static bool check_no_cycles(GltfReader *reader, uint32_t count) {
    GltfNode *links = reader->nodes;
    for (uint32_t start = 0; start < count; start++) {
        int32_t node = (int32_t)start;
        for (; node != SCENE_NONE && !links[node].first_walk; node = links[node].parent) {
            links[node].first_walk = start + 1;
        }
        if (node != SCENE_NONE && links[node].first_walk == start + 1) {
            return GLTF_FAIL(&reader->root, "nodes[%" PRId32 "]: is its own ancestor", node);
        }
    }
    return true;
}

static bool link_nodes(GltfReader *reader, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        reader->nodes[i] = (GltfNode){SCENE_NONE, SCENE_NONE, SCENE_NONE, .place = SCENE_NONE,
                                      .animated = SCENE_NONE};
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!link_children(reader, i)) return false;
    }
    return check_no_cycles(reader, count);
}

static bool read_matrix(const GltfElement *element, tw_dmat4 *local) {
    double columns[16] = {0};
    if (!gltf_numbers(element, "matrix", 16, columns)) return false;
    *local = tw_dmat4_identity();
    for (int column = 0; column < 4; column++) {
        for (int row = 0; row < 3; row++) local->m[row][column] = columns[column * 4 + row];
        if (fabs(columns[column * 4 + 3] - local->m[3][column]) > 1e-4) {
            return GLTF_FAIL(element, "matrix must be affine and listed column by column");
        }
    }
    return true;
}

bool gltf_read_transform(const GltfElement *node, PlaybackTransform *transform) {
    *transform = PLAYBACK_IDENTITY;
    double *rotation = transform->parts[PLAYBACK_ROTATION];
    if (!gltf_numbers(node, "translation", 3, transform->parts[PLAYBACK_TRANSLATION]) ||
        !gltf_numbers(node, "rotation", 4, rotation) ||
        !gltf_numbers(node, "scale", 3, transform->parts[PLAYBACK_SCALE])) {
        return false;
    }
    return rotation[0] != 0 || rotation[1] != 0 || rotation[2] != 0 || rotation[3] != 0 ||
           GLTF_FAIL(node, "rotation must be a unit quaternion");
}

static bool read_local(const GltfElement *element, tw_dmat4 *local) {
    if (gltf_member(element, "matrix")) return read_matrix(element, local);
    PlaybackTransform transform;
    if (!gltf_read_transform(element, &transform)) return false;
    *local = playback_matrix(&transform);
    return true;
}

static bool read_visibility(const GltfElement *element, SceneNode *node) {
    GltfElement extension;
    bool visible = true;
    const bool done = gltf_extension(element, "KHR_node_visibility", &extension) &&
                      gltf_boolean(&extension, "visible", &visible);
    node->hidden = !visible;
    return done;
}

static bool add_node(GltfReader *reader, int32_t index, bool drawn) {
    GltfNode *links = &reader->nodes[index];
    GltfElement element;
    if (!gltf_item(&reader->root, "nodes", (uint32_t)index, &element)) return false;
    links->place = (int32_t)reader->scene->node_count;
    int32_t parent =
        links->parent == SCENE_NONE ? reader->root_parent : reader->nodes[links->parent].place;
    SceneNode *node = scene_add_node(reader->scene, gltf_label(&element, element.name), parent);
    if (!node) return TW_OUT_OF_MEMORY(reader->error);
    node->number = index;
    return read_local(&element, &node->local) && read_visibility(&element, node) &&
           (!drawn || (gltf_read_light(&element) && gltf_place_mesh(&element)));
}

static int32_t next_in_pre_order(const GltfNode *links, int32_t node) {
    if (links[node].first_child != SCENE_NONE) return links[node].first_child;
    while (node != SCENE_NONE && links[node].next_sibling == SCENE_NONE) node = links[node].parent;
    return node == SCENE_NONE ? SCENE_NONE : links[node].next_sibling;
}

static bool add_tree(GltfReader *reader, uint32_t root, bool drawn) {
    for (int32_t node = (int32_t)root; node != SCENE_NONE;
         node = next_in_pre_order(reader->nodes, node)) {
        if (!add_node(reader, node, drawn)) return false;
    }
    return true;
}

static bool add_scene(GltfReader *reader, const GltfElement *scene) {
    uint32_t count;
    if (!gltf_length(scene, "nodes", &count)) return false;
    const json_t *roots = gltf_member(scene, "nodes");
    for (uint32_t i = 0; i < count; i++) {
        uint32_t root;
        if (!gltf_index(scene, "nodes", json_array_get(roots, i), "nodes", &root)) return false;
        const GltfNode *links = &reader->nodes[root];
        if (links->parent != SCENE_NONE) {
            return GLTF_FAIL(scene,
                             "nodes[%" PRIu32 "] is not a root but a child of nodes[%" PRId32 "]",
                             root, links->parent);
        }
        if (links->place != SCENE_NONE) {
            return GLTF_FAIL(scene, "lists nodes[%" PRIu32 "] twice", root);
        }
        if (!add_tree(reader, root, true)) return false;
    }
    return true;
}

static bool add_chosen_scene(GltfReader *reader, uint32_t node_count) {
    const GltfElement *root = &reader->root;
    GltfElement scene;
    uint32_t scene_count, index = 0;
    if (!gltf_length(root, "scenes", &scene_count) ||
        !gltf_follow(root, "scene", "scenes", &scene)) {
        return false;
    }
    if (scene.json) index = scene.index;
    if (reader->options->has_scene_index) {
        index = reader->options->scene_index;
        if (index >= scene_count) {
            return GLTF_FAIL(
                root, "--scene-index %" PRIu32 ": the file has %" PRIu32 " scene%s, counted from 0",
                index, scene_count, scene_count == 1 ? "" : "s");
        }
    }
    if (scene_count > 0)
        return gltf_item(root, "scenes", index, &scene) && add_scene(reader, &scene);
    for (uint32_t i = 0; i < node_count; i++) {
        if (reader->nodes[i].parent == SCENE_NONE && !add_tree(reader, i, true)) return false;
    }
    return true;
}

bool gltf_place_node(GltfReader *reader, uint32_t index, uint32_t *place) {
    const GltfNode *nodes = reader->nodes;
    if (nodes[index].place == SCENE_NONE) {
        uint32_t root = index;
        while (nodes[root].parent != SCENE_NONE) root = (uint32_t)nodes[root].parent;
        if (!add_tree(reader, root, false)) return false;
    }
    *place = (uint32_t)nodes[index].place;
    return true;
}

/* CESIUM_RTC moves the whole scene to a place on the Earth. It states that place in axes whose Z
   points north, which a model's Y is turned to. */
static bool add_center(GltfReader *reader) {
    GltfElement extension;
    double center[3] = {0};
    reader->root_parent = SCENE_NONE;
    if (!gltf_extension(&reader->root, "CESIUM_RTC", &extension) ||
        !gltf_numbers(&extension, "center", 3, center))
        return false;
    if (!extension.json) return true;
    reader->root_parent = (int32_t)reader->scene->node_count;
    SceneNode *node = scene_add_node(reader->scene, "CESIUM_RTC", SCENE_NONE);
    if (!node) return TW_OUT_OF_MEMORY(reader->error);
    node->number = SCENE_NONE;
    node->local = tw_dmat4_translation((tw_dvec3){center[0], center[2], -center[1]});
    return true;
}

bool gltf_read_nodes(GltfReader *reader) {
    uint32_t count;
    if (!gltf_length(&reader->root, "nodes", &count)) return false;
    if (!gltf_check_allowance(&reader->root, RESOURCE_NODES, count, reader->input_bytes))
        return false;
    reader->nodes = gltf_allocate(&reader->root, count + 1, sizeof *reader->nodes);
    return reader->nodes && link_nodes(reader, count) && add_center(reader) &&
           add_chosen_scene(reader, count);
}
