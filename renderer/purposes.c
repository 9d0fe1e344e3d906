/* Which purposes a frame draws its scene for, and each one's draw states. */
#include <stdlib.h>

#include "renderer/extensions.h"
#include "renderer/state.h"

/* `levels` gets the level that the roughest glass shows. */
static tw_texture *create_backdrop(uint32_t width, uint32_t height, const char *label,
                                   float *levels, tw_error *error) {
    tw_texture *texture = tw_texture_create(
        &(tw_texture_desc){.width = width, .height = height, .generate_mipmaps = true}, error);
    tw_texture_set_label(texture, label);
    if (texture) *levels = tw_max((float)tw_texture_level_count(texture) - 3, 0);
    return texture;
}

static bool create_backdrops(Renderer *renderer, tw_error *error) {
    const Scene *scene = renderer->scene;
    const RenderOptions *options = &renderer->options;
    Configuration *current = &renderer->current;
    if (scene->layer_count || options->glsl_shader) return true;
    bool for_sheets = false, for_volumes = false;
    for (uint32_t i = 0; i < scene->material_count; i++) {
        const SceneMaterial *material = &scene->materials[i];
        if (extensions_in_use(material, options) & EXTENSION_VOLUME) {
            for_volumes = true;
        } else {
            for_sheets |= material_needs_backdrop(material, options->shader) ||
                          (material->motion.any && scene_material_may_transmit(material) &&
                           material_model(material, options->shader) == SHADER_PBR);
        }
    }
    if (for_sheets) {
        current->backdrop = create_backdrop(
            (options->width >> BACKDROP_SHRINK) + 2, (options->height >> BACKDROP_SHRINK) + 1,
            "backdrop of glass", &current->uniforms.backdrop_levels, error);
        if (!current->backdrop) return false;
    }
    if (for_volumes)
        current->refracted = create_backdrop(options->width, options->height, "backdrop of volumes",
                                             &current->uniforms.refraction_levels, error);
    return !for_volumes || current->refracted;
}

static void fill_draw_states(Renderer *renderer, Purpose purpose, bool only_animated) {
    const Scene *scene = renderer->scene;
    Configuration *current = &renderer->current;
    RenderOptions options = renderer->options;
    tw_settings settings = renderer->gpu.settings;
    if (purpose != FOR_PICTURE) {
        options.deferred = false;
        settings.value[TW_SETTING_PIXEL_FORMAT] = 0;
    }
    if (purpose == FOR_GROUND) {
        options = (RenderOptions){.shader = SHADER_UNLIT};
        settings = tw_settings_default();
    }
    const DrawStateSources sources = {
        .assets = &renderer->assets,
        .options = &options,
        .settings = &settings,
        .shaders = shader_set(tw_context_isa(renderer->context)),
        .environment = current->uniforms.tone_mapped ? renderer->assets.environment : NULL,
        .backdrop = purpose == FOR_PICTURE || purpose == FOR_REFRACTION ? current->backdrop : NULL,
        .refracted = purpose == FOR_PICTURE ? current->refracted : NULL,
        .glsl = purpose == FOR_PICTURE ? current->glsl : NULL,
        .needs_positions = frame_needs_positions(&current->uniforms),
        .auxiliary = purpose == FOR_AUXILIARY,
        .depth_only = purpose == FOR_GROUND,
    };
    for (uint32_t i = 0; i < scene->primitive_count; i++) {
        if (!only_animated || scene->materials[scene->primitives[i].material].motion.any)
            draw_state_prepare(&current->draw_states[purpose][i], &sources, i);
    }
    current->revision = scene->revision;
}

void renderer_follow_materials(Renderer *renderer) {
    const Configuration *current = &renderer->current;
    if (!renderer->scene->animates_materials || current->revision == renderer->scene->revision)
        return;
    /* The frame before may still be drawing with them. */
    tw_context_finish(renderer->context);
    for (Purpose purpose = 0; purpose < PURPOSE_COUNT; purpose++) {
        if (current->draw_states[purpose]) fill_draw_states(renderer, purpose, true);
    }
}

bool renderer_prepare_purposes(Renderer *renderer, tw_error *error) {
    Configuration *current = &renderer->current;
    if (!create_backdrops(renderer, error)) return false;
    const bool needed[PURPOSE_COUNT] = {
        [FOR_PICTURE] = true,
        [FOR_BACKDROP] = current->backdrop,
        [FOR_REFRACTION] = current->refracted,
        [FOR_AUXILIARY] = renderer->options.auxiliary,
        [FOR_GROUND] = current->ground.square,
    };
    if (renderer->options.glsl_shader) {
        current->glsl =
            glsl_draws_create(&renderer->options, &renderer->gpu, tw_context_isa(renderer->context),
                              renderer->scene->primitive_count, error);
        if (!current->glsl) return false;
    }
    for (Purpose purpose = 0; purpose < PURPOSE_COUNT; purpose++) {
        if (!needed[purpose]) continue;
        current->draw_states[purpose] =
            calloc((size_t)renderer->scene->primitive_count + 1, sizeof(DrawState));
        if (!current->draw_states[purpose]) return TW_OUT_OF_MEMORY(error);
        fill_draw_states(renderer, purpose, false);
    }
    for (uint32_t i = 0; current->glsl && i < renderer->scene->primitive_count; i++) {
        if (!glsl_check_state(current->glsl, &current->draw_states[FOR_PICTURE][i], error))
            return false;
    }
    return true;
}
