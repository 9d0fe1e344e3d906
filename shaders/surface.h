/* A material's maps and factors, evaluated a stage at a time over a batch. */
#ifndef SHADERS_SURFACE_H
#define SHADERS_SURFACE_H

#include "shaders/target.h"

typedef struct SurfaceLanes {
    tw_lanes base[4];
    tw_lanes finish[4]; /* occlusion, roughness and metallic, in glTF's channels */
    tw_lanes normal[4], emissive[4];
} SurfaceLanes;

enum { OCCLUSION, ROUGHNESS, METALLIC };

/* `lanes` times a factor, or the factor alone if they were not sampled. */
TW_INLINE void apply_factor(const tw_fragment_batch *batch, float *lanes, bool sampled,
                            float factor) {
    if (!sampled) {
        TW_EACH_LANE (i, batch) lanes[i] = factor;
    } else if (factor != 1) {
        TW_EACH_LANE (i, batch) lanes[i] *= factor;
    }
}

TW_INLINE void finish_base_channel(const tw_fragment_batch *batch, const Surface *surface,
                                   int channel, float *lanes) {
    apply_factor(batch, lanes, surface->bindings[MAP_BASE_COLOR] != ABSENT,
                 surface->base_color[channel]);
    if (surface->varyings.color == ABSENT) return;
    const float *tint = batch->varying[surface->varyings.color + channel];
    TW_EACH_LANE (i, batch) lanes[i] *= tint[i];
}

TW_INLINE void sample_maps(const tw_fragment_batch *batch, const Surface *surface,
                           SurfaceLanes *lanes) {
    const tw_lookup wanted[MAP_COUNT] = {
        [MAP_BASE_COLOR] = {0, surface->blended ? TW_RGBA : TW_RGB, lanes->base},
        [MAP_METALLIC_ROUGHNESS] = {0,
                                    surface->occlusion_in_metallic_roughness ? TW_RGB
                                                                             : TW_GREEN | TW_BLUE,
                                    lanes->finish},
        [MAP_NORMAL] = {0, TW_RGB, lanes->normal},
        [MAP_OCCLUSION] = {0, TW_RED, lanes->finish},
        [MAP_EMISSIVE] = {0, TW_RGB, lanes->emissive},
    };
    for (uint32_t set = 0; set < SHADER_UV_SETS; set++) {
        if (surface->varyings.uv[set] == ABSENT) continue;
        tw_lookup lookups[MAP_COUNT];
        uint32_t count = 0;
        for (int map = 0; map < MAP_COUNT; map++) {
            if (surface->bindings[map] == ABSENT || surface->uv_sets[map] != set) continue;
            lookups[count] = wanted[map];
            lookups[count++].binding = (uint32_t)surface->bindings[map];
        }
        tw_coordinates at = tw_coordinates_from(batch, (uint32_t)surface->varyings.uv[set]);
        batch->sample(batch, &at, lookups, count);
    }
}

TW_INLINE void find_normals(const tw_fragment_batch *batch, const Surface *surface, tw_lanes *out) {
    tw_lanes *normals = batch->varying + surface->varyings.normal;
    const float *facing = batch->facing;
    if (surface->bindings[MAP_NORMAL] == ABSENT) {
        TW_EACH_LANE (i, batch)
            tw_vec3_store(out, i,
                          tw_vec3_scale(tw_vec3_normalize(tw_vec3_load(normals, i)), facing[i]));
        return;
    }
    /* As MikkTSpace asks, the frame is used as interpolated and only the result is normalized. */
    tw_lanes *tangents = batch->varying + surface->varyings.tangent;
    const float scale = surface->normal_scale;
    TW_EACH_LANE (i, batch) {
        tw_vec3 normal = tw_vec3_load(normals, i), tangent = tw_vec3_load(tangents, i);
        float along = tw_fma(out[0][i], 2 * scale, -scale),
              across = tw_fma(out[1][i], 2 * scale, -scale);
        tw_vec3 bent = tw_vec3_scale(normal, tw_fma(out[2][i], 2, -1));
        bent = tw_vec3_fma(tangent, along, bent);
        bent = tw_vec3_fma(tw_vec3_cross(normal, tangent), across * tangents[3][i], bent);
        tw_vec3_store(out, i, tw_vec3_scale(tw_vec3_normalize(bent), facing[i]));
    }
}

/* Fills what the surface's model uses: `base`, then `normal`, then the rest. */
TW_INLINE void evaluate_surface(const tw_fragment_batch *batch, const Surface *surface,
                                SurfaceLanes *lanes) {
    sample_maps(batch, surface, lanes);
    for (int k = 0; k < (surface->blended ? 4 : 3); k++)
        finish_base_channel(batch, surface, k, lanes->base[k]);
    if (surface->model == SHADER_UNLIT) return;
    find_normals(batch, surface, lanes->normal);
    if (surface->model != SHADER_PBR) return;
    bool has_finish = surface->bindings[MAP_METALLIC_ROUGHNESS] != ABSENT;
    apply_factor(batch, lanes->finish[ROUGHNESS], has_finish, surface->roughness);
    apply_factor(batch, lanes->finish[METALLIC], has_finish, surface->metallic);
}

/* Writes the light that does not depend on any lamp: ambient and emitted. */
TW_INLINE void start_with_ambient(const tw_fragment_batch *batch, const Surface *surface,
                                  SurfaceLanes *lanes, tw_lanes *color) {
    const float ambient = surface->model == SHADER_UNLIT ? 1 : 0.25F,
                strength = surface->occlusion_strength;
    if (surface->occlusion_in_metallic_roughness || surface->bindings[MAP_OCCLUSION] != ABSENT) {
        TW_EACH_LANE (i, batch) {
            float open = ambient * tw_mix(1, lanes->finish[OCCLUSION][i], strength);
            tw_vec3_store(color, i, tw_vec3_scale(tw_vec3_load(lanes->base, i), open));
        }
    } else {
        TW_EACH_LANE (i, batch)
            tw_vec3_store(color, i, tw_vec3_scale(tw_vec3_load(lanes->base, i), ambient));
    }
    for (int k = 0; k < 3; k++) {
        const float factor = surface->emissive[k];
        if (factor == 0) continue;
        if (surface->bindings[MAP_EMISSIVE] == ABSENT) {
            TW_EACH_LANE (i, batch) color[k][i] += factor;
        } else {
            TW_EACH_LANE (i, batch)
                color[k][i] = tw_fma(lanes->emissive[k][i], factor, color[k][i]);
        }
    }
}

#endif
