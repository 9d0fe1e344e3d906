/* What an animation's channel moves, whether it names a node and a path or has a JSON pointer. */
#include <string.h>

#include "scenes/gltf/animation.h"

static const char *const path_names[] = {
    [PLAYBACK_TRANSLATION] = "translation",
    [PLAYBACK_ROTATION] = "rotation",
    [PLAYBACK_SCALE] = "scale",
    [PLAYBACK_WEIGHTS] = "weights",
    [PLAYBACK_VISIBILITY] = "extensions/KHR_node_visibility/visible",
};

/* False if a node has no such path. */
static bool choose_path(GltfTarget *target, const char *name) {
    for (PlaybackPath path = 0; path <= PLAYBACK_VISIBILITY; path++) {
        if (strcmp(name, path_names[path]) != 0) continue;
        target->path = path;
        GltfNode *node = &target->channel.reader->nodes[target->element.index];
        if (node->place != SCENE_NONE &&
            (path != PLAYBACK_WEIGHTS || target->first_weight < node->weight_count))
            target->node = node;
        return true;
    }
    return false;
}

static bool follow_pointer(GltfTarget *target) {
    GltfReader *reader = target->channel.reader;
    uint32_t index;
    const char *path = gltf_pointer_into(target->pointer, "/nodes/", &index);
    if (!path || !*path) {
        if (gltf_find_property(reader, target->pointer, &target->property))
            target->path = PLAYBACK_PROPERTY;
        return true;
    }
    if (!gltf_item(&reader->root, "nodes", index, &target->element)) return false;
    const char *after_weight = gltf_pointer_into(path, "/weights/", &target->first_weight);
    target->one_weight = after_weight && !*after_weight;
    if (!target->element.json)
        gltf_skip_pointer(reader, target->pointer, "the file has no such property");
    else if (!choose_path(target, target->one_weight ? "weights" : path + 1))
        gltf_skip_pointer(reader, target->pointer, "it is not supported");
    return true;
}

bool gltf_read_target(const GltfElement *animation, uint32_t index, GltfTarget *target) {
    GltfElement object, extension;
    const char *name = "";
    *target = (GltfTarget){0};
    if (!gltf_item(animation, "channels", index, &target->channel) ||
        !gltf_require(&target->channel, "target") ||
        !gltf_object(&target->channel, "target", &object) || !gltf_require(&object, "path") ||
        !gltf_string(&object, "path", &name) ||
        !gltf_follow(&object, "node", "nodes", &target->element) ||
        !gltf_extension(&object, "KHR_animation_pointer", &extension)) {
        return false;
    }
    if (extension.json && strcmp(name, "pointer") == 0) {
        return gltf_require(&extension, "pointer") &&
               gltf_string(&extension, "pointer", &target->pointer) && follow_pointer(target);
    }
    /* Other extensions add other paths, and targets that are not nodes. */
    if (target->element.json) choose_path(target, name);
    return true;
}
