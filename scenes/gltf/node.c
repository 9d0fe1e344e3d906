/* The node hierarchy. A skeleton can be thousands of nodes deep, so nothing here recurses. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "scenes/gltf/reader.h"

/* Links are indices into the document's nodes, or SCENE_NONE. */
typedef struct NodeLinks {
    int32_t parent, first_child, next_sibling;
    int32_t place;       /* in the scene, or SCENE_NONE */
    uint32_t first_walk; /* 1 + the node whose walk to the root came here first, or 0 */
} NodeLinks;

typedef struct Hierarchy {
    GltfReader *reader;
    NodeLinks *links;
    uint32_t count;
    uint64_t drawn_primitives, drawn_triangles;
} Hierarchy;

static bool link_children(Hierarchy *hierarchy, uint32_t parent) {
    GltfElement element;
    uint32_t count;
    if (!gltf_item(&hierarchy->reader->root, "nodes", parent, &element) ||
        !gltf_length(&element, "children", &count)) {
        return false;
    }
    const json_t *children = gltf_member(&element, "children");
    int32_t *previous_link = &hierarchy->links[parent].first_child;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index;
        if (!gltf_index(&element, "children", json_array_get(children, i), "nodes", &index)) {
            return false;
        }
        NodeLinks *child = &hierarchy->links[index];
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
static bool check_no_cycles(Hierarchy *hierarchy) {
    NodeLinks *links = hierarchy->links;
    for (uint32_t start = 0; start < hierarchy->count; start++) {
        int32_t node = (int32_t)start;
        for (; node != SCENE_NONE && !links[node].first_walk; node = links[node].parent) {
            links[node].first_walk = start + 1;
        }
        if (node != SCENE_NONE && links[node].first_walk == start + 1) {
            return GLTF_FAIL(&hierarchy->reader->root, "nodes[%" PRId32 "]: is its own ancestor",
                             node);
        }
    }
    return true;
}

static bool link_nodes(Hierarchy *hierarchy) {
    for (uint32_t i = 0; i < hierarchy->count; i++) {
        hierarchy->links[i] = (NodeLinks){SCENE_NONE, SCENE_NONE, SCENE_NONE, SCENE_NONE, 0};
    }
    for (uint32_t i = 0; i < hierarchy->count; i++) {
        if (!link_children(hierarchy, i)) return false;
    }
    return check_no_cycles(hierarchy);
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

static tw_dvec3 vector_from(const double *xyz) {
    return (tw_dvec3){xyz[0], xyz[1], xyz[2]};
}

static bool read_transform(const GltfElement *element, tw_dmat4 *local) {
    if (gltf_member(element, "matrix")) return read_matrix(element, local);
    double translation[3] = {0, 0, 0}, rotation[4] = {0, 0, 0, 1}, scale[3] = {1, 1, 1};
    if (!gltf_numbers(element, "translation", 3, translation) ||
        !gltf_numbers(element, "rotation", 4, rotation) ||
        !gltf_numbers(element, "scale", 3, scale)) {
        return false;
    }
    /* A quaternion written with few digits would otherwise scale and shear. */
    tw_dvec3 axis = vector_from(rotation);
    double length = sqrt(tw_dvec3_dot(axis, axis) + rotation[3] * rotation[3]);
    if (length == 0) return GLTF_FAIL(element, "rotation must be a unit quaternion");
    tw_dmat4 turn =
        tw_dmat4_from_quaternion(tw_dvec3_scale(axis, 1 / length), rotation[3] / length);
    *local = tw_dmat4_multiply(tw_dmat4_translation(vector_from(translation)),
                               tw_dmat4_multiply(turn, tw_dmat4_scaling(vector_from(scale))));
    return true;
}

static bool attach_mesh(Hierarchy *hierarchy, const GltfElement *element, SceneNode *node) {
    GltfReader *reader = hierarchy->reader;
    GltfElement mesh_element;
    if (!gltf_follow(element, "mesh", "meshes", &mesh_element)) return false;
    if (!mesh_element.json) return true;
    GltfMesh *mesh = &reader->meshes[mesh_element.index];
    if (!gltf_read_mesh(&mesh_element, mesh)) return false;
    node->first_primitive = mesh->first_primitive;
    node->primitive_count = mesh->primitive_count;
    if (gltf_member(element, "skin")) gltf_warn(reader, "ignoring skins, which are not supported");

    hierarchy->drawn_primitives += mesh->primitive_count;
    hierarchy->drawn_triangles += mesh->triangle_count;
    if (hierarchy->drawn_primitives > GLTF_MAX_DRAWN_PRIMITIVES) {
        return GLTF_REFUSE(element, "the scene passes the limit of %d drawn primitives",
                           GLTF_MAX_DRAWN_PRIMITIVES);
    }
    if (hierarchy->drawn_triangles > GLTF_MAX_DRAWN_TRIANGLES) {
        return GLTF_REFUSE(element, "the scene passes the limit of %d drawn triangles",
                           GLTF_MAX_DRAWN_TRIANGLES);
    }
    return true;
}

static bool add_node(Hierarchy *hierarchy, int32_t index) {
    GltfReader *reader = hierarchy->reader;
    NodeLinks *links = &hierarchy->links[index];
    GltfElement element;
    if (!gltf_item(&reader->root, "nodes", (uint32_t)index, &element)) return false;
    links->place = (int32_t)reader->scene->node_count;
    int32_t parent =
        links->parent == SCENE_NONE ? SCENE_NONE : hierarchy->links[links->parent].place;
    SceneNode *node = scene_add_node(reader->scene, gltf_label(&element, element.name), parent);
    if (!node) return TW_OUT_OF_MEMORY(reader->error);
    return read_transform(&element, &node->local) && attach_mesh(hierarchy, &element, node);
}

static int32_t next_in_pre_order(const NodeLinks *links, int32_t node) {
    if (links[node].first_child != SCENE_NONE) return links[node].first_child;
    while (node != SCENE_NONE && links[node].next_sibling == SCENE_NONE) node = links[node].parent;
    return node == SCENE_NONE ? SCENE_NONE : links[node].next_sibling;
}

static bool add_tree(Hierarchy *hierarchy, uint32_t root) {
    for (int32_t node = (int32_t)root; node != SCENE_NONE;
         node = next_in_pre_order(hierarchy->links, node)) {
        if (!add_node(hierarchy, node)) return false;
    }
    return true;
}

static bool add_scene(Hierarchy *hierarchy, const GltfElement *scene) {
    uint32_t count;
    if (!gltf_length(scene, "nodes", &count)) return false;
    const json_t *roots = gltf_member(scene, "nodes");
    for (uint32_t i = 0; i < count; i++) {
        uint32_t root;
        if (!gltf_index(scene, "nodes", json_array_get(roots, i), "nodes", &root)) return false;
        const NodeLinks *links = &hierarchy->links[root];
        if (links->parent != SCENE_NONE) {
            return GLTF_FAIL(scene,
                             "nodes[%" PRIu32 "] is not a root but a child of nodes[%" PRId32 "]",
                             root, links->parent);
        }
        if (links->place != SCENE_NONE) {
            return GLTF_FAIL(scene, "lists nodes[%" PRIu32 "] twice", root);
        }
        if (!add_tree(hierarchy, root)) return false;
    }
    return true;
}

static bool add_default_scene(Hierarchy *hierarchy) {
    const GltfElement *root = &hierarchy->reader->root;
    GltfElement scene;
    uint32_t scene_count;
    if (!gltf_length(root, "scenes", &scene_count) ||
        !gltf_follow(root, "scene", "scenes", &scene)) {
        return false;
    }
    if (scene_count > 0) {
        return (scene.json || gltf_item(root, "scenes", 0, &scene)) && add_scene(hierarchy, &scene);
    }
    for (uint32_t i = 0; i < hierarchy->count; i++) {
        if (hierarchy->links[i].parent == SCENE_NONE && !add_tree(hierarchy, i)) return false;
    }
    return true;
}

bool gltf_read_nodes(GltfReader *reader) {
    Hierarchy hierarchy = {.reader = reader};
    if (!gltf_length(&reader->root, "nodes", &hierarchy.count)) return false;
    if (hierarchy.count > GLTF_MAX_NODES) {
        return GLTF_REFUSE(&reader->root, "nodes: more than the limit of %d", GLTF_MAX_NODES);
    }
    hierarchy.links = gltf_allocate(&reader->root, hierarchy.count + 1, sizeof *hierarchy.links);
    bool done = hierarchy.links && link_nodes(&hierarchy) && add_default_scene(&hierarchy);
    free(hierarchy.links);
    return done;
}
