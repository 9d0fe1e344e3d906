#include "renderer/draw_state.h"

#include "renderer/extensions.h"
#include "renderer/glsl/draws.h"
#include "renderer/packing.h"
#include "renderer/shadows.h"

_Static_assert((int)MAP_COUNT == (int)SCENE_MAP_COUNT &&
                   (int)MAP_OCCLUSION == (int)SCENE_MAP_OCCLUSION &&
                   (int)CORE_MAP_COUNT == (int)SCENE_CORE_MAP_COUNT &&
                   (int)SHADER_UV_SETS == (int)SCENE_UV_SETS,
               "the shaders list maps and UV sets as scenes do");

PixelFormat pixel_format_of(const tw_settings *settings) {
    static const PixelFormat formats[] = {{TW_FORMAT_RGBA8_SRGB, 1},
                                          {TW_FORMAT_RGB10_A2, 1},
                                          {TW_FORMAT_RGBA16F, 1},
                                          {TW_FORMAT_RGBA16F, 2}};
    return formats[settings->value[TW_SETTING_PIXEL_FORMAT]];
}

static bool is_glass(const SceneMaterial *material, ShaderKind model) {
    return model == SHADER_PBR && material->transmission > 0;
}

bool material_needs_backdrop(const SceneMaterial *material, ShaderKind shader) {
    return is_glass(material, material_model(material, shader)) &&
           (material->roughness > 0.05F || material->specular_glossiness);
}

static tw_sampler sampler_with(const RenderOptions *options, tw_sampler sampler) {
    const TextureFilter filter = options->texture_filter;
    if (filter != TEXTURE_FILTER_OWN) {
        sampler.magnify = sampler.minify =
            filter == TEXTURE_FILTER_NEAREST ? TW_FILTER_NEAREST : TW_FILTER_LINEAR;
        sampler.mip = filter == TEXTURE_FILTER_TRILINEAR ? TW_MIP_LINEAR : TW_MIP_NONE;
    }
    if (sampler.minify == TW_FILTER_LINEAR && sampler.mip != TW_MIP_NONE && options->anisotropy > 1)
        sampler.anisotropy = options->anisotropy;
    return sampler;
}

static int32_t bind(DrawState *state, const tw_texture *texture, tw_sampler sampler) {
    if (!texture) return ABSENT;
    state->bindings[state->binding_count] = (tw_binding){texture, sampler};
    return (int32_t)state->binding_count++;
}

static bool rides(const DrawStateSources *sources, const SceneMaterial *material, ShaderKind model,
                  SceneMapKind kind) {
    return material_samples(material, model, 0, kind) &&
           sources->assets->textures[material->maps[kind].image].rides;
}

/* glTF adds emission even to the lines and points that it leaves unlit for want of normals. */
static bool emits(const SceneMaterial *material, const RenderOptions *options) {
    return material_model(material, options->shader) == SHADER_PBR;
}

static void bind_maps(DrawState *state, const DrawStateSources *sources,
                      const SceneMaterial *material) {
    ShaderMaterial *surface = &state->surface;
    ShaderExtensions *extensions = &surface->extensions;
    const SceneMap *maps = material->maps, *occlusion = &maps[SCENE_MAP_OCCLUSION],
                   *finish = &maps[SCENE_MAP_METALLIC_ROUGHNESS];
    surface->occlusion_in_metallic_roughness =
        material_samples(material, surface->model, 0, SCENE_MAP_OCCLUSION) &&
        !material->specular_glossiness && occlusion->image == finish->image &&
        maps_share_lookup(occlusion, finish);
    surface->finish_in_alphas =
        rides(sources, material, surface->model, SCENE_MAP_METALLIC_ROUGHNESS);
    surface->occlusion_in_emissive = rides(sources, material, surface->model, SCENE_MAP_OCCLUSION);
    for (SceneMapKind kind = 0; kind < SCENE_MAP_COUNT; kind++) {
        SurfaceMap *map = &surface->maps[kind];
        const SceneMap plain = {.uv_set = maps[kind].uv_set, .transform = {{1, 0, 0}, {0, 1, 0}}};
        *map = (SurfaceMap){.binding = ABSENT,
                            .uv_set = maps[kind].uv_set,
                            .transformed = !maps_share_coordinates(&maps[kind], &plain)};
        memcpy(map->transform, maps[kind].transform, sizeof map->transform);
        const bool emitted = kind == SCENE_MAP_EMISSIVE && emits(material, sources->options);
        if (!material_samples(material, emitted ? SHADER_PBR : surface->model, extensions->used,
                              kind) ||
            rides(sources, material, surface->model, kind) ||
            (kind == SCENE_MAP_OCCLUSION && surface->occlusion_in_metallic_roughness))
            continue;
        const tw_sampler sampler = sampler_with(sources->options, maps[kind].sampler);
        map->binding = bind(state, assets_texture(sources->assets, material, kind), sampler);
        if (map->binding == ABSENT) continue; /* as for lines under a shader that loads no maps */
        const bool core = (int)kind < SCENE_CORE_MAP_COUNT;
        SceneMapKind leader = core ? SCENE_MAP_BASE_COLOR : SCENE_MAP_SPECULAR;
        while (surface->maps[leader].binding == ABSENT ||
               !(leader == kind || maps_share_coordinates(&maps[leader], &maps[kind])))
            leader++;
        surface->maps[leader].group |= 1U << kind;
        *(core ? &surface->leading_maps : &extensions->leading_maps) |= 1U << leader;
    }
    const tw_sampler clamped = {.wrap_u = TW_WRAP_CLAMP, .wrap_v = TW_WRAP_CLAMP};
    surface->environment =
        bind(state, surface->model == SHADER_PBR ? sources->environment : NULL, clamped);
    const tw_texture *backdrop =
        material_needs_backdrop(material, surface->model) ? sources->backdrop : NULL;
    surface->backdrop =
        bind(state, extensions->used & EXTENSION_VOLUME ? sources->refracted : backdrop, clamped);
    extensions->sheen_albedo = bind(
        state, extensions->used & EXTENSION_SHEEN ? sources->assets->sheen_albedo : NULL, clamped);
}

