/* The light that comes from no lamp, and tone mapping. */
#ifndef SHADERS_AMBIENT_H
#define SHADERS_AMBIENT_H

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

/* The split-sum approximation, from the prefiltered map and the harmonics. */
static void reflect_environment(const tw_fragment_batch *batch, const FrameUniforms *frame,
                                const ShaderMaterial *surface, SurfaceLanes *lanes,
                                tw_lanes *color) {
    tw_lanes u, v, level, n_v, texel[4];
    count_part(batch->meter, PART_ENVIRONMENT, 1);
    TW_EACH_LANE (i, batch) {
        tw_vec3 normal = tw_vec3_load(lanes->normal, i), to_eye = tw_vec3_load(lanes->to_eye, i);
        n_v[i] = tw_vec3_dot(normal, to_eye);
        tw_vec3 point = to_octahedron(tw_vec3_fma(normal, 2 * n_v[i], tw_vec3_scale(to_eye, -1)));
        u[i] = tw_fma(point.x, 0.5F, 0.5F);
        v[i] = tw_fma(point.y, 0.5F, 0.5F);
        level[i] = lanes->finish[ROUGHNESS][i] * (ENVIRONMENT_LEVELS - 1);
    }
    batch->sample(batch, &(tw_coordinates){u, v, .level = level},
                  &(tw_lookup){(uint32_t)surface->environment, TW_RGBA, texel}, 1);
    tw_vec3 factors[HARMONICS];
    memcpy(factors, frame->irradiance, sizeof factors);
    TW_EACH_LANE (i, batch)
        tw_vec3_store(color, i, irradiance_at(factors, tw_vec3_load(lanes->normal, i)));
    const float range = ENVIRONMENT_RANGE * frame->environment_strength;
    /* The analyzer takes the loops that filled these lanes to have had fewer than this one. */
    // NOLINTBEGIN(clang-analyzer-core.uninitialized.Assign,clang-analyzer-core.CallAndMessage)
    TW_EACH_LANE (i, batch) {
        const float metallic = lanes->finish[METALLIC][i];
        const Reflectance lobe = reflectance_of(lanes->finish[ROUGHNESS][i], tw_abs(n_v[i]));
        // NOLINTEND(clang-analyzer-core.uninitialized.Assign,clang-analyzer-core.CallAndMessage)
        const float dielectric = tw_fma(lobe.scale, 0.04F, lobe.bias);
        /* What one bounce loses on rough metal comes back in later ones, tinted like the first. */
        const float tinted = metallic * (1 - lobe.bias),
                    white = tw_mix(dielectric, lobe.bias, metallic);
        tw_vec3 root = tw_vec3_scale(tw_vec3_load(texel, i), texel[3][i]),
                base = tw_vec3_load(lanes->base, i);
        tw_vec3 radiance = tw_vec3_scale(tw_vec3_multiply(root, root), range);
        tw_vec3 diffuse = tw_vec3_scale(tw_vec3_load(color, i), (1 - metallic) * (1 - dielectric));
        tw_vec3_store(color, i,
                      tw_vec3_fma(radiance, white,
                                  tw_vec3_multiply(base, tw_vec3_fma(radiance, tinted, diffuse))));
    }
}

/* Writes the ambient light, times `openness` unless that is NULL, and the emitted light. */
TW_INLINE void start_with_ambient(const tw_fragment_batch *batch, const FrameUniforms *frame,
                                  const ShaderMaterial *surface, SurfaceLanes *lanes,
                                  const float *openness, tw_lanes *color) {
    const float ambient = surface->model == SHADER_UNLIT ? 1 : 0.25F,
                strength = surface->occlusion_strength;
    if (surface->environment != ABSENT) {
        reflect_environment(batch, frame, surface, lanes, color);
    } else {
        TW_EACH_LANE (i, batch)
            tw_vec3_store(color, i, tw_vec3_scale(tw_vec3_load(lanes->base, i), ambient));
        count_part(batch->meter, PART_ARITHMETIC, surface->model == SHADER_UNLIT ? 0 : 3);
    }
    if (surface->occlusion_in_metallic_roughness || surface->occlusion_in_emissive ||
        has_map(surface, MAP_OCCLUSION)) {
        const float *open =
            surface->occlusion_in_emissive ? lanes->emissive[3] : lanes->finish[OCCLUSION];
        count_part(batch->meter, PART_OCCLUSION, 1);
        TW_EACH_LANE (i, batch) {
            tw_vec3_store(color, i,
                          tw_vec3_scale(tw_vec3_load(color, i), tw_mix(1, open[i], strength)));
        }
    }
    for (int k = 0; openness && k < 3; k++) {
        TW_EACH_LANE (i, batch) color[k][i] *= openness[i];
    }
    for (int k = 0; k < 3; k++) {
        const float factor = surface->emissive[k];
        if (factor == 0) continue;
        count_part(batch->meter, PART_ARITHMETIC, 1);
        if (has_map(surface, MAP_EMISSIVE)) {
            TW_EACH_LANE (i, batch)
                color[k][i] = tw_fma(lanes->emissive[k][i], factor, color[k][i]);
        } else {
            TW_EACH_LANE (i, batch) color[k][i] += factor;
        }
    }
}

/* Khronos PBR Neutral: colors below 0.8 only lose the 4% that every dielectric reflects; brighter
   ones are compressed and drift toward white. */
TW_INLINE tw_vec3 tone_map(tw_vec3 color) {
    const float knee = 0.76F, room = 1 - knee;
    float least = tw_min(tw_min(color.x, color.y), tw_min(color.z, 0.08F)),
          offset = least * tw_fma(least, -6.25F, 1);
    color = tw_vec3_sub(color, (tw_vec3){offset, offset, offset});
    float peak = tw_max(tw_max(color.x, color.y), tw_max(color.z, knee));
    float compressed = 1 - room * room / (peak + (room - knee)),
          washed = 0.15F * (peak - compressed);
    float scale = compressed / (peak * (1 + washed)), white = scale * peak * washed;
    return tw_vec3_fma(color, scale, (tw_vec3){white, white, white});
}

TW_INLINE void expose(const tw_fragment_batch *batch, const FrameUniforms *frame, tw_lanes *color) {
    const float exposure = frame->exposure;
    if (frame->tone_mapped) {
        count_part(batch->meter, PART_TONE_MAP, 1);
        TW_EACH_LANE (i, batch)
            tw_vec3_store(color, i, tone_map(tw_vec3_scale(tw_vec3_load(color, i), exposure)));
    } else {
        for (int k = 0; k < 3; k++) apply_factor(batch, color[k], true, exposure);
    }
}

#endif
