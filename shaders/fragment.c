#include "shaders/lighting.h"

void SHADER(mesh_alpha)(const tw_fragment_batch *batch) {
    const Surface *surface = ((const DrawUniforms *)batch->uniforms)->surface;
    if (surface->bindings[MAP_BASE_COLOR] != ABSENT) {
        tw_coordinates at = tw_coordinates_from(
            batch, (uint32_t)surface->varyings.uv[surface->uv_sets[MAP_BASE_COLOR]]);
        batch->sample(
            batch, &at,
            &(tw_lookup){(uint32_t)surface->bindings[MAP_BASE_COLOR], TW_ALPHA, batch->out[0]}, 1);
    }
    float *alpha = batch->out[0][3];
    const float bias = surface->alpha_bias;
    finish_base_channel(batch, surface, 3, alpha);
    TW_EACH_LANE (i, batch) alpha[i] += bias;
}

TW_INLINE void copy_lanes(const tw_fragment_batch *batch, tw_lanes *to, tw_lanes *from,
                          int channels) {
    for (int k = 0; k < channels; k++) {
        TW_EACH_LANE (i, batch) to[k][i] = from[k][i];
    }
}

void SHADER(forward)(const tw_fragment_batch *batch) {
    const DrawUniforms *uniforms = batch->uniforms;
    const Surface *surface = uniforms->surface;
    tw_lanes *color = batch->out[TW_SLOT_COLOR];
    SurfaceLanes lanes;
    evaluate_surface(batch, surface, &lanes);
    start_with_ambient(batch, surface, &lanes, color);
    add_lights(surface->model, batch, uniforms->frame, &lanes, batch->z, color);
    if (surface->blended) {
        copy_lanes(batch, color + 3, lanes.base + 3, 1);
    } else {
        apply_factor(batch, color[3], false, 1);
    }
    for (uint32_t k = 1; k < uniforms->frame->color_outputs; k++)
        copy_lanes(batch, batch->out[TW_SLOT_COLOR + k], color, 4);
}

/* Programmable blending: the shader reads the pixel and applies the "screen" formula, which no
   fixed blend mode here has. Surfaces glow where they turn away from the eye. */
void SHADER(xray)(const tw_fragment_batch *batch) {
    const DrawUniforms *uniforms = batch->uniforms;
    tw_lanes *below = batch->stored[TW_SLOT_COLOR], *color = batch->out[TW_SLOT_COLOR];
    tw_lanes normals[3], to_eye[3];
    find_normals(batch, uniforms->surface, normals);
    find_eye_directions(batch, uniforms->frame, to_eye);
    TW_EACH_LANE (i, batch) {
        float rim = 1 - tw_abs(tw_vec3_dot(tw_vec3_load(normals, i), tw_vec3_load(to_eye, i)));
        float glow = tw_fma(rim * rim, 0.25F, 0.015F);
        color[0][i] = tw_mix(below[0][i], 1, glow * 0.35F);
        color[1][i] = tw_mix(below[1][i], 1, glow * 0.7F);
        color[2][i] = tw_mix(below[2][i], 1, glow);
        color[3][i] = tw_mix(below[3][i], 1, glow);
    }
}

/* Reflects the lower half of an octahedron over the upper one's edges, and back. */
TW_INLINE float unfold(float value, float below) {
    return value < 0 ? value - below : value + below;
}

void SHADER(deferred_surface)(const tw_fragment_batch *batch) {
    const Surface *surface = ((const DrawUniforms *)batch->uniforms)->surface;
    tw_lanes *base = batch->out[GBUFFER_BASE], *normal = batch->out[GBUFFER_NORMAL],
             *light = batch->out[GBUFFER_LIGHT];
    SurfaceLanes lanes;
    evaluate_surface(batch, surface, &lanes);
    start_with_ambient(batch, surface, &lanes, light);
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
    TW_EACH_LANE (i, batch) {
        tw_vec3 n = tw_vec3_load(lanes.normal, i);
        n = tw_vec3_scale(n, 1 / (tw_abs(n.x) + tw_abs(n.y) + tw_abs(n.z)));
        normal[0][i] = unfold(n.x, tw_max(-n.y, 0));
        normal[1][i] = unfold(n.z, tw_max(-n.y, 0));
    }
}

void SHADER(deferred_light)(const tw_fragment_batch *batch) {
    const FrameUniforms *frame = batch->uniforms;
    tw_lanes *normal = batch->stored[GBUFFER_NORMAL], *before = batch->stored[GBUFFER_LIGHT],
             *light = batch->out[GBUFFER_LIGHT];
    SurfaceLanes lanes;
    copy_lanes(batch, lanes.base, batch->stored[GBUFFER_BASE], 3);
    copy_lanes(batch, lanes.finish + METALLIC, batch->stored[GBUFFER_BASE] + 3, 1);
    copy_lanes(batch, lanes.finish + ROUGHNESS, before + 3, 1);
    copy_lanes(batch, light, before, 4);
    TW_EACH_LANE (i, batch) {
        float up = 1 - tw_abs(normal[0][i]) - tw_abs(normal[1][i]), below = tw_min(up, 0);
        tw_vec3 n = {unfold(normal[0][i], below), up, unfold(normal[1][i], below)};
        /* An unlit surface gets no normal, so no light reaches it. */
        tw_vec3_store(lanes.normal, i,
                      tw_vec3_scale(tw_vec3_normalize(n), before[3][i] < 0 ? 0.0F : 1.0F));
    }
    add_lights(frame->model, batch, frame, &lanes, batch->stored[TW_SLOT_DEPTH][0], light);
}

void SHADER(deferred_color)(const tw_fragment_batch *batch) {
    copy_lanes(batch, batch->out[TW_SLOT_COLOR], batch->stored[GBUFFER_LIGHT], 3);
    apply_factor(batch, batch->out[TW_SLOT_COLOR][3], false, 1);
}

void SHADER(copy_texture)(const tw_fragment_batch *batch) {
    const CopyUniforms place = *(const CopyUniforms *)batch->uniforms;
    const float *x = batch->x, *y = batch->y;
    tw_lanes u, v;
    TW_EACH_LANE (i, batch) {
        u[i] = (x[i] - place.x) / place.width;
        v[i] = (y[i] - place.y) / place.height;
    }
    batch->sample(batch, &(tw_coordinates){u, v, u, v},
                  &(tw_lookup){0, TW_RGBA, batch->out[TW_SLOT_COLOR]}, 1);
}
