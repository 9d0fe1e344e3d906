/* glTF's material extensions, by the formulas of their specifications.

   From the top, a surface is a clear coat, a sheen, and then the metallic-roughness base. The other
   extensions change that base: the index of refraction, the specular color and iridescence all end
   up in its reflectance head on and at a grazing angle, and anisotropy in the shape of its lobe.
   extended_surface.c works out what no light changes, and extended_light.c adds each light. */
#ifndef SHADERS_EXTENDED_H
#define SHADERS_EXTENDED_H

#include "shaders/environment.h"
#include "shaders/reflection.h"

enum { HEAD_ON, GRAZING };

typedef struct ExtensionLanes {
    uint32_t used; /* Extension bits. The lanes of any other are not filled */
    /* Maps come in at their channels in glTF, and are then multiplied by their factors. */
    tw_lanes specular[4];  /* color, and strength */
    tw_lanes clearcoat[4]; /* strength, later the share that the coat reflects, and roughness */
    tw_lanes sheen[4];     /* color, later what the coat lets through of it, and roughness */
    tw_lanes film[4];      /* iridescence, and the share of the range of thicknesses */
    tw_lanes thickness[4], anisotropy[4], clearcoat_normal[4];

    tw_lanes n_v;                           /* from 0 to 1 */
    tw_lanes dielectric[2][3], metal[2][3]; /* reflectances, by HEAD_ON and GRAZING */
    tw_lanes diffuse[3];
    tw_lanes base_share; /* what the coat and the sheen leave of the base */
    tw_lanes along[3];   /* the direction in which an anisotropic surface is rougher */
    tw_lanes across[3];
    tw_lanes sheen_albedo;                /* of a white sheen, toward the eye */
    tw_lanes sheen_middle, sheen_masking; /* sheen_curve at 0.5, and 1 + the eye's sheen_lambda */

    tw_lanes to_light[3], arriving[3]; /* of the light that is being added */
} ExtensionLanes;

/* Channels of those maps. */
enum {
    STRENGTH = 0,
    COAT_ROUGHNESS = 1,
    THICKNESS = 1,
    ANISOTROPY_STRENGTH = 2,
    SPECULAR_STRENGTH = 3,
    SHEEN_ROUGHNESS = 3
};

/* Its emission is then in the lanes whether or not it has a map, darkened by the coat. */
TW_INLINE bool is_coated(const SurfaceLanes *lanes) {
    return lanes->extension && lanes->extension->used & EXTENSION_CLEARCOAT;
}

TW_INLINE tw_vec3 vec3_mix(tw_vec3 from, tw_vec3 to, float share) {
    return tw_vec3_fma(tw_vec3_sub(to, from), share, from);
}

TW_INLINE float greatest_channel(tw_vec3 color) {
    return tw_max(tw_max(color.x, color.y), color.z);
}

/* The share of even light that the dielectric's lobe reflects. */
TW_INLINE tw_vec3 dielectric_albedo(ExtensionLanes *own, size_t i, Reflectance lobe) {
    return tw_vec3_fma(tw_vec3_load(own->dielectric[HEAD_ON], i), lobe.scale,
                       tw_vec3_scale(tw_vec3_load(own->dielectric[GRAZING], i), lobe.bias));
}

/* Fills `lanes->extension`, for a surface that is evaluated and has `to_eye`. */
void SHADER(evaluate_extensions)(const tw_fragment_batch *batch, SurfaceLanes *lanes);

/* Adds what some lanes reflect of the light in `to_light` and `arriving`. Both numbers are
   multiples of 16. */
void SHADER(add_extended_light)(SurfaceLanes *lanes, size_t first, size_t count, tw_lanes *color);
__attribute__((cold)) void SHADER(count_extended_lights)(tw_meter *meter, uint32_t used,
                                                         uint32_t lights, const uint32_t *mask);

/* Writes what the surface reflects of the environment. */
void SHADER(reflect_extended_environment)(const tw_fragment_batch *batch, SurfaceLanes *lanes,
                                          tw_lanes *color);

#endif
