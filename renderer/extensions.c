#include "renderer/extensions.h"

#include <float.h>
#include <math.h>

#include "shaders/sheen.h"

_Static_assert((int)EXTENSION_SPECULAR == (int)SCENE_SPECULAR &&
                   (int)EXTENSION_CLEARCOAT == (int)SCENE_CLEARCOAT &&
                   (int)EXTENSION_SHEEN == (int)SCENE_SHEEN &&
                   (int)EXTENSION_VOLUME == (int)SCENE_VOLUME &&
                   (int)EXTENSION_IRIDESCENCE == (int)SCENE_IRIDESCENCE &&
                   (int)EXTENSION_ANISOTROPY == (int)SCENE_ANISOTROPY,
               "the shaders number the extensions as scenes do");

uint32_t extensions_in_use(const SceneMaterial *material, const RenderOptions *options) {
    const bool shaded = options->shader == SHADER_PBR && !options->glsl_shader && !material->unlit;
    return shaded ? scene_material_extensions(material) : 0;
}

ShaderExtensions extensions_for_shader(const SceneExtensions *own, uint32_t used) {
    if (!used) return (ShaderExtensions){0};
    const double degrees = own->anisotropy_rotation * (180 / TW_PI);
    ShaderExtensions result = {
        .used = used,
        .specular = own->specular,
        .inverse_ior = own->ior > 0 ? 1 / own->ior : 0,
        /* Where light is not bent, roughness cannot scatter it. */
        .blur = own->ior > 0 ? tw_saturate(2 * own->ior - 2) : 1,
        .clearcoat = own->clearcoat,
        .clearcoat_roughness = own->clearcoat_roughness,
        .clearcoat_normal_scale = own->clearcoat_normal_scale,
        .sheen[3] = own->sheen_roughness,
        .thickness = own->thickness,
        .iridescence = own->iridescence,
        .film_ior = own->film_ior,
        .film_thickness = {own->film_thickness[0], own->film_thickness[1]},
        .anisotropy = own->anisotropy,
        .anisotropy_direction = {(float)tw_cos_degrees(degrees), (float)tw_sin_degrees(degrees)},
    };
    for (int k = 0; k < 3; k++) {
        result.f0[k] = scene_extensions_f0(own) * own->specular_color[k];
        result.sheen[k] = own->sheen_color[k];
        result.absorption[k] =
            fmaxf(tw_log2(own->attenuation_color[k]) / own->attenuation_distance, -FLT_MAX);
    }
    return result;
}

tw_texture *extensions_create_sheen_albedo(tw_error *error) {
    float albedo[SHEEN_TABLE_SIDE][SHEEN_TABLE_SIDE];
    sheen_integrate(albedo);
    tw_texture *texture =
        tw_texture_create(&(tw_texture_desc){SHEEN_TABLE_SIDE, SHEEN_TABLE_SIDE, TW_FORMAT_R32F,
                                             .levels = {albedo}, .level_count = 1},
                          error);
    tw_texture_set_label(texture, "sheen albedo");
    return texture;
}
