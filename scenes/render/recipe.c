#include "scenes/render/recipe.h"

_Static_assert((int)MAP_COUNT == (int)SCENE_MAP_COUNT &&
                   (int)MAP_OCCLUSION == (int)SCENE_MAP_OCCLUSION &&
                   (int)SHADER_UV_SETS == (int)SCENE_UV_SETS,
               "the shaders list maps and UV sets as scenes do");

PixelFormat pixel_format_of(const RenderOptions *options) {
    static const PixelFormat formats[] = {{TW_FORMAT_RGBA8_SRGB, 1},
                                          {TW_FORMAT_RGB10_A2, 1},
                                          {TW_FORMAT_RGBA16F, 1},
                                          {TW_FORMAT_RGBA16F, 2}};
    return formats[options->settings.value[TW_SETTING_PIXEL_FORMAT]];
}

static void bind_maps(Recipe *recipe, const Assets *assets, const SceneMaterial *material,
                      ShaderKind shader) {
    Surface *surface = &recipe->surface;
    const SceneMap *maps = material->maps;
    surface->occlusion_in_metallic_roughness =
        material_samples(material, shader, SCENE_MAP_OCCLUSION) &&
        memcmp(&maps[SCENE_MAP_OCCLUSION], &maps[SCENE_MAP_METALLIC_ROUGHNESS], sizeof *maps) == 0;
    for (SceneMapKind map = 0; map < SCENE_MAP_COUNT; map++) {
        surface->bindings[map] = ABSENT;
        surface->uv_sets[map] = maps[map].uv_set;
        if (!material_samples(material, shader, map) ||
            (map == SCENE_MAP_OCCLUSION && surface->occlusion_in_metallic_roughness))
            continue;
        surface->bindings[map] = (int32_t)recipe->binding_count;
        recipe->bindings[recipe->binding_count++] =
            (tw_binding){assets_texture(assets, material, map), maps[map].sampler};
    }
}

static int32_t place_varying(VertexLayout *layout, bool needed, uint32_t floats) {
    if (!needed) return ABSENT;
    layout->floats += floats;
    return (int32_t)(layout->floats - floats);
}

static void lay_out_varyings(Surface *surface) {
    VertexLayout *layout = &surface->varyings;
    for (uint32_t set = 0; set < SHADER_UV_SETS; set++) {
        bool used = false;
        for (int map = 0; map < MAP_COUNT; map++)
            used |= surface->bindings[map] != ABSENT && surface->uv_sets[map] == set;
        layout->uv[set] = place_varying(layout, used, 2);
    }
    layout->color = place_varying(
        layout, surface->attributes.color != ABSENT && surface->model != SHADER_XRAY, 4);
    layout->normal = place_varying(layout, surface->model != SHADER_UNLIT, 3);
    layout->tangent = place_varying(layout, surface->bindings[MAP_NORMAL] != ABSENT, 4);
}

static uint32_t varying_bits(int32_t first, uint32_t bits) {
    return first == ABSENT ? 0 : bits << first;
}

static Relief relief_of(const Scene *scene, const SceneRelief *relief) {
    Relief result = {.level = (float)relief->tessellation,
                     .detail_distance = (float)relief->detail_distance,
                     .height_scale = relief->height_scale,
                     .spike_height = relief->spike_height};
    if (relief->height_image != SCENE_NONE) {
        const SceneImage *image = &scene->images[relief->height_image];
        result.heights =
            (tw_pixels){image->bytes, (size_t)image->width * 4, image->width, image->height};
    }
    return result;
}

static void choose_fragment_stage(tw_pipeline *pipeline, const Surface *surface,
                                  const RenderOptions *options, const ShaderSet *shaders) {
    if (surface->model == SHADER_XRAY) {
        pipeline->shader.fragment = shaders->xray;
        pipeline->reads = 1 << TW_SLOT_COLOR;
        pipeline->depth_read_only = true;
        pipeline->cull = TW_CULL_NONE;
    } else if (options->deferred && !surface->blended) {
        pipeline->shader.fragment = shaders->deferred_surface;
        pipeline->writes = 1 << GBUFFER_BASE | 1 << GBUFFER_NORMAL | 1 << GBUFFER_LIGHT;
    } else {
        pipeline->shader.fragment = shaders->forward;
        pipeline->writes = (1U << pixel_format_of(options).attachments) - 1;
        pipeline->needs_z = options->light_count > 0;
        pipeline->blend = surface->blended ? TW_BLEND_OVER : TW_BLEND_NONE;
        pipeline->depth_read_only = surface->blended;
    }
}

