/* Conty and Kulla's "Charlie" sheen, as KHR_materials_sheen states it. */
#ifndef SHADERS_SHEEN_H
#define SHADERS_SHEEN_H

#include "tilewright/shader.h"

/* A smoother sheen would be a rim far thinner than a pixel. */
#define SHEEN_LEAST_ROUGHNESS 0.07F
/* The lobe divides by the eye's cosine. */
#define SHEEN_LEAST_COSINE 1e-4F

/* The distribution of the fibers, from log2 of the squared sine between the normal and the half
   vector. */
TW_INLINE float sheen_distribution(float log_sine2, float roughness) {
    const float half_power = 0.5F / (roughness * roughness);
    return tw_fma(half_power, 0.318309886F, 0.318309886F) * tw_exp2(log_sine2 * half_power);
}

/* The paper's fitted curve, which is the natural logarithm of lambda up to a cosine of 0.5. */
TW_INLINE float sheen_curve(float cosine, float roughness) {
    const float smooth = 1 - roughness * roughness, share = smooth * smooth;
    const float power = tw_exp2(tw_log2(cosine) * tw_mix(0.19823F, 0.16801F, share));
    return tw_mix(21.5473F, 25.3245F, share) / tw_fma(tw_mix(3.82987F, 3.32435F, share), power, 1) +
           tw_fma(tw_mix(-1.97760F, -1.27393F, share), cosine, tw_mix(-4.32054F, -4.85967F, share));
}

/* How much the fibers hide each other from a direction. `middle` is the curve at 0.5, about which
   it is mirrored. */
TW_INLINE float sheen_lambda(float cosine, float roughness, float middle) {
    const float curve = sheen_curve(tw_min(cosine, 1 - cosine), roughness),
                mirrored = tw_fma(middle, 2, -curve);
    return tw_exp2((cosine < 0.5F ? curve : mirrored) * 1.44269504F);
}

/* The share of even light that a white sheen reflects. Columns go by the square root of the eye's
   cosine and rows by roughness, each from 0 in the first to 1 in the last. */
enum { SHEEN_TABLE_SIDE = 32 };
void sheen_integrate(float albedo[SHEEN_TABLE_SIDE][SHEEN_TABLE_SIDE]);

#endif