static ShaderExtensions extensions_of(const ShaderMaterial *surface,
                                      const ScenePrimitive *primitive,
                                      const DrawStateSources *sources) {
    const SceneMaterial *material = &sources->assets->scene->materials[primitive->material];
    if (surface->model != SHADER_PBR || sources->auxiliary) return (ShaderExtensions){0};
    uint32_t used = extensions_in_use(material, sources->options);
    if (!sources->refracted || !is_glass(material, surface->model))
        used &= ~(uint32_t)EXTENSION_VOLUME;
    const bool has_tangents = primitive->topology == TW_TRIANGLES;
    ShaderExtensions extensions = extensions_for_shader(&material->extensions, used);
    if (!has_tangents) extensions.anisotropy = extensions.clearcoat_normal_scale = 0;
    return extensions;
}

static int32_t place_varying(VertexLayout *layout, bool needed, uint32_t floats) {
    if (!needed) return ABSENT;
    layout->floats += floats;
    return (int32_t)(layout->floats - floats);
}

/* Only what the shader or the alpha test reads, and the mesh has. */
static void lay_out_for_glsl(ShaderMaterial *surface, uint32_t locations) {
    const VertexLayout *in = &surface->attributes;
    VertexLayout *layout = &surface->varyings;
    if (surface->maps[MAP_BASE_COLOR].binding != ABSENT) locations |= 1 << GLSL_UV;
    if (surface->masked) locations |= 1 << GLSL_COLOR;
    for (uint32_t set = 0; set < SHADER_UV_SETS; set++) {
        bool used = false;
        for (GlslLocation at = 0; at < GLSL_LOCATION_COUNT; at++) {
            const int32_t map = glsl_map_at(at);
            used |= locations >> at & 1 && map != ABSENT && surface->maps[map].uv_set == set;
        }
        layout->uv[set] = place_varying(layout, used && in->uv[set] != ABSENT, 2);
    }
    layout->color = place_varying(layout, locations >> GLSL_COLOR & 1 && in->color != ABSENT, 4);
    layout->normal = place_varying(layout, locations >> GLSL_NORMAL & 1 && in->normal != ABSENT, 3);
    layout->tangent =
        place_varying(layout, locations >> GLSL_TANGENT & 1 && in->tangent != ABSENT, 4);
    layout->position = place_varying(layout, locations >> GLSL_POSITION & 1, 3);
    layout->number = layout->rays = layout->joints = ABSENT;
}

