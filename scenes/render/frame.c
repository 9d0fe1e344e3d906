/* One frame: a pass for each stage, and one more if the stages have images to compose. */
#include "scenes/render/state.h"

enum { ITEMS_PER_JOB = 256 };

static uint32_t stage_of(const Configuration *current, uint32_t node) {
    uint32_t stage = 0;
    while (stage + 1 < current->stage_count && node >= current->stages[stage].end_node) stage++;
    return stage;
}

static FrameData *frame_number(Renderer *renderer, uint64_t number) {
    return &renderer->current.frames[number % 2];
}

static void place_items(void *user, uint32_t job) {
    Renderer *renderer = user;
    FrameData *frame = frame_number(renderer, renderer->submitted);
    const DrawOrder *order = &renderer->order;
    for (uint32_t first = job * ITEMS_PER_JOB, i = first;
         i < order->count && i < first + ITEMS_PER_JOB; i++) {
        const DrawItem item = order->items[i];
        const Surface *surface = &renderer->current.recipes[item.primitive].surface;
        const uint32_t stage = stage_of(&renderer->current, item.node);
        if (i > first && item.node == order->items[i - 1].node && !(surface->relief.level > 0)) {
            frame->instances[i] = frame->instances[i - 1];
        } else {
            frame->instances[i] =
                view_instance(&frame->views[stage], &renderer->scene->nodes[item.node].world,
                              surface->relief.level > 0);
        }
        frame->instances[i].object = renderer->first_objects[item.node] + item.primitive -
                                     renderer->scene->nodes[item.node].first_primitive;
        frame->uniforms[i] =
            (DrawUniforms){&frame->stage_uniforms[stage], surface, &frame->instances[i]};
    }
}

/* Appends the stage's items from `first` up to `end`. Neighbors that differ only in their transform
   become one instanced draw. */
static tw_draw *add_items(const Renderer *renderer, const FrameData *frame, uint32_t stage,
                          uint32_t first, uint32_t end, tw_draw *next) {
    const View *view = &frame->views[stage];
    tw_draw *last = NULL;
    for (uint32_t i = first; i < end; i++) {
        const DrawItem item = renderer->order.items[i];
        const Recipe *recipe = &renderer->current.recipes[item.primitive];
        const tw_pipeline *pipeline = &recipe->pipelines[frame->instances[i].handedness < 0];
        if (stage_of(&renderer->current, item.node) != stage) {
            last = NULL;
        } else if (last && last->pipeline == pipeline) {
            last->instance_count++;
        } else {
            last = next++;
            *last = (tw_draw){.pipeline = pipeline,
                              .mesh = renderer->assets.meshes[item.primitive],
                              .uniforms = &frame->uniforms[i],
                              .textures = recipe->bindings,
                              .texture_count = recipe->binding_count,
                              .instance_count = 1,
                              .views = view->eyes,
                              .view_count = view->eye_count};
        }
    }
    return next;
}