static tw_pipeline pipeline_for(const Surface *surface, const SceneMaterial *material,
                                const RenderOptions *options, const ShaderSet *shaders) {
    const VertexLayout *varyings = &surface->varyings;
    const bool masked = material->alpha_mode == SCENE_MASK && surface->model != SHADER_XRAY;
    const bool spiked = material->relief.spike_height != 0;
    tw_pipeline pipeline = {
        .shader = {.tessellation =
                       material->relief.detail_distance > 0 ? shaders->mesh_levels : NULL,
                   .amplify = spiked ? shader_raise_spike : NULL,
                   .position = shaders->mesh_position,
                   .varyings = shaders->mesh_varyings,
                   .alpha = shaders->mesh_alpha},
        .varying_count = varyings->floats + surface->extra_varyings,
        .derivative_varyings = varying_bits(varyings->uv[0], 3) | varying_bits(varyings->uv[1], 3),
        .alpha_varyings = varying_bits(varyings->uv[surface->uv_sets[MAP_BASE_COLOR]], 3) |
                          varying_bits(varyings->color, 8),
        .tessellation_level = material->relief.tessellation,
        .amplification_limit = SPIKE_TRIANGLES,
        .cull = material->double_sided ? TW_CULL_NONE : TW_CULL_BACK,
        .alpha_cutoff = material->alpha_cutoff,
        .centroid = true,
        .sample_shading = options->sample_shading == SAMPLE_SHADING_ALL ||
                          (options->sample_shading == SAMPLE_SHADING_MASKED && masked),
    };
    if (masked)
        pipeline.alpha_mode = options->settings.value[TW_SETTING_ALPHA_TO_COVERAGE]
                                  ? TW_ALPHA_TO_COVERAGE
                                  : TW_ALPHA_TEST;
    choose_fragment_stage(&pipeline, surface, options, shaders);
    return pipeline;
}

void recipe_prepare(Recipe *recipe, const Assets *assets, const ScenePrimitive *primitive,
                    const RenderOptions *options, const ShaderSet *shaders) {
    const SceneMaterial *material = &assets->scene->materials[primitive->material];
    const uint32_t *settings = options->settings.value;
    *recipe =
        (Recipe){.surface = {
                     .model = material_model(material, options->shader),
                     .metallic = material->metallic,
                     .roughness = material->roughness,
                     .normal_scale = material->normal_scale,
                     .occlusion_strength = material->occlusion_strength,
                     /* So that half of the samples are covered at the cutoff. */
                     .alpha_bias =
                         settings[TW_SETTING_ALPHA_TO_COVERAGE] ? 0.5F - material->alpha_cutoff : 0,
                     .blended = material->alpha_mode == SCENE_BLEND,
                     .attributes = primitive_layout(primitive),
                     .relief = relief_of(assets->scene, &material->relief),
                 }};
    Surface *surface = &recipe->surface;
    memcpy(surface->base_color, material->base_color, sizeof surface->base_color);
    if (surface->model == SHADER_PBR)
        memcpy(surface->emissive, material->emissive, sizeof surface->emissive);
    bind_maps(recipe, assets, material, options->shader);
    lay_out_varyings(surface);
    uint32_t room = TW_MAX_VARYINGS - surface->varyings.floats,
             extra = settings[TW_SETTING_EXTRA_VARYINGS];
    surface->extra_varyings = extra < room ? extra : room;
    recipe->pipelines[0] = recipe->pipelines[1] = pipeline_for(surface, material, options, shaders);
    recipe->pipelines[1].clockwise_front = true;
}
