/* Reading the prefiltered environment and its harmonics. */
#ifndef SHADERS_ENVIRONMENT_H
#define SHADERS_ENVIRONMENT_H

#include "shaders/surface.h"

/* Reflects the lower half of an octahedron over the upper one's edges, and back. */
TW_INLINE float unfold(float value, float below) {
    return value < 0 ? value - below : value + below;
}

/* A direction as a point from -1 to 1 in x and y, with straight up at the center. */
TW_INLINE tw_vec3 to_octahedron(tw_vec3 direction) {
    tw_vec3 point = tw_vec3_scale(
        direction, 1 / (tw_abs(direction.x) + tw_abs(direction.y) + tw_abs(direction.z)));
    return (tw_vec3){unfold(point.x, tw_max(-point.y, 0)), unfold(point.z, tw_max(-point.y, 0)), 0};
}

TW_INLINE tw_vec3 irradiance_at(const tw_vec3 factors[HARMONICS], tw_vec3 n) {
    tw_vec3 sum = tw_vec3_fma(factors[1], n.x, factors[0]);
    sum = tw_vec3_fma(factors[3], n.z, tw_vec3_fma(factors[2], n.y, sum));
    sum = tw_vec3_fma(factors[5], n.y * n.z, tw_vec3_fma(factors[4], n.x * n.y, sum));
    sum = tw_vec3_fma(factors[7], tw_fma(n.x, n.x, -(n.z * n.z)),
                      tw_vec3_fma(factors[6], n.z * n.x, sum));
    sum = tw_vec3_fma(factors[8], n.y * n.y, sum);
    return (tw_vec3){tw_max(sum.x, 0), tw_max(sum.y, 0), tw_max(sum.z, 0)};
}

/* The share of a uniform environment that the specular lobe reflects is f0 * scale + bias. This is
   Lazarov's fit, with a power for its exponential. */
typedef struct Reflectance {
    float scale, bias;
} Reflectance;

TW_INLINE Reflectance reflectance_of(float roughness, float n_v) {
    float smooth = 1 - roughness, edge = 1 - tw_saturate(n_v), edge3 = edge * edge * edge;
    float grazing = tw_fma(tw_min(smooth * smooth, edge3 * edge3), smooth,
                           tw_fma(roughness, -0.0275F, 0.0425F));
    return (Reflectance){tw_fma(grazing, -1.04F, tw_fma(roughness, -0.572F, 1.04F)),
                         tw_max(tw_fma(grazing, 1.04F, tw_fma(roughness, 0.022F, -0.04F)), 0)};
}

/* Gives the texels that surfaces with these normals mirror, and the cosines of their views. */
TW_INLINE void look_up_environment(const tw_fragment_batch *batch, const ShaderMaterial *surface,
                                   tw_lanes *normals, tw_lanes *to_eyes, const float *roughness,
                                   float *n_v, tw_lanes *texel) {
    tw_lanes u, v, level;
    TW_EACH_LANE (i, batch) {
        tw_vec3 normal = tw_vec3_load(normals, i), to_eye = tw_vec3_load(to_eyes, i);
        n_v[i] = tw_vec3_dot(normal, to_eye);
        tw_vec3 point = to_octahedron(tw_vec3_fma(normal, 2 * n_v[i], tw_vec3_scale(to_eye, -1)));
        u[i] = tw_fma(point.x, 0.5F, 0.5F);
        v[i] = tw_fma(point.y, 0.5F, 0.5F);
        level[i] = roughness[i] * (ENVIRONMENT_LEVELS - 1);
    }
    batch->sample(batch, &(tw_coordinates){u, v, .level = level},
                  &(tw_lookup){(uint32_t)surface->environment, TW_RGBA, texel}, 1);
}

/* `range` is ENVIRONMENT_RANGE times the environment's strength. */
TW_INLINE tw_vec3 radiance_of(tw_lanes *texel, size_t i, float range) {
    const tw_vec3 root = tw_vec3_scale(tw_vec3_load(texel, i), texel[3][i]);
    return tw_vec3_scale(tw_vec3_multiply(root, root), range);
}

TW_INLINE void find_irradiance(const tw_fragment_batch *batch, const FrameUniforms *frame,
                               tw_lanes *normals, tw_lanes *irradiance) {
    tw_vec3 factors[HARMONICS];
    memcpy(factors, frame->irradiance, sizeof factors);
    TW_EACH_LANE (i, batch)
        tw_vec3_store(irradiance, i, irradiance_at(factors, tw_vec3_load(normals, i)));
}

#endif