static tw_draw *add_deferred_steps(const Renderer *renderer, FrameData *frame, uint32_t stage,
                                   tw_draw *next) {
    const View *view = &frame->views[stage];
    tw_view *halves = frame->screen_views;
    for (uint32_t eye = 0; eye < view->eye_count; eye++) {
        halves[eye] = (tw_view){view->eyes[eye].viewport,
                                {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
    }
    const tw_pipeline *steps[FULL_SCREEN_DRAWS] = {&renderer->current.light_step,
                                                   &renderer->current.color_step};
    for (int i = 0; i < FULL_SCREEN_DRAWS; i++) {
        *next++ = (tw_draw){.pipeline = steps[i],
                            .mesh = renderer->full_screen,
                            .uniforms = &frame->stage_uniforms[stage],
                            .views = halves,
                            .view_count = view->eye_count,
                            .begins_step = true};
    }
    return next;
}

static tw_pass_desc begin_pass(const Renderer *renderer, FrameData *frame, tw_texture *texture,
                               bool on_background) {
    const RenderOptions *options = &renderer->options;
    tw_pass_desc pass = {
        .backend = options->backend,
        .settings = &options->settings,
        .colors = {{.texture = texture}},
        .depth.reversed = true,
        .counters = &frame->counters,
        .tile_counters = options->count_tiles ? frame->tiles : NULL,
        .tile_counter_columns = (options->width + 15) / 16,
        .in_order = options->in_order,
    };
    for (int k = 0; on_background && k < 4; k++) {
        double value = options->background[k] / 255.0;
        pass.colors[0].clear[k] = (float)(k < 3 ? tw_srgb_to_linear(value) : value);
    }
    return pass;
}

static bool is_layered(const Renderer *renderer) {
    return renderer->current.copy.blend != TW_BLEND_NONE;
}

static bool draw_stage(const Renderer *renderer, FrameData *frame, uint32_t index,
                       tw_draw **free_draws, tw_error *error) {
    const RenderOptions *options = &renderer->options;
    const Stage *stage = &renderer->current.stages[index];
    const DrawOrder *order = &renderer->order;
    tw_pass_desc pass = begin_pass(renderer, frame, stage->texture ? stage->texture : frame->image,
                                   !is_layered(renderer));
    if (pass.tile_counters)
        pass.tile_counters += stage->rect.y / 16 * pass.tile_counter_columns + stage->rect.x / 16;
    pass.observer = options->observer;
    pass.observer.x = stage->rect.x;
    pass.observer.y = stage->rect.y;
    pass.samples = options->samples;
    const PixelFormat pixel = pixel_format_of(options);
    for (uint32_t i = 1; i < pixel.attachments; i++) pass.colors[i].format = pixel.format;
    if (renderer->scene->occluder_count && options->backend == TW_BACKEND_VEGA &&
        options->settings.value[TW_SETTING_HTILE_PRELOAD] && !options->stereo &&
        !is_layered(renderer) && options->shader != SHADER_XRAY) {
        view_occlusion(&frame->views[index], renderer->scene, options->width, options->height,
                       frame->occlusion);
        pass.depth.occlusion = frame->occlusion;
    }
    tw_draw *next = add_items(renderer, frame, index, 0, order->solid_count, *free_draws);
    if (options->deferred) {
        memcpy(pass.locals, (tw_format[TW_MAX_LOCALS])GBUFFER_FORMATS, sizeof pass.locals);
        next = add_deferred_steps(renderer, frame, index, next);
    }
    next = add_items(renderer, frame, index, order->solid_count, order->count, next);
    pass.draws = *free_draws;
    pass.draw_count = (uint32_t)(next - *free_draws);
    *free_draws = next;
    return tw_pass_submit(renderer->context, &pass, error);
}

static bool compose(const Renderer *renderer, FrameData *frame, tw_error *error) {
    const Configuration *current = &renderer->current;
    tw_pass_desc pass = begin_pass(renderer, frame, frame->image, true);
    tw_settings unlimited = renderer->options.settings;
    unlimited.value[TW_SETTING_FRAGMENT_BUDGET] = 0;
    pass.settings = &unlimited;
    pass.draws = current->copies;
    pass.draw_count = current->stage_count;
    if (is_layered(renderer)) {
        pass.composition = (tw_composition){current->layers, current->stage_count, 0};
    } else {
        /* It only converts the format for display, which is no part of the scene's cost. */
        pass.counters = NULL;
        pass.tile_counters = NULL;
    }
    return tw_pass_submit(renderer->context, &pass, error);
}

static void prepare_frame(Renderer *renderer, FrameData *frame, const Camera *camera) {
    const RenderOptions *options = &renderer->options;
    const Configuration *current = &renderer->current;
    frame->image = current->images[renderer->submitted % current->image_count];
    frame->counters = (tw_counters){0};
    if (options->count_tiles) memset(frame->tiles, 0, tile_count(options) * sizeof *frame->tiles);
    for (uint32_t i = 0; i < current->stage_count; i++) {
        FrameUniforms *uniforms = &frame->stage_uniforms[i];
        frame->views[i] = view_prepare(camera, options, current->stages[i].rect, uniforms);
        uniforms->lights = i ? uniforms[-1].lights
                             : light_field_place(&current->lights, frame->views, frame->lights);
        uniforms->model = options->shader;
        uniforms->half_precision = options->settings.value[TW_SETTING_FP16];
        uniforms->color_outputs = pixel_format_of(options).attachments;
    }
    draw_order_sort(&renderer->order, renderer->scene, camera);
    tw_context_run(renderer->context, (renderer->order.count + ITEMS_PER_JOB - 1) / ITEMS_PER_JOB,
                   place_items, renderer);
}

bool renderer_submit(Renderer *renderer, const Camera *camera, tw_error *error) {
    FrameData *frame = frame_number(renderer, renderer->submitted);
    prepare_frame(renderer, frame, camera);
    tw_draw *free_draws = frame->draws;
    for (uint32_t stage = 0; stage < renderer->current.stage_count; stage++) {
        if (!draw_stage(renderer, frame, stage, &free_draws, error)) return false;
    }
    if (renderer->current.stages[0].texture && !compose(renderer, frame, error)) return false;
    renderer->submitted++;
    return true;
}

void renderer_take(Renderer *renderer, RenderedFrame *frame) {
    const FrameData *data = frame_number(renderer, renderer->taken++);
    if (renderer->taken == renderer->submitted) tw_context_finish(renderer->context);
    *frame = (RenderedFrame){.pixels = tw_texture_pixels(data->image, 0),
                             .counters = data->counters,
                             .tiles = renderer->options.count_tiles ? data->tiles : NULL};
}

bool renderer_draw(Renderer *renderer, const Camera *camera, RenderedFrame *frame,
                   tw_error *error) {
    if (!renderer_submit(renderer, camera, error)) return false;
    renderer_take(renderer, frame);
    return true;
}
