/* Makes what the options call for: images, pipelines and each frame's memory. */
#include <stdlib.h>

#include "scenes/render/state.h"

bool render_options_check(const RenderOptions *options, tw_error *error) {
    const char *problem = NULL;
    if (options->deferred && options->samples > 1) {
        problem =
            "--shading deferred cannot be used with --msaa: pixel local storage has one sample";
    } else if (options->deferred && options->shader == SHADER_XRAY) {
        problem = "--shading deferred cannot be used with --shader xray, which keeps no surface";
    } else if (options->deferred && options->settings.value[TW_SETTING_PIXEL_FORMAT]) {
        problem = "--shading deferred needs pixel-format=rgba8";
    } else if (options->stereo && options->width < 2) {
        problem = "--stereo needs a width of at least 2";
    }
    return !problem || TW_FAIL(error, TW_ERROR_INVALID, "%s", problem);
}

double render_options_aspect(const RenderOptions *options) {
    uint32_t width = options->stereo ? options->width / 2 : options->width;
    return (double)width / options->height;
}

uint32_t render_options_latency(const RenderOptions *options) {
    return options->backend == TW_BACKEND_BIFROST &&
           options->settings.value[TW_SETTING_FRAME_PIPELINE];
}

static void free_configuration(Configuration *current) {
    for (uint32_t i = 0; i < MAX_SWAP_IMAGES; i++) tw_texture_destroy(current->images[i]);
    for (uint32_t i = 0; i < SCENE_MAX_LAYERS; i++) tw_texture_destroy(current->stages[i].texture);
    for (int i = 0; i < 2; i++) {
        FrameData *frame = &current->frames[i];
        void *arrays[] = {frame->instances, frame->uniforms,  frame->draws,
                          frame->lights,    frame->occlusion, frame->tiles};
        for (size_t k = 0; k < sizeof arrays / sizeof *arrays; k++) free(arrays[k]);
    }
    free(current->recipes);
    *current = (Configuration){0};
}

static bool allocate_frame(const Renderer *renderer, FrameData *frame) {
    const RenderOptions *options = &renderer->options;
    const size_t items = (size_t)renderer->order.count + 1;
    frame->instances = calloc(items, sizeof *frame->instances);
    frame->uniforms = calloc(items, sizeof *frame->uniforms);
    frame->draws = calloc(items + FULL_SCREEN_DRAWS * SCENE_MAX_LAYERS, sizeof *frame->draws);
    frame->lights = calloc(light_field_floats(&renderer->current.lights) + 1, sizeof(float));
    frame->occlusion =
        calloc(renderer->scene->occluder_count ? 4 * tile_count(options) : 1, sizeof(float));
    frame->tiles = calloc(options->count_tiles ? tile_count(options) : 1, sizeof *frame->tiles);
    return frame->instances && frame->uniforms && frame->draws && frame->lights &&
           frame->occlusion && frame->tiles;
}

/* A layer's image is widened to whole tiles, so that its tiles are the picture's. */
static void span_in_tiles(double from, double to, uint32_t size, uint32_t *start,
                          uint32_t *length) {
    uint32_t first = (uint32_t)(from * (size - 1)) / 16 * 16,
             end = (uint32_t)(to * (size - 1)) / 16 * 16 + 16;
    *start = first;
    *length = (end < size ? end : size) - first;
}

static bool create_stages(Renderer *renderer, tw_error *error) {
    const Scene *scene = renderer->scene;
    const RenderOptions *options = &renderer->options;
    Configuration *current = &renderer->current;
    const tw_format format = pixel_format_of(options).format;
    const bool layered = scene->layer_count && !options->stereo;
    current->stage_count = layered ? scene->layer_count : 1;
    for (uint32_t i = 0; i < current->stage_count; i++) {
        const SceneLayer layer =
            layered ? scene->layers[i] : (SceneLayer){0, scene->node_count, 0, 0, 1, 1};
        Stage *stage = &current->stages[i];
        *stage = (Stage){.first_node = layer.first_node,
                         .end_node = layer.first_node + layer.node_count};
        tw_rect *rect = &stage->rect;
        span_in_tiles(layer.left, layer.right, options->width, &rect->x, &rect->width);
        span_in_tiles(layer.top, layer.bottom, options->height, &rect->y, &rect->height);
        if (!layered && format == TW_FORMAT_RGBA8_SRGB) continue;
        stage->texture = tw_texture_create(
            &(tw_texture_desc){.width = rect->width, .height = rect->height, .format = format},
            error);
        if (!stage->texture) return false;
        stage->place =
            (CopyUniforms){(float)rect->x, (float)rect->y, (float)rect->width, (float)rect->height};
        stage->binding = (tw_binding){
            stage->texture,
            {TW_WRAP_CLAMP, TW_WRAP_CLAMP, TW_FILTER_NEAREST, TW_FILTER_NEAREST, TW_MIP_NONE}};
        current->layers[i] = (tw_layer){stage->texture, (int32_t)rect->x, (int32_t)rect->y};
        current->copies[i] = (tw_draw){.pipeline = &current->copy,
                                       .mesh = renderer->full_screen,
                                       .uniforms = &stage->place,
                                       .textures = &stage->binding,
                                       .texture_count = 1,
                                       .scissor = *rect};
    }
    current->copy.blend = layered ? TW_BLEND_OVER : TW_BLEND_NONE;
    return true;
}

