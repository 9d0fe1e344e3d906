#include "shaders/ambient.h"
#include "shaders/glass.h"
#include "shaders/shadows.h"

void SHADER(mesh_alpha)(const tw_fragment_batch *batch) {
    const ShaderMaterial *surface = ((const DrawUniforms *)batch->uniforms)->surface;
    const SurfaceMap *map = &surface->maps[MAP_BASE_COLOR];
    if (map->binding != ABSENT)
        sample_with(batch, surface, map,
                    &(tw_lookup){(uint32_t)map->binding, TW_ALPHA, batch->out[0]}, 1);
    float *alpha = batch->out[0][3];
    const float bias = surface->alpha_bias;
    finish_alpha(batch, surface, alpha);
    count_part(batch->meter, PART_ARITHMETIC, 1); /* the test; the bias joins a multiply */
    if (bias == 0) return;
    TW_EACH_LANE (i, batch) alpha[i] += bias;
}

static void run_user_shader(const tw_fragment_batch *batch, const DrawUniforms *uniforms,
                            SurfaceLanes *lanes, RayOrigins *origins, tw_lanes *color) {
    const FrameUniforms *frame = uniforms->frame;
    const ShaderMaterial *surface = uniforms->surface;
    const tw_vec3 eye = frame->eye;
    const float unit = frame->unit;
    TW_EACH_LANE (i, batch)
        tw_vec3_store(lanes->position, i, tw_vec3_fma(tw_vec3_load(lanes->position, i), unit, eye));
    if (surface->model == SHADER_UNLIT) {
        find_normals(batch, surface, lanes->normal);
        apply_factor(batch, lanes->finish[ROUGHNESS], false, 1);
        apply_factor(batch, lanes->finish[METALLIC], false, 0);
    }
    if (surface->varyings.rays != ABSENT) {
        /* The shader's rays may go any way, so they all start at the full height. */
        TW_EACH_LANE (i, batch)
            tw_vec3_store(origins->origin, i,
                          // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): lighting set them
                          tw_vec3_fma(tw_vec3_load(origins->facet, i), origins->lift[i],
                                      tw_vec3_load(origins->origin, i)));
    }
    static tw_lanes zeros[3]; /* never written */
    const tw_surface given = {
        .base = lanes->base,
        .normal = lanes->normal,
        .to_eye = lanes->to_eye,
        .position = lanes->position,
        .uv = surface->varyings.uv[0] == ABSENT ? zeros : batch->varying + surface->varyings.uv[0],
        .roughness = lanes->finish[ROUGHNESS],
        .metallic = lanes->finish[METALLIC],
        .seconds = frame->seconds,
        .ray_origin = surface->varyings.rays == ABSENT ? zeros : origins->origin,
        .ray_unit = unit,
    };
    count_part(batch->meter, PART_ARITHMETIC, 3); /* the position in world space */
    const uint32_t reports = batch->meter ? batch->meter->reports : 0;
    frame->user_shader(batch, &given, color);
    if (batch->meter && batch->meter->reports == reports) count_unknown(batch->meter);
}

/* Writes the ambient and the emitted light, and that of the lights that cast shadows. */
TW_INLINE void start_lighting(const tw_fragment_batch *batch, const DrawUniforms *uniforms,
                              SurfaceLanes *lanes, RayOrigins *origins, tw_lanes *color) {
    const FrameUniforms *frame = uniforms->frame;
    const ShaderMaterial *surface = uniforms->surface;
    const bool traced = surface->varyings.rays != ABSENT, lit = surface->model != SHADER_UNLIT,
               occluded = traced && lit && frame->occlusion_rays;
    tw_lanes openness;
    if (traced) find_ray_origins(batch, surface, origins);
    if (occluded) find_openness(batch, frame, origins, openness);
    start_with_ambient(batch, frame, surface, lanes, occluded ? openness : NULL, color);
    if (traced && lit && frame->shadows)
        add_shadowed_lights(surface->model, batch, frame, origins, lanes, color);
}

