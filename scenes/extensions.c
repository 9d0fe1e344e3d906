#include <float.h>
#include <math.h>

#include "scenes/scene.h"

SceneExtensions scene_default_extensions(void) {
    return (SceneExtensions){.ior = 1.5F,
                             .specular = 1,
                             .specular_color = {1, 1, 1},
                             .clearcoat_normal_scale = 1,
                             .attenuation_distance = FLT_MAX,
                             .attenuation_color = {1, 1, 1},
                             .film_ior = 1.3F,
                             .film_thickness = {100, 400}};
}

float scene_extensions_f0(const SceneExtensions *extensions) {
    const float contrast = (extensions->ior - 1) / (extensions->ior + 1);
    return contrast * contrast;
}

/* Exporters write a default that has been through a conversion or two. */
static bool differs(float value, float neutral) {
    return fabsf(value - neutral) > 1e-6F;
}

static bool changes_specular(const SceneMaterial *material) {
    const SceneExtensions *own = &material->extensions;
    bool changes = differs(own->ior, 1.5F) || differs(own->specular, 1) ||
                   material->maps[SCENE_MAP_SPECULAR].image != SCENE_NONE ||
                   material->maps[SCENE_MAP_SPECULAR_COLOR].image != SCENE_NONE;
    for (int k = 0; k < 3; k++) changes |= differs(own->specular_color[k], 1);
    return changes;
}

uint32_t scene_material_extensions(const SceneMaterial *material) {
    const SceneExtensions *own = &material->extensions;
    uint32_t used = material->motion.any ? own->stated : 0;
    if (changes_specular(material)) used |= SCENE_SPECULAR;
    if (own->clearcoat > 0) used |= SCENE_CLEARCOAT;
    if (own->sheen_color[0] + own->sheen_color[1] + own->sheen_color[2] > 0) used |= SCENE_SHEEN;
    if (own->thickness > 0) used |= SCENE_VOLUME;
    if (own->iridescence > 0) used |= SCENE_IRIDESCENCE;
    if (own->anisotropy > 0) used |= SCENE_ANISOTROPY;
    return scene_material_may_transmit(material) ? used : used & ~(uint32_t)SCENE_VOLUME;
}

uint32_t scene_map_extension(SceneMapKind kind) {
    static const uint8_t owners[SCENE_MAP_COUNT] = {
        [SCENE_MAP_SPECULAR] = SCENE_SPECULAR,
        [SCENE_MAP_SPECULAR_COLOR] = SCENE_SPECULAR,
        [SCENE_MAP_CLEARCOAT] = SCENE_CLEARCOAT,
        [SCENE_MAP_CLEARCOAT_ROUGHNESS] = SCENE_CLEARCOAT,
        [SCENE_MAP_CLEARCOAT_NORMAL] = SCENE_CLEARCOAT,
        [SCENE_MAP_SHEEN_COLOR] = SCENE_SHEEN,
        [SCENE_MAP_SHEEN_ROUGHNESS] = SCENE_SHEEN,
        [SCENE_MAP_THICKNESS] = SCENE_VOLUME,
        [SCENE_MAP_IRIDESCENCE] = SCENE_IRIDESCENCE,
        [SCENE_MAP_FILM_THICKNESS] = SCENE_IRIDESCENCE,
        [SCENE_MAP_ANISOTROPY] = SCENE_ANISOTROPY,
    };
    return owners[kind];
}

int32_t scene_material_tangent_set(const SceneMaterial *material) {
    static const SceneMapKind kinds[] = {SCENE_MAP_NORMAL, SCENE_MAP_CLEARCOAT_NORMAL,
                                         SCENE_MAP_ANISOTROPY};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        const SceneMap *map = &material->maps[kinds[i]];
        if (map->image != SCENE_NONE) return (int32_t)map->uv_set;
    }
    return material->extensions.stated & SCENE_ANISOTROPY ? 0 : SCENE_NONE;
}
