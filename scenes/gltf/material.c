#include <float.h>
#include <string.h>

#include "scenes/gltf/reader.h"

/* Exporters do write factors out of range, and the shaders' formulas rely on the range. */
static bool read_factors(const GltfElement *element, const char *key, size_t count, double low,
                         double high, float *factors) {
    double values[4];
    if (!gltf_member(element, key)) return true;
    if (!gltf_numbers(element, key, count, values)) return false;
    for (size_t i = 0; i < count; i++) {
        factors[i] = (float)(values[i] < low ? low : values[i] > high ? high : values[i]);
    }
    return true;
}

static bool read_alpha(const GltfElement *element, SceneMaterial *material) {
    static const char *const names[] = {
        [SCENE_OPAQUE] = "OPAQUE", [SCENE_MASK] = "MASK", [SCENE_BLEND] = "BLEND"};
    const char *name = names[SCENE_OPAQUE];
    if (!gltf_string(element, "alphaMode", &name)) return false;
    for (size_t mode = 0; mode < sizeof names / sizeof *names; mode++) {
        if (strcmp(name, names[mode]) != 0) continue;
        material->alpha_mode = (SceneAlphaMode)mode;
        return read_factors(element, "alphaCutoff", 1, 0, FLT_MAX, &material->alpha_cutoff);
    }
    return GLTF_FAIL(element, "alphaMode is %s, not OPAQUE, MASK or BLEND", gltf_quote(name).text);
}

static bool read_maps(const GltfElement *element, const GltfElement *pbr, SceneMaterial *material) {
    GltfElement infos[SCENE_MAP_COUNT] = {0};
    GltfElement *normal = &infos[SCENE_MAP_NORMAL], *occlusion = &infos[SCENE_MAP_OCCLUSION];
    if (!gltf_object(pbr, "baseColorTexture", &infos[SCENE_MAP_BASE_COLOR]) ||
        !gltf_object(pbr, "metallicRoughnessTexture", &infos[SCENE_MAP_METALLIC_ROUGHNESS]) ||
        !gltf_object(element, "normalTexture", normal) ||
        !gltf_object(element, "occlusionTexture", occlusion) ||
        !gltf_object(element, "emissiveTexture", &infos[SCENE_MAP_EMISSIVE]) ||
        !read_factors(normal, "scale", 1, -FLT_MAX, FLT_MAX, &material->normal_scale) ||
        !read_factors(occlusion, "strength", 1, 0, 1, &material->occlusion_strength)) {
        return false;
    }
    for (int kind = 0; kind < SCENE_MAP_COUNT; kind++) {
        if (!infos[kind].json || (material->unlit && kind != SCENE_MAP_BASE_COLOR)) continue;
        if (!gltf_read_map(&infos[kind], &material->maps[kind])) return false;
    }
    return true;
}

static bool read_properties(const GltfElement *element, SceneMaterial *material) {
    GltfElement pbr, extensions;
    if (!gltf_object(element, "pbrMetallicRoughness", &pbr) ||
        !gltf_object(element, "extensions", &extensions)) {
        return false;
    }
    material->unlit = gltf_member(&extensions, "KHR_materials_unlit") != NULL;
    return read_factors(&pbr, "baseColorFactor", 4, 0, 1, material->base_color) &&
           read_factors(&pbr, "metallicFactor", 1, 0, 1, &material->metallic) &&
           read_factors(&pbr, "roughnessFactor", 1, 0, 1, &material->roughness) &&
           read_factors(element, "emissiveFactor", 3, 0, FLT_MAX, material->emissive) &&
           gltf_boolean(element, "doubleSided", &material->double_sided) &&
           read_alpha(element, material) && read_maps(element, &pbr, material);
}

bool gltf_read_material(const GltfElement *primitive, uint32_t *index) {
    GltfReader *reader = primitive->reader;
    GltfElement element;
    if (!gltf_follow(primitive, "material", "materials", &element)) return false;
    size_t default_place = json_array_size(gltf_member(&reader->root, "materials"));
    GltfPlace *place = &reader->materials[element.json ? element.index : default_place];
    if (!place->read) {
        *place = (GltfPlace){true, (int32_t)reader->scene->material_count};
        const char *name = element.json ? gltf_label(&element, element.name) : "default";
        SceneMaterial *material = scene_add_material(reader->scene, name);
        if (!material) return TW_OUT_OF_MEMORY(reader->error);
        if (!read_properties(&element, material)) return false;
    }
    *index = (uint32_t)place->index;
    return true;
}
