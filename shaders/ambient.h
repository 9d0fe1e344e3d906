/* The light that comes from no lamp, and tone mapping. */
#ifndef SHADERS_AMBIENT_H
#define SHADERS_AMBIENT_H

#include "shaders/environment.h"
#include "shaders/extended.h"

/* The split-sum approximation, from the prefiltered map and the harmonics. */
static void reflect_environment(const tw_fragment_batch *batch, const FrameUniforms *frame,
                                const ShaderMaterial *surface, SurfaceLanes *lanes,
                                tw_lanes *color) {
    tw_lanes n_v, texel[4];
    count_part(batch->meter, PART_ENVIRONMENT, 1);
    look_up_environment(batch, surface, lanes->normal, lanes->to_eye, lanes->finish[ROUGHNESS], n_v,
                        texel);
    find_irradiance(batch, frame, lanes->normal, color);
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
        tw_vec3 base = tw_vec3_load(lanes->base, i), radiance = radiance_of(texel, i, range);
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
    if (surface->environment != ABSENT && lanes->extension) {
        SHADER(reflect_extended_environment)(batch, lanes, color);
    } else if (surface->environment != ABSENT) {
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
        if (has_map(surface, MAP_EMISSIVE) || is_coated(lanes)) {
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