static void lay_out_varyings(ShaderMaterial *surface, const DrawStateSources *sources) {
    VertexLayout *layout = &surface->varyings;
    const bool for_user = sources->options->user_shader != NULL;
    for (uint32_t set = 0; set < SHADER_UV_SETS; set++) {
        bool used = for_user && set == 0 && surface->attributes.uv[0] != ABSENT;
        for (int map = 0; map < MAP_COUNT; map++)
            used |= surface->maps[map].binding != ABSENT && surface->maps[map].uv_set == set;
        layout->uv[set] = place_varying(layout, used, 2);
    }
    layout->color = place_varying(
        layout, surface->attributes.color != ABSENT && surface->model != SHADER_XRAY, 4);
    bool needs_normal = surface->model != SHADER_UNLIT || for_user || sources->auxiliary;
    layout->normal = place_varying(layout, needs_normal && surface->attributes.normal != ABSENT, 3);
    ShaderExtensions *extensions = &surface->extensions;
    layout->tangent = place_varying(layout,
                                    surface->maps[MAP_NORMAL].binding != ABSENT ||
                                        surface->maps[MAP_CLEARCOAT_NORMAL].binding != ABSENT ||
                                        extensions->used & EXTENSION_ANISOTROPY,
                                    4);
    extensions->scale = place_varying(layout, extensions->used & EXTENSION_VOLUME, 1);
    layout->number = place_varying(layout, sources->auxiliary, 1);
    const bool traced = shadows_are_traced(sources->options) && !sources->auxiliary;
    layout->rays = place_varying(layout, traced && layout->normal != ABSENT, RAY_VARYINGS);
    layout->joints = layout->position = ABSENT;
}

static tw_varying_set varying_bits(int32_t first, tw_varying_set bits) {
    return first == ABSENT ? 0 : bits << first;
}

static Relief relief_of(const Scene *scene, const SceneRelief *relief) {
    Relief result = {.level = (float)relief->tessellation,
                     .detail_distance = (float)relief->detail_distance,
                     .height_scale = relief->height_scale,
                     .spike_height = relief->spike_height};
    if (relief->height_image != SCENE_NONE) {
        const StoredImage *image = &scene->images[relief->height_image];
        result.heights = (tw_pixels){image->bytes, (size_t)image->width * 4, image->width,
                                     image->height, TW_FORMAT_RGBA8};
    }
    return result;
}

static void choose_fragment_stage(tw_pipeline *pipeline, const ShaderMaterial *surface,
                                  const SceneMaterial *material, const DrawStateSources *sources) {
    const ShaderSet *shaders = sources->shaders;
    const bool extended = surface->extensions.used,
               volume = surface->extensions.used & EXTENSION_VOLUME;
    pipeline->needs_z = sources->needs_positions || volume;
    if (sources->auxiliary) {
        pipeline->shader.fragment = shaders->auxiliary;
        pipeline->writes = (1 << AUXILIARY_COUNT) - 1;
        pipeline->needs_z = true;
        if (surface->blended) { /* only its wholly clear parts are left out */
            pipeline->alpha_mode = TW_ALPHA_TEST;
            pipeline->alpha_cutoff = surface->alpha_bias + 0.5F / 255;
        }
    } else if (sources->depth_only) {
        pipeline->cull = TW_CULL_NONE;
        pipeline->needs_z = false;
        if (surface->blended) {
            pipeline->alpha_mode = TW_ALPHA_TEST;
            pipeline->alpha_cutoff = 0.5F;
        }
    } else if (surface->model == SHADER_XRAY ||
               (is_glass(material, surface->model) && !sources->glsl)) {
        pipeline->shader.fragment = surface->model == SHADER_XRAY ? shaders->xray
                                    : extended                    ? shaders->extended_glass
                                                                  : shaders->glass;
        pipeline->reads = 1 << TW_SLOT_COLOR;
        /* A sheet shows its own far side, and a volume hides it. */
        pipeline->depth_read_only = surface->model == SHADER_XRAY || surface->blended ||
                                    (material->double_sided && !volume);
        if (surface->model == SHADER_XRAY) pipeline->cull = TW_CULL_NONE;
    } else if (sources->options->deferred && !scene_material_is_sorted(material)) {
        pipeline->shader.fragment =
            extended ? shaders->deferred_extended : shaders->deferred_surface;
        pipeline->writes = 1 << GBUFFER_BASE | 1 << GBUFFER_NORMAL | 1 << GBUFFER_LIGHT;
        pipeline->needs_z &= extended;
    } else {
        pipeline->shader.fragment = extended ? shaders->extended : shaders->forward;
        pipeline->writes = (1U << pixel_format_of(sources->settings).attachments) - 1;
        pipeline->blend = surface->blended ? TW_BLEND_OVER : TW_BLEND_NONE;
        pipeline->depth_read_only = surface->blended;
        if (sources->glsl) glsl_choose_fragment_stage(sources->glsl, surface, pipeline);
    }
}

