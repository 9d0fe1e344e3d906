#include "renderer/glsl/draws.h"

#include <stdlib.h>

/* Of all the loops of one batch together. A picture of such batches would take many minutes. */
enum { MOST_LOOP_TURNS = 100000 };

/* It has floats because no byte stands for exactly a half. */
static tw_texture *create_texel(float red, float green, const char *label, tw_error *error) {
    const float texel[4] = {red, green, 1, 1};
    tw_texture *texture = tw_texture_create(
        &(tw_texture_desc){1, 1, TW_FORMAT_RGBA32F, .levels = {texel}, .level_count = 1}, error);
    tw_texture_set_label(texture, label);
    return texture;
}

static bool fill_draws(GlslDraws *glsl, tw_isa isa, uint32_t primitive_count, tw_error *error) {
    glsl->pipeline = glsl_shader_translate(glsl->shader, isa, glsl->samples, error);
    if (!glsl->pipeline) return false;
    const SpirvInterface *interface = glsl->interface = spirv_pipeline_interface(glsl->pipeline);
    for (uint32_t i = 0; i < interface->pipeline.varying_count; i++)
        glsl->locations |= 1U << interface->varying_components[i] / 4;
    glsl->white = create_texel(1, 1, "missing map", error);
    glsl->flat_normal = create_texel(0.5F, 0.5F, "missing normal map", error);
    glsl->draws = calloc((size_t)primitive_count + 1, sizeof *glsl->draws);
    glsl->uniform_words =
        calloc((size_t)primitive_count * interface->uniform_words + 1, sizeof(uint32_t));
    return glsl->white && glsl->flat_normal &&
           ((glsl->draws && glsl->uniform_words) || TW_OUT_OF_MEMORY(error));
}

GlslDraws *glsl_draws_create(const RenderOptions *options, const GpuOptions *gpu, tw_isa isa,
                             uint32_t primitive_count, tw_error *error) {
    GlslDraws *glsl = malloc(sizeof *glsl);
    if (!glsl) {
        (void)TW_OUT_OF_MEMORY(error);
        return NULL;
    }
    *glsl = (GlslDraws){.shader = options->glsl_shader,
                        .built_in = shader_set(isa),
                        .samples = options->samples ? options->samples : 1,
                        .alpha_to_coverage = gpu->settings.value[TW_SETTING_ALPHA_TO_COVERAGE],
                        .loop_limit.most_turns = MOST_LOOP_TURNS};
    if (fill_draws(glsl, isa, primitive_count, error)) return glsl;
    glsl_draws_destroy(glsl);
    return NULL;
}

void glsl_draws_destroy(GlslDraws *glsl) {
    if (!glsl) return;
    spirv_pipeline_destroy(glsl->pipeline);
    tw_texture_destroy(glsl->white);
    tw_texture_destroy(glsl->flat_normal);
    free(glsl->draws);
    free(glsl->uniform_words);
    free(glsl);
}

static tw_binding binding_for(const GlslDraws *glsl, const DrawState *state, MapKind kind) {
    const ShaderMaterial *surface = &state->surface;
    int32_t binding = surface->maps[kind].binding;
    if (kind == MAP_OCCLUSION && surface->occlusion_in_metallic_roughness)
        binding = surface->maps[MAP_METALLIC_ROUGHNESS].binding;
    if (kind == MAP_METALLIC_ROUGHNESS && surface->specular_glossiness) binding = ABSENT;
    if (binding != ABSENT) return state->bindings[binding];
    return (tw_binding){.texture = kind == MAP_NORMAL ? glsl->flat_normal : glsl->white};
}

void glsl_bind_maps(const GlslDraws *glsl, DrawState *state) {
    const DrawState for_pbr = *state;
    const SpirvInterface *interface = glsl->interface;
    state->binding_count = interface->texture_count;
    for (uint32_t i = 0; i < interface->texture_count; i++)
        state->bindings[i] = binding_for(glsl, &for_pbr, interface->textures[i].image_slot);
    for (MapKind kind = 0; kind < MAP_COUNT; kind++) state->surface.maps[kind].binding = ABSENT;
    if (!for_pbr.surface.masked || for_pbr.surface.maps[MAP_BASE_COLOR].binding == ABSENT) return;
    state->surface.maps[MAP_BASE_COLOR].binding = (int32_t)state->binding_count;
    state->bindings[state->binding_count++] = binding_for(glsl, &for_pbr, MAP_BASE_COLOR);
}

int32_t glsl_varying_of(const ShaderMaterial *surface, uint32_t component) {
    const VertexLayout *layout = &surface->varyings;
    const GlslLocation location = component / 4;
    const int32_t first = location == GLSL_POSITION ? layout->position
                          : location == GLSL_NORMAL ? layout->normal
                          : location == GLSL_COLOR  ? layout->color
                          : location == GLSL_TANGENT
                              ? layout->tangent
                              : layout->uv[surface->maps[glsl_map_at(location)].uv_set];
    return first == ABSENT ? ABSENT : first + (int32_t)(component % 4);
}

