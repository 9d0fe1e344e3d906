/* The file's cameras, and the one that the user chose. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "scenes/gltf/reader.h"

bool gltf_read_lens(const GltfElement *element, SceneCamera *camera) {
    static const char *const types[] = {"perspective", "orthographic", NULL};
    uint32_t orthographic = 0;
    GltfElement lens;
    if (!gltf_require(element, "type") || !gltf_keyword(element, "type", types, &orthographic) ||
        !gltf_require(element, types[orthographic]) ||
        !gltf_object(element, types[orthographic], &lens)) {
        return false;
    }
    const char *key = orthographic ? "ymag" : "yfov";
    double size = 0;
    if (!gltf_require(&lens, key) || !gltf_numbers(&lens, key, 1, &size) ||
        !gltf_numbers(&lens, "znear", 1, &camera->near) ||
        !gltf_numbers(&lens, "zfar", 1, &camera->far)) {
        return false;
    }
    if (camera->near < 0 || (gltf_member(&lens, "zfar") && camera->far <= camera->near)) {
        return GLTF_FAIL(&lens, "znear must be 0 or more, and less than zfar");
    }
    if (orthographic) {
        camera->half_height = fabs(size);
        return size != 0 || GLTF_FAIL(&lens, "ymag must not be 0");
    }
    camera->fov_degrees = gltf_degrees(size);
    return (size > 0 && size < TW_PI) || GLTF_FAIL(&lens, "yfov must be between 0 and pi");
}

/* The first node with a camera that has this name, if there is one, or else this camera. Those in
   the drawn scene come first. */
static int32_t find_holder(const GltfReader *reader, const char *name, uint32_t camera) {
    const json_t *nodes = gltf_member(&reader->root, "nodes");
    int32_t found = SCENE_NONE;
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        const json_t *node = json_array_get(nodes, i), *held = json_object_get(node, "camera");
        const char *label = json_string_value(json_object_get(node, "name"));
        if (!json_is_number(held)) continue;
        if (name ? !label || strcmp(label, name) != 0 : json_number_value(held) != camera) continue;
        if (reader->nodes[i].place != SCENE_NONE) return (int32_t)i;
        if (found == SCENE_NONE) found = (int32_t)i;
    }
    return found;
}

/* A camera that is not chosen is not checked, so this passes over what is wrong with it. Of the
   nodes that share a camera, --camera can reach the later ones only by their names. */
static bool list_holder(GltfReader *reader, const json_t *node, bool *listed) {
    const json_t *cameras = gltf_member(&reader->root, "cameras"),
                 *held = json_object_get(node, "camera");
    const double number = json_number_value(held);
    if (!json_is_number(held) || number < 0 || number >= (double)json_array_size(cameras) ||
        number != floor(number))
        return true;
    const uint32_t index = (uint32_t)number;
    const char *name = gltf_label(&(GltfElement){.json = (json_t *)node}, NULL);
    if (!name && listed[index]) return true;
    if (!name) name = gltf_label(&(GltfElement){.json = json_array_get(cameras, index)}, "");
    listed[index] = true;
    return scene_add_choice(reader->scene, SCENE_CAMERAS, name, index) ||
           TW_OUT_OF_MEMORY(reader->error);
}

static bool list_cameras(GltfReader *reader) {
    const json_t *nodes = gltf_member(&reader->root, "nodes");
    const size_t count = json_array_size(gltf_member(&reader->root, "cameras"));
    if (!count) return true;
    bool *listed = gltf_allocate(&reader->root, count, sizeof *listed), done = listed != NULL;
    for (int outside = 0; outside < 2; outside++) {
        for (size_t i = 0; done && i < json_array_size(nodes); i++) {
            if ((reader->nodes[i].place == SCENE_NONE) == outside)
                done = list_holder(reader, json_array_get(nodes, i), listed);
        }
    }
    free(listed);
    return done;
}

bool gltf_read_camera(GltfReader *reader) {
    const char *choice = reader->options->camera;
    if (!list_cameras(reader)) return false;
    if (!choice) return true;
    const GltfElement *root = &reader->root;
    /* Editors show the name of the node, which is often not that of its camera. */
    int32_t holder = find_holder(reader, choice, 0);
    if (holder == SCENE_NONE) {
        uint32_t index;
        if (!gltf_choose(root, "cameras", "--camera", choice, &index)) return false;
        holder = find_holder(reader, NULL, index);
        if (holder == SCENE_NONE) return GLTF_FAIL(root, "cameras[%u]: no node holds it", index);
    }
    SceneCamera *camera = &reader->scene->camera;
    GltfElement node, element;
    camera->present = true;
    if (!gltf_item(root, "nodes", (uint32_t)holder, &node) ||
        !gltf_follow(&node, "camera", "cameras", &element))
        return false;
    reader->camera = element.json;
    return gltf_read_lens(&element, camera) && gltf_place_node(reader, node.index, &camera->node);
}
