#include <float.h>
#include <math.h>

#include "scenes/gltf/reader.h"

/* The objects that hold a material's properties. Any but the first may be absent. */
typedef struct MaterialSource {
    const GltfElement *element;
    GltfElement workflow; /* specular-glossiness if it is there, or else metallic-roughness */
    GltfElement transmission, specular, clearcoat, sheen, volume, iridescence, anisotropy;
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
    const bool glossy = material->specular_glossiness;
    const struct {
        const GltfElement *holder;
        const char *key;
    } places[SCENE_MAP_COUNT] = {
        [SCENE_MAP_BASE_COLOR] = {&source->workflow,
                                  glossy ? "diffuseTexture" : "baseColorTexture"},
        [SCENE_MAP_METALLIC_ROUGHNESS] = {&source->workflow, glossy ? "specularGlossinessTexture"
                                                                    : "metallicRoughnessTexture"},
        [SCENE_MAP_NORMAL] = {source->element, "normalTexture"},
        [SCENE_MAP_OCCLUSION] = {source->element, "occlusionTexture"},
        [SCENE_MAP_EMISSIVE] = {source->element, "emissiveTexture"},
        [SCENE_MAP_TRANSMISSION] = {&source->transmission, "transmissionTexture"},
        [SCENE_MAP_SPECULAR] = {&source->specular, "specularTexture"},
        [SCENE_MAP_SPECULAR_COLOR] = {&source->specular, "specularColorTexture"},
        [SCENE_MAP_CLEARCOAT] = {&source->clearcoat, "clearcoatTexture"},
        [SCENE_MAP_CLEARCOAT_ROUGHNESS] = {&source->clearcoat, "clearcoatRoughnessTexture"},
        [SCENE_MAP_CLEARCOAT_NORMAL] = {&source->clearcoat, "clearcoatNormalTexture"},
        [SCENE_MAP_SHEEN_COLOR] = {&source->sheen, "sheenColorTexture"},
        [SCENE_MAP_SHEEN_ROUGHNESS] = {&source->sheen, "sheenRoughnessTexture"},
        [SCENE_MAP_THICKNESS] = {&source->volume, "thicknessTexture"},
        [SCENE_MAP_IRIDESCENCE] = {&source->iridescence, "iridescenceTexture"},
        [SCENE_MAP_FILM_THICKNESS] = {&source->iridescence, "iridescenceThicknessTexture"},
        [SCENE_MAP_ANISOTROPY] = {&source->anisotropy, "anisotropyTexture"},
    };
    GltfElement infos[SCENE_MAP_COUNT];
    for (int kind = 0; kind < SCENE_MAP_COUNT; kind++) {
        if (!gltf_object(places[kind].holder, places[kind].key, &infos[kind])) return false;
    }
    if (!gltf_factors(&infos[SCENE_MAP_NORMAL], "scale", 1, -FLT_MAX, FLT_MAX,
                      &material->normal_scale) ||
        !gltf_factors(&infos[SCENE_MAP_CLEARCOAT_NORMAL], "scale", 1, -FLT_MAX, FLT_MAX,
                      &material->extensions.clearcoat_normal_scale) ||
        !gltf_factors(&infos[SCENE_MAP_OCCLUSION], "strength", 1, 0, 1,
                      &material->occlusion_strength)) {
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

static bool find_extension(const MaterialSource *source, const char *name, SceneExtension bit,
                           GltfElement *object, SceneExtensions *own) {
    if (!gltf_extension(source->element, name, object)) return false;
    if (object->json) own->stated |= bit;
    return true;
}

/* Where glTF sets no upper limit, this one is far beyond any real material and keeps the shaders'
   products finite. */
static const double MOST = 1e6;

static bool read_extensions(MaterialSource *source, SceneExtensions *own) {
    GltfElement ior, *specular = &source->specular, *clearcoat = &source->clearcoat,
                     *sheen = &source->sheen, *volume = &source->volume,
                     *film = &source->iridescence, *anisotropy = &source->anisotropy;
    const bool done =
        find_extension(source, "KHR_materials_ior", SCENE_SPECULAR, &ior, own) &&
        gltf_factors(&ior, "ior", 1, 0, MOST, &own->ior) &&
        find_extension(source, "KHR_materials_specular", SCENE_SPECULAR, specular, own) &&
        gltf_factors(specular, "specularFactor", 1, 0, 1, &own->specular) &&
        gltf_factors(specular, "specularColorFactor", 3, 0, MOST, own->specular_color) &&
        find_extension(source, "KHR_materials_clearcoat", SCENE_CLEARCOAT, clearcoat, own) &&
        gltf_factors(clearcoat, "clearcoatFactor", 1, 0, 1, &own->clearcoat) &&
        gltf_factors(clearcoat, "clearcoatRoughnessFactor", 1, 0, 1, &own->clearcoat_roughness) &&
        find_extension(source, "KHR_materials_sheen", SCENE_SHEEN, sheen, own) &&
        gltf_factors(sheen, "sheenColorFactor", 3, 0, 1, own->sheen_color) &&
        gltf_factors(sheen, "sheenRoughnessFactor", 1, 0, 1, &own->sheen_roughness) &&
        find_extension(source, "KHR_materials_volume", SCENE_VOLUME, volume, own) &&
        gltf_factors(volume, "thicknessFactor", 1, 0, FLT_MAX, &own->thickness) &&
        gltf_factors(volume, "attenuationDistance", 1, 0, FLT_MAX, &own->attenuation_distance) &&
        gltf_factors(volume, "attenuationColor", 3, 0, 1, own->attenuation_color) &&
        find_extension(source, "KHR_materials_iridescence", SCENE_IRIDESCENCE, film, own) &&
        gltf_factors(film, "iridescenceFactor", 1, 0, 1, &own->iridescence) &&
        gltf_factors(film, "iridescenceIor", 1, 1, MOST, &own->film_ior) &&
        gltf_factors(film, "iridescenceThicknessMinimum", 1, 0, MOST, &own->film_thickness[0]) &&
        gltf_factors(film, "iridescenceThicknessMaximum", 1, 0, MOST, &own->film_thickness[1]) &&
        find_extension(source, "KHR_materials_anisotropy", SCENE_ANISOTROPY, anisotropy, own) &&
        gltf_factors(anisotropy, "anisotropyStrength", 1, 0, 1, &own->anisotropy) &&
        gltf_factors(anisotropy, "anisotropyRotation", 1, -MOST, MOST, &own->anisotropy_rotation);
    if (own->ior > 0 && own->ior < 1) own->ior = 1;
    /* glTF forbids a distance of 0, which exporters write where they mean no attenuation. */
    if (own->attenuation_distance == 0) own->attenuation_distance = FLT_MAX;
    return done;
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
                          &material->transmission) &&
             read_extensions(source, &material->extensions)));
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