/* Carries `flat` and `noperspective` over to the varyings that the vertex shader writes. */
static void choose_interpolation(const GlslDraws *glsl, const ShaderMaterial *surface,
                                 tw_pipeline *pipeline) {
    const tw_pipeline *own = &glsl->interface->pipeline;
    for (uint32_t i = 0; i < own->varying_count; i++) {
        const int32_t varying = glsl_varying_of(surface, glsl->interface->varying_components[i]);
        if (varying == ABSENT) continue;
        pipeline->flat_varyings |= (own->flat_varyings >> i & 1) << varying;
        pipeline->linear_varyings |= (own->linear_varyings >> i & 1) << varying;
    }
    pipeline->linear_varyings &= ~pipeline->flat_varyings;
    pipeline->centroid = false; /* in GLSL each input asks for that itself */
    pipeline->sample_shading |= own->sample_shading;
}

void glsl_choose_fragment_stage(const GlslDraws *glsl, const ShaderMaterial *surface,
                                tw_pipeline *pipeline) {
    const tw_pipeline *own = &glsl->interface->pipeline;
    choose_interpolation(glsl, surface, pipeline);
    pipeline->shader.fragment = glsl_shade_color;
    pipeline->needs_z = own->needs_z;
    pipeline->needs_ids = own->needs_ids;
    pipeline->writes_depth = own->writes_depth;
    pipeline->early_tests = own->early_tests;
    if (own->discards || own->writes_depth) {
        /* Such a shader runs before the tests, and can have no alpha stage. */
        pipeline->discards = own->discards || surface->masked;
        pipeline->alpha_mode = TW_ALPHA_IGNORED;
    } else if (own->shader.alpha) {
        pipeline->shader.alpha = glsl_shade_coverage;
        pipeline->alpha_mode = TW_ALPHA_SAMPLE_MASK;
        pipeline->alpha_varyings = tw_varyings(0, surface->varyings.floats);
    }
}

bool glsl_check_state(const GlslDraws *glsl, const DrawState *state, tw_error *error) {
    const tw_pipeline *pipeline = state->pipelines;
    if (!pipeline->needs_ids || !(pipeline->tessellation_level || pipeline->shader.amplify))
        return true;
    return TW_FAIL(error, TW_ERROR_UNSUPPORTED,
                   "%s: a tessellated surface has no gl_PrimitiveID, gl_SampleID, gl_SampleMaskIn "
                   "or centroid inputs",
                   glsl->shader->path);
}

static GlslUniforms uniforms_for(const ShaderMaterial *surface, const FrameUniforms *frame,
                                 const RenderOptions *options) {
    const bool glossy = surface->specular_glossiness;
    GlslUniforms values = {
        .eye = {frame->eye.x, frame->eye.y, frame->eye.z},
        .sun_direction = {frame->to_sun.x, frame->to_sun.y, frame->to_sun.z},
        .time = {frame->seconds},
        .resolution = {(float)options->width, (float)options->height},
        .metallic_factor = {glossy ? 0 : surface->metallic},
        .roughness_factor = {glossy ? 1 - surface->roughness : surface->roughness},
        .normal_scale = {surface->normal_scale},
        .occlusion_strength = {surface->occlusion_strength},
    };
    memcpy(values.base_color_factor, surface->base_color, sizeof values.base_color_factor);
    memcpy(values.emissive_factor, surface->emissive, sizeof values.emissive_factor);
    return values;
}

void glsl_prepare_draw(GlslDraws *glsl, uint32_t primitive, const DrawState *state,
                       const FrameUniforms *frame, const RenderOptions *options) {
    GlslDraw *draw = &glsl->draws[primitive];
    const SpirvBuffer buffer = {&draw->values, sizeof draw->values};
    *draw = (GlslDraw){
        glsl,
        state,
        uniforms_for(&state->surface, frame, options),
        buffer,
        {.pipeline = glsl->pipeline,
         .buffers = &draw->buffer,
         .buffer_count = 1,
         .textures = state->bindings,
         .push_constants = buffer,
         .uniforms = glsl->uniform_words + (size_t)primitive * glsl->interface->uniform_words,
         .color_slots = {TW_SLOT_COLOR},
         .loop_limit = &glsl->loop_limit}};
    spirv_draw_prepare(&draw->spirv);
}

bool glsl_check_loops(GlslDraws *glsl, tw_error *error) {
    if (!glsl->loop_limit.stopped) return true;
    glsl->loop_limit.stopped = NULL;
    return TW_FAIL(error, TW_ERROR_INVALID,
                   "%s: stopped after %d turns of its loops; one of them may never end",
                   glsl->shader->path, MOST_LOOP_TURNS);
}
