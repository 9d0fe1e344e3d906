#include <float.h>
#include <math.h>

#include "scenes/gltf/reader.h"

/* The objects that hold a material's properties. Any but the first may be absent. */
typedef struct MaterialSource {
    const GltfElement *element;
    GltfElement workflow; /* specular-glossiness if it is there, or else metallic-roughness */
    GltfElement transmission;
} MaterialSource;

static bool read_alpha(const GltfElement *element, SceneMaterial *material) {
    static const char *const names[] = {
        [SCENE_OPAQUE] = "OPAQUE", [SCENE_MASK] = "MASK", [SCENE_BLEND] = "BLEND", NULL};
    uint32_t mode = SCENE_OPAQUE;
    if (!gltf_keyword(element, "alphaMode", names, &mode)) return false;
    material->alpha_mode = (SceneAlphaMode)mode;
    return gltf_factors(element, "alphaCutoff", 1, 0, FLT_MAX, &material->alpha_cutoff);
}

static bool read_maps(const MaterialSource *source, SceneMaterial *material) {
    const GltfElement *element = source->element, *workflow = &source->workflow;
    bool glossy = material->specular_glossiness;
    GltfElement infos[SCENE_MAP_COUNT] = {0};
    GltfElement *normal = &infos[SCENE_MAP_NORMAL], *occlusion = &infos[SCENE_MAP_OCCLUSION];
    if (!gltf_object(workflow, glossy ? "diffuseTexture" : "baseColorTexture",
                     &infos[SCENE_MAP_BASE_COLOR]) ||
        !gltf_object(workflow, glossy ? "specularGlossinessTexture" : "metallicRoughnessTexture",
                     &infos[SCENE_MAP_METALLIC_ROUGHNESS]) ||
        !gltf_object(element, "normalTexture", normal) ||
        !gltf_object(element, "occlusionTexture", occlusion) ||
        !gltf_object(element, "emissiveTexture", &infos[SCENE_MAP_EMISSIVE]) ||
        !gltf_object(&source->transmission, "transmissionTexture",
                     &infos[SCENE_MAP_TRANSMISSION]) ||
        !gltf_factors(normal, "scale", 1, -FLT_MAX, FLT_MAX, &material->normal_scale) ||
        !gltf_factors(occlusion, "strength", 1, 0, 1, &material->occlusion_strength)) {
        return false;
    }
    for (int kind = 0; kind < SCENE_MAP_COUNT; kind++) {
        if (!infos[kind].json || (material->unlit && kind != SCENE_MAP_BASE_COLOR)) continue;
        if (!gltf_read_map(&infos[kind], &material->maps[kind])) return false;
        if (material->maps[kind].image == SCENE_NONE)
            scene_material_lose_map(material, (SceneMapKind)kind);
    }
    return true;
}

static bool read_workflow(MaterialSource *source, SceneMaterial *material) {
    GltfElement *workflow = &source->workflow;
    if (!gltf_extension(source->element, "KHR_materials_pbrSpecularGlossiness", workflow))
        return false;
    material->specular_glossiness = workflow->json && !material->unlit;
    if (material->specular_glossiness) {
        for (int i = 0; i < 3; i++) material->specular[i] = 1;
        return gltf_factors(workflow, "diffuseFactor", 4, 0, 1, material->base_color) &&
               gltf_factors(workflow, "specularFactor", 3, 0, 1, material->specular) &&
               gltf_factors(workflow, "glossinessFactor", 1, 0, 1, &material->roughness);
    }
    return gltf_object(source->element, "pbrMetallicRoughness", workflow) &&
           gltf_factors(workflow, "baseColorFactor", 4, 0, 1, material->base_color) &&
           gltf_factors(workflow, "metallicFactor", 1, 0, 1, &material->metallic) &&
           gltf_factors(workflow, "roughnessFactor", 1, 0, 1, &material->roughness) &&
           (material->unlit ||
            (gltf_extension(source->element, "KHR_materials_transmission", &source->transmission) &&
             gltf_factors(&source->transmission, "transmissionFactor", 1, 0, 1,
                          &material->transmission)));
}

static bool read_emission(const GltfElement *element, float emissive[3]) {
    GltfElement extension;
    float strength = 1;
    if (!gltf_factors(element, "emissiveFactor", 3, 0, FLT_MAX, emissive) ||
        !gltf_extension(element, "KHR_materials_emissive_strength", &extension) ||
        !gltf_factors(&extension, "emissiveStrength", 1, 0, FLT_MAX, &strength)) {
        return false;
    }
    for (int i = 0; i < 3; i++) emissive[i] = fminf(emissive[i] * strength, FLT_MAX);
    return true;
}

bool gltf_read_material_properties(const GltfElement *element, SceneMaterial *material) {
    MaterialSource source = {.element = element};
    GltfElement unlit;
    if (!gltf_extension(element, "KHR_materials_unlit", &unlit)) return false;
    material->unlit = unlit.json != NULL;
    return read_workflow(&source, material) && read_emission(element, material->emissive) &&
           gltf_boolean(element, "doubleSided", &material->double_sided) &&
           read_alpha(element, material) && read_maps(&source, material);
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
        if (!gltf_read_material_properties(&element, material)) return false;
        gltf_warn_of_material_extensions(&element, material->unlit);
    }
    *index = (uint32_t)place->index;
    return true;
}
