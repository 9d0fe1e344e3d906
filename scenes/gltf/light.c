/* KHR_lights_punctual. */
#include <float.h>
#include <inttypes.h>
#include <math.h>

#include "scenes/gltf/reader.h"

static bool read_cone(const GltfElement *element, SceneLight *light) {
    GltfElement spot;
    double inner = 0, outer = TW_PI / 4;
    if (!gltf_object(element, "spot", &spot) || !gltf_numbers(&spot, "innerConeAngle", 1, &inner) ||
        !gltf_numbers(&spot, "outerConeAngle", 1, &outer)) {
        return false;
    }
    outer = fmin(fmax(gltf_degrees(outer), 0), 90);
    light->cos_outer = (float)tw_cos_degrees(outer);
    light->cos_inner = (float)tw_cos_degrees(fmin(fmax(gltf_degrees(inner), 0), outer));
    return true;
}

bool gltf_read_light_properties(const GltfElement *element, SceneLight *light) {
    static const char *const kinds[] = {
        [SCENE_DIRECTIONAL] = "directional", [SCENE_POINT] = "point", [SCENE_SPOT] = "spot", NULL};
    uint32_t kind = 0;
    float color[3] = {1, 1, 1}, intensity = 1;
    if (!gltf_require(element, "type") || !gltf_keyword(element, "type", kinds, &kind) ||
        !gltf_factors(element, "color", 3, 0, 1, color) ||
        !gltf_factors(element, "intensity", 1, 0, FLT_MAX, &intensity) ||
        !gltf_factors(element, "range", 1, 0, FLT_MAX, &light->range)) {
        return false;
    }
    light->kind = (SceneLightKind)kind;
    for (int i = 0; i < 3; i++) light->color[i] = color[i] * intensity;
    return kind != SCENE_SPOT || read_cone(element, light);
}

bool gltf_read_light(const GltfElement *node) {
    GltfReader *reader = node->reader;
    GltfElement use, list, element;
    uint64_t index = 0;
    uint32_t count;
    if (!gltf_extension(node, "KHR_lights_punctual", &use)) return false;
    if (!use.json) return true;
    if (!gltf_require(&use, "light") || !gltf_unsigned(&use, "light", &index) ||
        !gltf_extension(&reader->root, "KHR_lights_punctual", &list) ||
        !gltf_length(&list, "lights", &count)) {
        return false;
    }
    if (index >= count) return GLTF_FAIL(&use, "light %" PRIu64 " does not exist", index);
    SceneLight *light = scene_add_light(reader->scene);
    if (!light) return TW_OUT_OF_MEMORY(reader->error);
    light->number = (uint32_t)index;
    light->node = (uint32_t)reader->nodes[node->index].place;
    return gltf_item(&list, "lights", (uint32_t)index, &element) &&
           gltf_read_light_properties(&element, light);
}
