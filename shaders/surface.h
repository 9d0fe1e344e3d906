/* A material's maps and factors, evaluated a stage at a time over a batch. */
#ifndef SHADERS_SURFACE_H
#define SHADERS_SURFACE_H

#include "shaders/target.h"

typedef struct SurfaceLanes {
    tw_lanes base[4];
    tw_lanes finish[4]; /* occlusion, roughness and metallic, in glTF's channels */
    tw_lanes normal[4], emissive[4], specular[4], transmission[4];
    tw_lanes to_eye[3], position[3];
    struct ExtensionLanes *extension; /* NULL unless the material has extensions */
} SurfaceLanes;

enum { OCCLUSION, ROUGHNESS, METALLIC };

#define EACH_MAP(map, bits) \
    for (uint32_t map##_rest = (bits), map; \
         map##_rest && ((map) = (uint32_t)__builtin_ctz(map##_rest), true); \
         map##_rest &= map##_rest - 1)

TW_INLINE bool has_map(const ShaderMaterial *surface, int map) {
    return surface->maps[map].binding != ABSENT;
}

/* `lanes` times a factor, or the factor alone if they were not sampled. */
TW_INLINE void apply_factor(const tw_fragment_batch *batch, float *lanes, bool sampled,
                            float factor) {
    if (!sampled) {
        TW_EACH_LANE (i, batch) lanes[i] = factor;
    } else if (factor != 1) {
        TW_EACH_LANE (i, batch) lanes[i] *= factor;
        count_part(batch->meter, PART_ARITHMETIC, 1);
    }
}

TW_INLINE void copy_lanes(const tw_fragment_batch *batch, tw_lanes *to, tw_lanes *from,
                          int channels) {
    for (int k = 0; k < channels; k++) {
        TW_EACH_LANE (i, batch) to[k][i] = from[k][i];
    }
}

TW_INLINE void finish_alpha(const tw_fragment_batch *batch, const ShaderMaterial *surface,
                            float *lanes) {
    apply_factor(batch, lanes, has_map(surface, MAP_BASE_COLOR), surface->base_color[3]);
    if (surface->varyings.color == ABSENT) return;
    const float *tint = batch->varying[surface->varyings.color + 3];
    TW_EACH_LANE (i, batch) lanes[i] *= tint[i];
    count_part(batch->meter, PART_ARITHMETIC, 1);
}

/* Samples at the coordinates of one map. */
static void sample_with(const tw_fragment_batch *batch, const ShaderMaterial *surface,
                        const SurfaceMap *map, const tw_lookup *lookups, uint32_t count) {
    tw_coordinates at = tw_coordinates_from(batch, (uint32_t)surface->varyings.uv[map->uv_set]);
    tw_lanes moved[4];
    if (map->transformed) {
        for (int k = 0; k < 4; k++) {
            const float *u = k < 2 ? at.u : at.level_u, *v = k < 2 ? at.v : at.level_v;
            const float from_u = map->transform[k % 2][0], from_v = map->transform[k % 2][1],
                        offset = map->transform[k % 2][2];
            TW_EACH_LANE (i, batch)
                moved[k][i] = tw_fma(u[i], from_u, tw_fma(v[i], from_v, offset));
        }
        at = (tw_coordinates){moved[0], moved[1], .level_u = moved[2], .level_v = moved[3]};
        count_part(batch->meter, PART_UV_TRANSFORM, 1);
    }
    batch->sample(batch, &at, lookups, count);
    count_part(batch->meter, PART_LOOKUP, count);
}

/* Samples the groups of these leading maps. `wanted` has each map's channels and their place. */
TW_INLINE void sample_groups(const tw_fragment_batch *batch, const ShaderMaterial *surface,
                             uint32_t leaders, const tw_lookup *wanted) {
    EACH_MAP (leader, leaders) {
        tw_lookup lookups[MAP_COUNT];
        uint32_t count = 0;
        EACH_MAP (map, surface->maps[leader].group) {
            lookups[count] = wanted[map];
            lookups[count++].binding = (uint32_t)surface->maps[map].binding;
        }
        sample_with(batch, surface, &surface->maps[leader], lookups, count);
    }
}

TW_INLINE void sample_maps(const tw_fragment_batch *batch, const ShaderMaterial *surface,
                           SurfaceLanes *lanes) {
    tw_lookup wanted[CORE_MAP_COUNT] = {
        [MAP_BASE_COLOR] = {0, surface->blended || surface->finish_in_alphas ? TW_RGBA : TW_RGB,
                            lanes->base},
        [MAP_METALLIC_ROUGHNESS] = {0,
                                    surface->occlusion_in_metallic_roughness ? TW_RGB
                                                                             : TW_GREEN | TW_BLUE,
                                    lanes->finish},
        [MAP_NORMAL] = {0, surface->finish_in_alphas ? TW_RGBA : TW_RGB, lanes->normal},
        [MAP_OCCLUSION] = {0, TW_RED, lanes->finish},
        [MAP_EMISSIVE] = {0, surface->occlusion_in_emissive ? TW_RGBA : TW_RGB, lanes->emissive},
        [MAP_TRANSMISSION] = {0, TW_RED, lanes->transmission},
    };
    if (surface->specular_glossiness)
        wanted[MAP_METALLIC_ROUGHNESS] = (tw_lookup){0, TW_RGBA, lanes->specular};
    sample_groups(batch, surface, surface->leading_maps, wanted);
}

TW_INLINE float brightness(tw_vec3 color) {
    return tw_sqrt(tw_vec3_dot(tw_vec3_multiply(color, color), (tw_vec3){0.299F, 0.587F, 0.114F}));
}

/* Finds the metallic value and the base color that reflect as the diffuse and specular colors
   do. */
static void convert_specular_glossiness(const tw_fragment_batch *batch,
                                        const ShaderMaterial *surface, SurfaceLanes *lanes) {
    for (int k = 0; k < 4; k++) {
        apply_factor(batch, lanes->specular[k], has_map(surface, MAP_METALLIC_ROUGHNESS),
                     k < 3 ? surface->specular[k] : surface->roughness);
    }
    count_part(batch->meter, PART_SPECULAR_GLOSSINESS, 1);
    TW_EACH_LANE (i, batch) {
        tw_vec3 specular = tw_vec3_load(lanes->specular, i);
        float strongest = tw_max(specular.x, tw_max(specular.y, specular.z)),
              shine = brightness(specular);
        tw_vec3 diffuse = tw_vec3_scale(tw_vec3_load(lanes->base, i), (1 - strongest) / 0.96F);
        float b = brightness(diffuse) + shine - 0.08F,
              root = tw_sqrt(tw_max(b * b - 0.16F * (0.04F - shine), 0));
        float metallic = shine > 0.04F ? tw_saturate((root - b) / 0.08F) : 0,
              dielectric = 0.04F * (1 - metallic);
        tw_vec3 base =
            tw_vec3_fma(tw_vec3_sub(specular, (tw_vec3){dielectric, dielectric, dielectric}),
                        metallic, tw_vec3_scale(diffuse, 1 + metallic));
        tw_vec3_store(lanes->base, i,
                      (tw_vec3){tw_saturate(base.x), tw_saturate(base.y), tw_saturate(base.z)});
        lanes->finish[METALLIC][i] = metallic;
        lanes->finish[ROUGHNESS][i] = 1 - lanes->specular[3][i];
    }
}

/* If it is `mapped`, `out` comes in as the texels of a normal map. */
TW_INLINE void find_mapped_normals(const tw_fragment_batch *batch, const ShaderMaterial *surface,
                                   bool mapped, float scale, tw_lanes *out) {
    if (surface->varyings.normal == ABSENT) {
        for (int k = 0; k < 3; k++) apply_factor(batch, out[k], false, 0);
        return;
    }
    tw_lanes *normals = batch->varying + surface->varyings.normal;
    const float *facing = batch->facing;
    if (!mapped) {
        count_part(batch->meter, PART_VERTEX_NORMAL, 1);
        TW_EACH_LANE (i, batch)
            tw_vec3_store(out, i,
                          tw_vec3_scale(tw_vec3_normalize(tw_vec3_load(normals, i)), facing[i]));
        return;
    }
    /* As MikkTSpace asks, the frame is used as interpolated and only the result is normalized. */
    tw_lanes *tangents = batch->varying + surface->varyings.tangent;
    count_part(batch->meter, PART_NORMAL_MAP, 1);
    TW_EACH_LANE (i, batch) {
        tw_vec3 normal = tw_vec3_load(normals, i), tangent = tw_vec3_load(tangents, i);
        // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): a map that is bound has been sampled
        float along = tw_fma(out[0][i], 2 * scale, -scale),
              across = tw_fma(out[1][i], 2 * scale, -scale);
        tw_vec3 bent = tw_vec3_scale(normal, tw_fma(out[2][i], 2, -1));
        bent = tw_vec3_fma(tangent, along, bent);
        bent = tw_vec3_fma(tw_vec3_cross(normal, tangent), across * tangents[3][i], bent);
        tw_vec3_store(out, i, tw_vec3_scale(tw_vec3_normalize(bent), facing[i]));
    }
}

TW_INLINE void find_normals(const tw_fragment_batch *batch, const ShaderMaterial *surface,
                            tw_lanes *out) {
    find_mapped_normals(batch, surface, has_map(surface, MAP_NORMAL), surface->normal_scale, out);
}

/* One loop for all three channels, since each loop's end is a branch that is hard to predict. */
TW_INLINE void finish_base_color(const tw_fragment_batch *batch, const ShaderMaterial *surface,
                                 tw_lanes *base) {
    const tw_vec3 factor = {surface->base_color[0], surface->base_color[1], surface->base_color[2]};
    if (!has_map(surface, MAP_BASE_COLOR)) {
        TW_EACH_LANE (i, batch) tw_vec3_store(base, i, factor);
    } else if (factor.x != 1 || factor.y != 1 || factor.z != 1) {
        TW_EACH_LANE (i, batch)
            tw_vec3_store(base, i, tw_vec3_multiply(tw_vec3_load(base, i), factor));
        count_part(batch->meter, PART_ARITHMETIC, 3);
    }
    if (surface->varyings.color != ABSENT) {
        tw_lanes *tint = batch->varying + surface->varyings.color;
        TW_EACH_LANE (i, batch)
            tw_vec3_store(base, i, tw_vec3_multiply(tw_vec3_load(base, i), tw_vec3_load(tint, i)));
        count_part(batch->meter, PART_ARITHMETIC, 3);
    }
    if (surface->blended) finish_alpha(batch, surface, base[3]);
}

TW_INLINE void finish_roughness_and_metallic(const tw_fragment_batch *batch,
                                             const ShaderMaterial *surface, SurfaceLanes *lanes) {
    const float roughness = surface->roughness, metallic = surface->metallic;
    if (surface->finish_in_alphas || has_map(surface, MAP_METALLIC_ROUGHNESS)) {
        const float *rough =
            surface->finish_in_alphas ? lanes->normal[3] : lanes->finish[ROUGHNESS];
        const float *metal = surface->finish_in_alphas ? lanes->base[3] : lanes->finish[METALLIC];
        TW_EACH_LANE (i, batch) {
            lanes->finish[ROUGHNESS][i] = rough[i] * roughness;
            lanes->finish[METALLIC][i] = metal[i] * metallic;
        }
        count_part(batch->meter, PART_ARITHMETIC, 2);
    } else {
        TW_EACH_LANE (i, batch) {
            lanes->finish[ROUGHNESS][i] = roughness;
            lanes->finish[METALLIC][i] = metallic;
        }
    }
}

/* Fills what the surface's model uses: `base`, then `normal`, then the rest. */
TW_INLINE void evaluate_surface(const tw_fragment_batch *batch, const ShaderMaterial *surface,
                                SurfaceLanes *lanes) {
    count_part(batch->meter, PART_ARITHMETIC, 0); /* a plain color takes no work at all */
    lanes->extension = NULL;
    if (surface->leading_maps) sample_maps(batch, surface, lanes);
    finish_base_color(batch, surface, lanes->base);
    if (surface->model == SHADER_UNLIT) return;
    find_normals(batch, surface, lanes->normal);
    if (surface->model != SHADER_PBR) return;
    if (surface->specular_glossiness) {
        convert_specular_glossiness(batch, surface, lanes);
    } else {
        finish_roughness_and_metallic(batch, surface, lanes);
    }
}

TW_INLINE void find_eye_directions(const tw_fragment_batch *batch, const FrameUniforms *frame,
                                   tw_lanes *to_eye) {
    const ViewRays view = frame->views[batch->view];
    const float *x = batch->x, *y = batch->y;
    TW_EACH_LANE (i, batch) {
        tw_vec3 ray =
            tw_vec3_fma(view.to_eye_per_x, x[i], tw_vec3_fma(view.to_eye_per_y, y[i], view.to_eye));
        tw_vec3_store(to_eye, i, tw_vec3_normalize(ray));
    }
    count_part(batch->meter, PART_EYE_DIRECTION, 1);
}

TW_INLINE float transform_row(const float row[4], float x, float y, float z) {
    return tw_fma(row[0], x, tw_fma(row[1], y, tw_fma(row[2], z, row[3])));
}

TW_INLINE void find_positions(const tw_fragment_batch *batch, const FrameUniforms *frame,
                              const float *z, tw_lanes *positions) {
    const ViewRays view = frame->views[batch->view];
    const float *x = batch->x, *y = batch->y;
    TW_EACH_LANE (i, batch) {
        tw_vec3 scaled = {transform_row(view.unproject[0], x[i], y[i], z[i]),
                          transform_row(view.unproject[1], x[i], y[i], z[i]),
                          transform_row(view.unproject[2], x[i], y[i], z[i])};
        tw_vec3_store(
            positions, i,
            tw_vec3_scale(scaled, 1 / transform_row(view.unproject[3], x[i], y[i], z[i])));
    }
    count_part(batch->meter, PART_POSITION_FROM_DEPTH, 1);
}

#endif