/* From a surface that is evaluated and located to its finished color and alpha. */
static void light_surface(const tw_fragment_batch *batch, const DrawUniforms *uniforms,
                          SurfaceLanes *lanes, tw_lanes *color) {
    const FrameUniforms *frame = uniforms->frame;
    const ShaderMaterial *surface = uniforms->surface;
    RayOrigins origins;
    start_lighting(batch, uniforms, lanes, &origins, color);
    const LightSet lights = unshadowed_lights(frame);
    add_lights(surface->model, batch, &lights, lanes, color);
    if (surface->blended) {
        copy_lanes(batch, color + 3, lanes->base + 3, 1);
    } else {
        apply_factor(batch, color[3], false, 1);
    }
    if (frame->user_shader) {
        run_user_shader(batch, uniforms, lanes, &origins, color);
        if (!surface->blended) apply_factor(batch, color[3], false, 1);
    }
    if (surface->model != SHADER_UNLIT) expose(batch, frame, color);
}

TW_INLINE void prepare_surface(const tw_fragment_batch *batch, SurfaceLanes *lanes) {
    const DrawUniforms *uniforms = batch->uniforms;
    evaluate_surface(batch, uniforms->surface, lanes);
    locate_surface(uniforms->surface->model, batch, uniforms->frame, batch->z, lanes);
}

static void prepare_extended_surface(const tw_fragment_batch *batch, SurfaceLanes *lanes,
                                     ExtensionLanes *extension) {
    prepare_surface(batch, lanes);
    lanes->extension = extension;
    SHADER(evaluate_extensions)(batch, lanes);
}

TW_INLINE void write_colors(const tw_fragment_batch *batch, SurfaceLanes *lanes) {
    const DrawUniforms *uniforms = batch->uniforms;
    tw_lanes *color = batch->out[TW_SLOT_COLOR];
    light_surface(batch, uniforms, lanes, color);
    for (uint32_t k = 1; k < uniforms->frame->color_outputs; k++)
        copy_lanes(batch, batch->out[TW_SLOT_COLOR + k], color, 4);
}

void SHADER(forward)(const tw_fragment_batch *batch) {
    SurfaceLanes lanes;
    prepare_surface(batch, &lanes);
    write_colors(batch, &lanes);
}

void SHADER(extended)(const tw_fragment_batch *batch) {
    SurfaceLanes lanes;
    ExtensionLanes extension;
    prepare_extended_surface(batch, &lanes, &extension);
    write_colors(batch, &lanes);
}

/* Moves the share of the base color that is transmitted to `passing`. */
static void split_base_color(const tw_fragment_batch *batch, SurfaceLanes *lanes,
                             tw_lanes *passing) {
    const ShaderMaterial *surface = ((const DrawUniforms *)batch->uniforms)->surface;
    apply_factor(batch, lanes->transmission[0], has_map(surface, MAP_TRANSMISSION),
                 surface->transmission);
    TW_EACH_LANE (i, batch) {
        float share = lanes->transmission[0][i] * (1 - lanes->finish[METALLIC][i]);
        tw_vec3 base = tw_vec3_load(lanes->base, i);
        tw_vec3_store(passing, i, tw_vec3_scale(base, share));
        tw_vec3_store(lanes->base, i, tw_vec3_scale(base, 1 - share));
    }
}

/* Thin glass, by programmable blending: what would be diffuse light comes from the pixel behind. */
void SHADER(glass)(const tw_fragment_batch *batch) {
    tw_lanes *color = batch->out[TW_SLOT_COLOR], filter[3], behind[4];
    SurfaceLanes lanes;
    prepare_surface(batch, &lanes);
    count_part(batch->meter, PART_GLASS, 1);
    split_base_color(batch, &lanes, filter);
    light_surface(batch, batch->uniforms, &lanes, color);
    look_through_sheet(batch, lanes.finish[ROUGHNESS], behind);
    TW_EACH_LANE (i, batch) {
        float n_v =
            tw_abs(tw_vec3_dot(tw_vec3_load(lanes.normal, i), tw_vec3_load(lanes.to_eye, i)));
        Reflectance lobe = reflectance_of(lanes.finish[ROUGHNESS][i], n_v);
        tw_vec3_store(
            filter, i,
            tw_vec3_scale(tw_vec3_load(filter, i), 1 - tw_fma(lobe.scale, 0.04F, lobe.bias)));
    }
    lay_glass_over_pixel(batch, filter, behind, color);
}

