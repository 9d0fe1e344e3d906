/* What a surface reflects of the light from one direction. */
#ifndef SHADERS_REFLECTION_H
#define SHADERS_REFLECTION_H

#include "shaders/surface.h"

static const float INVERSE_PI = 0.318309886F;

/* The model and the precision are constants wherever this is inlined. */
typedef struct Shading {
    ShaderKind model;
    bool half_precision;
    bool extended; /* `pbr` with a material's extensions, always in full precision */
} Shading;

TW_INLINE float rounded(Shading shading, float value) {
    return shading.half_precision ? tw_round_to_half(value) : value;
}

/* The BRDF comes in three steps, which the sun runs as three short loops. */
typedef struct Angles {
    float n_l, n_v, v_h2;
} Angles;

typedef struct Lobe {
    float dividend, divisor; /* of the specular term */
    float grazing;
} Lobe;

TW_INLINE Angles find_angles_at(Shading shading, tw_vec3 normal, SurfaceLanes *lanes, size_t i,
                                tw_vec3 to_light) {
    const float n_l = rounded(shading, tw_max(tw_vec3_dot(normal, to_light), 0));
    if (shading.model != SHADER_PBR) return (Angles){.n_l = n_l};
    const tw_vec3 to_eye = tw_vec3_load(lanes->to_eye, i);
    /* The half vector is never formed: its squared length is 4 (V.H)^2. */
    return (Angles){n_l, tw_vec3_dot(normal, to_eye),
                    tw_max(tw_fma(tw_vec3_dot(to_eye, to_light), 0.5F, 0.5F), 1e-6F)};
}

TW_INLINE Angles find_angles(Shading shading, SurfaceLanes *lanes, size_t i, tw_vec3 to_light) {
    return find_angles_at(shading, tw_vec3_load(lanes->normal, i), lanes, i, to_light);
}

/* Schlick's share of the way from the reflectance head on to that at a grazing angle. */
TW_INLINE float grazing_share(float cosine) {
    const float edge = 1 - cosine, edge2 = edge * edge;
    return edge2 * edge2 * edge;
}

TW_INLINE float alpha_of(float roughness) {
    return tw_max(roughness * roughness, 0.002F);
}

TW_INLINE Lobe find_lobe(Shading shading, float roughness, Angles angles) {
    const float n_l = angles.n_l, n_v = angles.n_v, v_h2 = angles.v_h2;
    const float alpha = alpha_of(roughness), alpha2 = alpha * alpha;

    const float n_h_scaled = tw_max(n_l + n_v, 0) * 0.5F;
    const float n_h2_scaled = rounded(shading, tw_min(n_h_scaled * n_h_scaled, v_h2));
    const float spread =
        tw_fma(n_h2_scaled, alpha2, tw_max(rounded(shading, v_h2) - n_h2_scaled, 0));
    const float masking = tw_fma(tw_abs(n_v), tw_rough_sqrt(tw_fma(1 - alpha2, n_l * n_l, alpha2)),
                                 n_l * tw_rough_sqrt(tw_fma(1 - alpha2, n_v * n_v, alpha2)));
    const float peak = n_h_scaled > 0 ? alpha2 * (0.5F * INVERSE_PI) * n_l : 0;

    return (Lobe){peak * (v_h2 * v_h2), spread * spread * tw_max(masking, 1e-9F),
                  rounded(shading, grazing_share(tw_rough_sqrt(v_h2)))};
}

TW_INLINE tw_vec3 tint_lobe(Shading shading, SurfaceLanes *lanes, size_t i, float n_l, Lobe lobe) {
    const tw_vec3 base = tw_vec3_load(lanes->base, i);
    const float specular = rounded(shading, lobe.dividend / lobe.divisor), grazing = lobe.grazing,
                metallic = rounded(shading, lanes->finish[METALLIC][i]);
    /* The mix of the metal and the dielectric, sorted into what the base color tints and what
       not. */
    const float fresnel = rounded(shading, tw_mix(0.04F, 1, grazing));
    const float tinted = rounded(
        shading, tw_mix((1 - fresnel) * (n_l * INVERSE_PI), specular * (1 - grazing), metallic));
    const float white = rounded(shading, specular * tw_mix(fresnel, grazing, metallic));
    return tw_vec3_fma(
        (tw_vec3){rounded(shading, base.x), rounded(shading, base.y), rounded(shading, base.z)},
        tinted, (tw_vec3){white, white, white});
}

/* The BRDF times the cosine: glTF 2.0's appendix B for `pbr`, and a quarter of the base color for
   `lit`, so that a light of strength 3 gives each model its part of the `sun` rig. */
TW_INLINE tw_vec3 reflect(Shading shading, SurfaceLanes *lanes, size_t i, tw_vec3 to_light) {
    const Angles angles = find_angles(shading, lanes, i, to_light);
    if (shading.model != SHADER_PBR)
        return tw_vec3_scale(tw_vec3_load(lanes->base, i), 0.25F * angles.n_l);
    return tint_lobe(shading, lanes, i, angles.n_l,
                     find_lobe(shading, lanes->finish[ROUGHNESS][i], angles));
}

/* What reflect and add_light cost. They alone work in half precision. */
TW_INLINE void count_reflections(Shading shading, tw_meter *meter, uint32_t lights,
                                 const uint32_t *mask) {
    const bool half = shading.half_precision;
    if (!meter) return;
    count_use(meter, (PartUse){PART_INCIDENCE, lights, half, mask});
    if (shading.model == SHADER_PBR) {
        count_use(meter, (PartUse){PART_PBR_REFLECTION, lights, half, mask});
        count_use(meter, (PartUse){PART_PBR_HORIZON, lights, false, mask});
    } else {
        count_use(meter, (PartUse){PART_LIT_REFLECTION, lights, half, mask});
    }
}

TW_INLINE void add_light(Shading shading, tw_lanes *color, size_t i, tw_vec3 light) {
    tw_vec3 sum = tw_vec3_add(tw_vec3_load(color, i), light);
    tw_vec3_store(
        color, i,
        (tw_vec3){rounded(shading, sum.x), rounded(shading, sum.y), rounded(shading, sum.z)});
}

#endif