static tw_pipeline pipeline_for(const ShaderMaterial *surface, const SceneMaterial *material,
                                const DrawStateSources *sources) {
    const RenderOptions *options = sources->options;
    const ShaderSet *shaders = sources->shaders;
    const VertexLayout *varyings = &surface->varyings;
    const bool masked = surface->masked;
    const bool spiked = material->relief.spike_height != 0;
    tw_pipeline pipeline = {
        .shader = {.tessellation =
                       material->relief.detail_distance > 0 ? shaders->mesh_levels : NULL,
                   .amplify = spiked ? shader_raise_spike : NULL,
                   .position = shaders->mesh_position,
                   .varyings = shaders->mesh_varyings,
                   .alpha = shaders->mesh_alpha},
        .varying_count = varyings->floats + surface->extra_varyings,
        .derivative_varyings = varying_bits(varyings->rays, 7),
        .alpha_varyings = varying_bits(varyings->uv[surface->maps[MAP_BASE_COLOR].uv_set], 3) |
                          varying_bits(varyings->color, 8),
        .tessellation_level = material->relief.tessellation,
        .amplification_limit = SPIKE_TRIANGLES,
        .cull = material->double_sided ? TW_CULL_NONE : TW_CULL_BACK,
        .alpha_cutoff = material->alpha_cutoff,
        .centroid = true,
        .sample_shading = options->sample_shading == SAMPLE_SHADING_ALL ||
                          (options->sample_shading == SAMPLE_SHADING_MASKED && masked),
    };
    for (int set = 0; set < SHADER_UV_SETS; set++)
        pipeline.derivative_varyings |= varying_bits(varyings->uv[set], 3);
    if (masked)
        pipeline.alpha_mode = sources->settings->value[TW_SETTING_ALPHA_TO_COVERAGE]
                                  ? TW_ALPHA_TO_COVERAGE
                                  : TW_ALPHA_TEST;
    choose_fragment_stage(&pipeline, surface, material, sources);
    return pipeline;
}

void draw_state_prepare(DrawState *state, const DrawStateSources *sources, uint32_t index) {
    const Assets *assets = sources->assets;
    const RenderOptions *options = sources->options;
    const ScenePrimitive *primitive = &assets->scene->primitives[index];
    const SceneMaterial *material = &assets->scene->materials[primitive->material];
    const uint32_t *settings = sources->settings->value;
    const bool is_surface = primitive->topology == TW_TRIANGLES;
    *state = (DrawState){
        .surface = {
            .model = is_surface || primitive->lit_points ? material_model(material, options->shader)
                                                         : SHADER_UNLIT,
            .transmission = material->transmission,
            .specular_glossiness = material->specular_glossiness,
            .metallic = material->metallic,
            .roughness = material->roughness,
            .normal_scale = is_surface ? material->normal_scale : 0, /* points have no tangents */
            .occlusion_strength = material->occlusion_strength,
            /* So that half of the samples are covered at the cutoff. */
            .alpha_bias =
                settings[TW_SETTING_ALPHA_TO_COVERAGE] ? 0.5F - material->alpha_cutoff : 0,
            .blended = material->alpha_mode == SCENE_BLEND,
            .relief = relief_of(assets->scene, &material->relief),
        }};
    ShaderMaterial *surface = &state->surface;
    memcpy(surface->base_color, material->base_color, sizeof surface->base_color);
    assets_describe_vertices(assets, index, surface);
    if (emits(material, options))
        memcpy(surface->emissive, material->emissive, sizeof surface->emissive);
    memcpy(surface->specular, material->specular, sizeof surface->specular);
    surface->masked = material->alpha_mode == SCENE_MASK && surface->model != SHADER_XRAY;
    surface->extensions = extensions_of(surface, primitive, sources);
    bind_maps(state, sources, material);
    if (sources->glsl) {
        glsl_bind_maps(sources->glsl, state);
        lay_out_for_glsl(surface, sources->glsl->locations);
    } else {
        lay_out_varyings(surface, sources);
    }
    enum { MOST_VARYINGS = 32 }; /* which keeps a vertex small */
    uint32_t room = surface->varyings.floats < MOST_VARYINGS
                        ? MOST_VARYINGS - surface->varyings.floats
                        : 0,
             extra = settings[TW_SETTING_EXTRA_VARYINGS];
    surface->extra_varyings = extra < room ? extra : room;
    state->pipelines[0] = pipeline_for(surface, material, sources);
    state->pipelines[0].stroke_width = primitive->topology == TW_POINTS ? 2.0F : 1.0F;
    state->pipelines[1] = state->pipelines[0];
    state->pipelines[1].clockwise_front = true;
}