static void prepare_pipelines(Renderer *renderer) {
    const ShaderSet *shaders = shader_set(tw_context_isa(renderer->context));
    Configuration *current = &renderer->current;
    for (uint32_t i = 0; i < renderer->scene->primitive_count; i++) {
        recipe_prepare(&current->recipes[i], &renderer->assets, &renderer->scene->primitives[i],
                       &renderer->options, shaders);
    }
    /* From the far plane, this test passes wherever the G-buffer has a surface. */
    const tw_pipeline on_surfaces = {.shader.position = shaders->screen_position,
                                     .depth_test = TW_COMPARE_GREATER,
                                     .depth_read_only = true};
    current->light_step = current->color_step = current->copy = on_surfaces;
    current->light_step.shader.fragment = shaders->deferred_light;
    current->light_step.reads =
        1 << GBUFFER_BASE | 1 << GBUFFER_NORMAL | 1 << GBUFFER_LIGHT | 1 << TW_SLOT_DEPTH;
    current->light_step.writes = current->color_step.reads = 1 << GBUFFER_LIGHT;
    current->color_step.shader.fragment = shaders->deferred_color;
    current->copy.shader.fragment = shaders->copy_texture;
    current->copy.depth_test = TW_COMPARE_ALWAYS;
}

bool renderer_configure(Renderer *renderer, const RenderOptions *options, tw_error *error) {
    Configuration *current = &renderer->current;
    tw_context_finish(renderer->context);
    free_configuration(current);
    renderer->options = *options;
    renderer->submitted = renderer->taken = 0;
    if (!render_options_check(options, error) || !tw_settings_check(&options->settings, error) ||
        !assets_upload(&renderer->assets, renderer->context, options, error)) {
        return false;
    }
    current->lights = light_field_over(renderer->scene, options->light_count);
    current->recipes = calloc(renderer->scene->primitive_count + 1, sizeof *current->recipes);
    if (!current->recipes || !allocate_frame(renderer, &current->frames[0]) ||
        !allocate_frame(renderer, &current->frames[1])) {
        return TW_OUT_OF_MEMORY(error);
    }
    prepare_pipelines(renderer);
    current->image_count = options->backend == TW_BACKEND_BIFROST
                               ? options->settings.value[TW_SETTING_SWAP_IMAGES]
                               : 1;
    for (uint32_t i = 0; i < current->image_count; i++) {
        current->images[i] = tw_texture_create(
            &(tw_texture_desc){.width = options->width, .height = options->height}, error);
        if (!current->images[i]) return false;
    }
    return create_stages(renderer, error);
}

static bool number_objects(Renderer *renderer, tw_error *error) {
    const Scene *scene = renderer->scene;
    size_t count = 1;
    for (uint32_t n = 0; n < scene->node_count; n++) count += scene->nodes[n].primitive_count;
    renderer->objects = calloc(count, sizeof *renderer->objects);
    renderer->first_objects =
        calloc((size_t)scene->node_count + 1, sizeof *renderer->first_objects);
    if (!renderer->objects || !renderer->first_objects) return TW_OUT_OF_MEMORY(error);
    for (uint32_t n = 0, next = 1; n < scene->node_count; n++) {
        renderer->first_objects[n] = next;
        for (uint32_t p = 0; p < scene->nodes[n].primitive_count; p++) {
            renderer->objects[next++] = (RenderObject){n, scene->nodes[n].first_primitive + p};
        }
    }
    return true;
}

RenderObject renderer_object(const Renderer *renderer, uint32_t object) {
    return renderer->objects[object];
}

uint32_t renderer_object_of(const Renderer *renderer, const tw_fragment_event *event) {
    if (event->draw->mesh == renderer->full_screen) return 0;
    return ((const DrawUniforms *)event->draw->uniforms)->instances[event->instance].object;
}

Renderer *renderer_create(tw_context *context, const Scene *scene, const RenderOptions *options,
                          tw_error *error) {
    static const float corners[] = {-1, -1, 3, -1, -1, 3};
    Renderer *renderer = calloc(1, sizeof *renderer);
    if (!renderer) {
        (void)TW_OUT_OF_MEMORY(error);
        return NULL;
    }
    renderer->context = context;
    renderer->scene = renderer->assets.scene = scene;
    renderer->full_screen = tw_mesh_create(
        &(tw_mesh_desc){.vertex_count = 3, .attributes = {{.data = corners, .floats = 2}}}, error);
    if (renderer->full_screen && draw_order_init(&renderer->order, scene, error) &&
        number_objects(renderer, error) && renderer_configure(renderer, options, error)) {
        return renderer;
    }
    renderer_destroy(renderer);
    return NULL;
}

void renderer_destroy(Renderer *renderer) {
    if (!renderer) return;
    tw_context_finish(renderer->context);
    free_configuration(&renderer->current);
    assets_free(&renderer->assets);
    draw_order_free(&renderer->order);
    tw_mesh_destroy(renderer->full_screen);
    free(renderer->objects);
    free(renderer->first_objects);
    free(renderer);
}