void SHADER(extended_glass)(const tw_fragment_batch *batch) {
    const float blur = ((const DrawUniforms *)batch->uniforms)->surface->extensions.blur;
    tw_lanes *color = batch->out[TW_SLOT_COLOR], filter[3], behind[4], roughness;
    SurfaceLanes lanes;
    ExtensionLanes own;
    prepare_extended_surface(batch, &lanes, &own);
    count_part(batch->meter, PART_EXTENDED_GLASS, 1);
    split_base_color(batch, &lanes, filter);
    TW_EACH_LANE (i, batch) {
        const tw_vec3 passing = tw_vec3_load(filter, i);
        const Reflectance lobe = reflectance_of(lanes.finish[ROUGHNESS][i], own.n_v[i]);
        const float entering = tw_max(1 - greatest_channel(dielectric_albedo(&own, i, lobe)), 0);
        tw_vec3_store(own.diffuse, i,
                      tw_vec3_scale(tw_vec3_load(own.diffuse, i), 1 - lanes.transmission[0][i]));
        tw_vec3_store(filter, i, tw_vec3_scale(passing, entering * own.base_share[i]));
        roughness[i] = lanes.finish[ROUGHNESS][i] * blur;
    }
    if (own.used & EXTENSION_VOLUME) {
        look_through_volume(batch, &lanes, roughness, filter, behind);
    } else {
        look_through_sheet(batch, roughness, behind);
    }
    light_surface(batch, batch->uniforms, &lanes, color);
    lay_glass_over_pixel(batch, filter, behind, color);
}

/* Programmable blending: the shader reads the pixel and applies the "screen" formula, which no
   fixed blend mode here has. Surfaces glow where they turn away from the eye. */
void SHADER(xray)(const tw_fragment_batch *batch) {
    const DrawUniforms *uniforms = batch->uniforms;
    tw_lanes *below = batch->stored[TW_SLOT_COLOR], *color = batch->out[TW_SLOT_COLOR];
    tw_lanes normals[3], to_eye[3];
    find_normals(batch, uniforms->surface, normals);
    find_eye_directions(batch, uniforms->frame, to_eye);
    count_part(batch->meter, PART_XRAY, 1);
    TW_EACH_LANE (i, batch) {
        float rim = 1 - tw_abs(tw_vec3_dot(tw_vec3_load(normals, i), tw_vec3_load(to_eye, i)));
        float glow = tw_fma(rim * rim, 0.25F, 0.015F);
        color[0][i] = tw_mix(below[0][i], 1, glow * 0.35F);
        color[1][i] = tw_mix(below[1][i], 1, glow * 0.7F);
        color[2][i] = tw_mix(below[2][i], 1, glow);
        color[3][i] = tw_mix(below[3][i], 1, glow);
    }
}

void SHADER(auxiliary)(const tw_fragment_batch *batch) {
    const DrawUniforms *uniforms = batch->uniforms;
    const ShaderMaterial *surface = uniforms->surface;
    const tw_vec3 forward = tw_vec3_scale(uniforms->frame->forward, uniforms->frame->unit);
    tw_lanes *normal = batch->out[AUXILIARY_NORMAL], *object = batch->out[AUXILIARY_OBJECT];
    SurfaceLanes lanes;
    count_unknown(batch->meter); /* its pass is no part of a frame's cost */
    sample_maps(batch, surface, &lanes);
    find_normals(batch, surface, lanes.normal);
    find_positions(batch, uniforms->frame, batch->z, lanes.position);
    float *depth = batch->out[AUXILIARY_DEPTH][0];
    const float *number = batch->varying[surface->varyings.number];
    TW_EACH_LANE (i, batch) {
        depth[i] = tw_vec3_dot(tw_vec3_load(lanes.position, i), forward);
        tw_vec3_store(
            normal, i,
            tw_vec3_fma(tw_vec3_load(lanes.normal, i), 0.5F, (tw_vec3){0.5F, 0.5F, 0.5F}));
        normal[3][i] = 1;
        int32_t bits = (int32_t)tw_min(tw_max(number[i], 0), 0x1p24F);
        for (int k = 0; k < 4; k++) object[k][i] = (float)(bits >> 8 * k & 255) / 255;
    }
}

void SHADER(deferred_surface)(const tw_fragment_batch *batch) {
    const DrawUniforms *uniforms = batch->uniforms;
    const ShaderMaterial *surface = uniforms->surface;
    tw_lanes *base = batch->out[GBUFFER_BASE], *normal = batch->out[GBUFFER_NORMAL],
             *light = batch->out[GBUFFER_LIGHT];
    SurfaceLanes lanes;
    evaluate_surface(batch, surface, &lanes);
    /* The G-buffer has no room for what rays start from, so shadowed lights are added here. */
    const bool traced = surface->varyings.rays != ABSENT;
    if (surface->environment != ABSENT || traced)
        find_eye_directions(batch, uniforms->frame, lanes.to_eye);
    if (traced) copy_lanes(batch, lanes.position, batch->varying + surface->varyings.rays, 3);
    RayOrigins origins;
    start_lighting(batch, uniforms, &lanes, &origins, light);
    copy_lanes(batch, base, lanes.base, 3);
    if (surface->model == SHADER_PBR) {
        copy_lanes(batch, base + 3, lanes.finish + METALLIC, 1);
        copy_lanes(batch, light + 3, lanes.finish + ROUGHNESS, 1);
    } else {
        apply_factor(batch, base[3], false, 0);
        apply_factor(batch, light[3], false, surface->model == SHADER_UNLIT ? -1.0F : 1.0F);
    }
    if (surface->model == SHADER_UNLIT) {
        for (int k = 0; k < 2; k++) apply_factor(batch, normal[k], false, 0);
        return;
    }
    count_part(batch->meter, PART_PACK_NORMAL, 1);
    TW_EACH_LANE (i, batch) {
        tw_vec3 point = to_octahedron(tw_vec3_load(lanes.normal, i));
        normal[0][i] = point.x;
        normal[1][i] = point.y;
    }
}

/* The G-buffer has no room for extensions. So such a surface is lit in full here, and stored as an
   unlit one of its final color. */
void SHADER(deferred_extended)(const tw_fragment_batch *batch) {
    SurfaceLanes lanes;
    ExtensionLanes extension;
    prepare_extended_surface(batch, &lanes, &extension);
    light_surface(batch, batch->uniforms, &lanes, batch->out[GBUFFER_LIGHT]);
    apply_factor(batch, batch->out[GBUFFER_LIGHT][3], false, -1);
    for (int k = 0; k < 4; k++) apply_factor(batch, batch->out[GBUFFER_BASE][k], false, 0);
    for (int k = 0; k < 2; k++) apply_factor(batch, batch->out[GBUFFER_NORMAL][k], false, 0);
}

void SHADER(deferred_light)(const tw_fragment_batch *batch) {
    const FrameUniforms *frame = batch->uniforms;
    tw_lanes *normal = batch->stored[GBUFFER_NORMAL], *before = batch->stored[GBUFFER_LIGHT],
             *light = batch->out[GBUFFER_LIGHT];
    SurfaceLanes lanes;
    lanes.extension = NULL;
    copy_lanes(batch, lanes.base, batch->stored[GBUFFER_BASE], 3);
    copy_lanes(batch, lanes.finish + METALLIC, batch->stored[GBUFFER_BASE] + 3, 1);
    copy_lanes(batch, lanes.finish + ROUGHNESS, before + 3, 1);
    copy_lanes(batch, light, before, 4);
    count_part(batch->meter, PART_UNPACK_NORMAL, 1);
    TW_EACH_LANE (i, batch) {
        float up = 1 - tw_abs(normal[0][i]) - tw_abs(normal[1][i]), below = tw_min(up, 0);
        tw_vec3 n = {unfold(normal[0][i], below), up, unfold(normal[1][i], below)};
        /* An unlit surface gets no normal, so no light reaches it. */
        tw_vec3_store(lanes.normal, i,
                      tw_vec3_scale(tw_vec3_normalize(n), before[3][i] < 0 ? 0.0F : 1.0F));
    }
    locate_surface(frame->model, batch, frame, batch->stored[TW_SLOT_DEPTH][0], &lanes);
    const LightSet lights = unshadowed_lights(frame);
    add_lights(frame->model, batch, &lights, &lanes, light);
}

void SHADER(deferred_color)(const tw_fragment_batch *batch) {
    tw_lanes *light = batch->stored[GBUFFER_LIGHT], *color = batch->out[TW_SLOT_COLOR];
    copy_lanes(batch, color, light, 3);
    expose(batch, batch->uniforms, color);
    count_part(batch->meter, PART_ARITHMETIC, 4); /* a comparison, and a choice for each channel */
    for (int k = 0; k < 3; k++) {
        TW_EACH_LANE (i, batch) {
            float unlit = light[k][i], exposed = color[k][i];
            color[k][i] = light[3][i] < 0 ? unlit : exposed;
        }
    }
    apply_factor(batch, color[3], false, 1);
}
