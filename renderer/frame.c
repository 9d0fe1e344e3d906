/* One frame: a pass for each layer, and one more if the layers have images to compose. */
#include <stdio.h>

#include "renderer/state.h"

enum { ITEMS_PER_JOB = 256 };

static uint32_t layer_of(const Configuration *current, uint32_t node) {
    uint32_t layer = 0;
    while (layer + 1 < current->layer_count && node >= current->layer_images[layer].end_node)
        layer++;
    return layer;
}

static FrameData *frame_number(Renderer *renderer, uint64_t number) {
    return &renderer->current.frames[number % 2];
}

static Instance instance_of(const Renderer *renderer, const FrameData *frame, DrawItem item,
                            const View *view) {
    const SceneNode *node = &renderer->scene->nodes[item.node];
    const ShaderMaterial *surface =
        &renderer->current.draw_states[FOR_PICTURE][item.primitive].surface;
    const tw_dmat4 *world = &node->world;
    tw_dmat4 from_eye;
    Instance instance;
    if (node->skin != SCENE_NONE && surface->attributes.joints != ABSENT) {
        from_eye = tw_dmat4_translation(view->eye);
        world = &from_eye;
        instance = view_instance(view, &from_eye, false);
        instance.joints = frame->joints + renderer->first_joints[node->skin];
        /* A skin's first joint stands for the size of all. */
        const float *axis = instance.joints->columns[0];
        instance.scale = (float)tw_dvec3_length((tw_dvec3){axis[0], axis[1], axis[2]});
        instance.handedness = tw_dmat4_determinant(&node->world) < 0 ? -1.0F : 1.0F;
    } else {
        instance = view_instance(view, &node->world, surface->relief.level > 0);
    }
    if (surface->varyings.rays != ABSENT) {
        /* Rays see a skinned mesh's vertices as they are drawn, wherever it was modeled. */
        const SceneBox *bounds = &renderer->scene->primitives[item.primitive].bounds;
        view_place_for_rays(view, world, instance.joints ? &(SceneBox){0} : bounds, &instance);
    }
    if (surface->varyings.position != ABSENT) instance_place(&instance, world);
    instance.morph_weights = surface->target_count ? node->morph_weights : NULL;
    instance.object = renderer->first_objects[item.node] + item.primitive - node->first_primitive;
    return instance;
}

static const FrameUniforms *uniforms_for(const FrameData *frame, Purpose purpose, uint32_t layer) {
    return purpose == FOR_BACKDROP ? &frame->backdrop_uniforms : &frame->layer_uniforms[layer];
}

static void place_items(void *user, uint32_t job) {
    Renderer *renderer = user;
    FrameData *frame = frame_number(renderer, renderer->submitted);
    const DrawOrder *order = &renderer->order;
    const GlslDraws *glsl = renderer->current.glsl;
    for (uint32_t first = job * ITEMS_PER_JOB, i = first;
         i < order->count && i < first + ITEMS_PER_JOB; i++) {
        const DrawItem item = order->items[i];
        const uint32_t layer = layer_of(&renderer->current, item.node);
        frame->instances[i] = instance_of(renderer, frame, item, &frame->views[layer]);
        for (Purpose purpose = 0; purpose < PURPOSE_COUNT; purpose++) {
            if (!frame->uniforms[purpose]) continue;
            frame->uniforms[purpose][i] = (DrawUniforms){
                uniforms_for(frame, purpose, layer),
                &renderer->current.draw_states[purpose][item.primitive].surface,
                &frame->instances[i], .glsl = glsl ? &glsl->draws[item.primitive] : NULL};
        }
    }
}

static const View *view_for(const FrameData *frame, Purpose purpose, uint32_t layer) {
    return purpose == FOR_BACKDROP ? &frame->backdrop_view : &frame->views[layer];
}

/* Appends the layer's items from `first` up to `end`. Neighbors that differ only in their transform
   become one instanced draw. */
static tw_draw *add_items(const Renderer *renderer, const FrameData *frame, Purpose purpose,
                          uint32_t layer, uint32_t first, uint32_t end, tw_draw *next) {
    const View *view = view_for(frame, purpose, layer);
    tw_draw *last = NULL;
    for (uint32_t i = first; i < end; i++) {
        const DrawItem item = renderer->order.items[i];
        const DrawState *state = &renderer->current.draw_states[purpose][item.primitive];
        const tw_pipeline *pipeline = &state->pipelines[frame->instances[i].handedness < 0];
        const ShaderMaterial *in_picture =
            &renderer->current.draw_states[FOR_PICTURE][item.primitive].surface;
        if (layer_of(&renderer->current, item.node) != layer ||
            (purpose == FOR_REFRACTION && in_picture->extensions.used & EXTENSION_VOLUME)) {
            last = NULL;
        } else if (last && last->pipeline == pipeline) {
            last->instance_count++;
        } else {
            last = next++;
            *last = (tw_draw){.pipeline = pipeline,
                              .mesh = renderer->assets.meshes[item.primitive],
                              .uniforms = &frame->uniforms[purpose][i],
                              .textures = state->bindings,
                              .texture_count = state->binding_count,
                              .instance_count = 1,
                              .views = view->eyes,
                              .view_count = view->eye_count,
                              .accelerator = renderer->shadows.accelerator};
            if ((last->vertices = assets_vertices(&renderer->assets, item.primitive)))
                last->mesh = NULL;
            if (purpose == FOR_AUXILIARY)
                last->viewport = renderer->current.layer_images[layer].rect;
        }
    }
    return next;
}

static tw_draw full_screen_draw(const Renderer *renderer, FrameData *frame, Purpose purpose,
                                uint32_t layer, const tw_pipeline *pipeline) {
    const View *view = view_for(frame, purpose, layer);
    tw_view *halves = frame->screen_views[purpose];
    for (uint32_t eye = 0; eye < view->eye_count; eye++) {
        halves[eye] = (tw_view){view->eyes[eye].viewport,
                                {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
    }
    return (tw_draw){.pipeline = pipeline,
                     .mesh = renderer->full_screen,
                     .uniforms = uniforms_for(frame, purpose, layer),
                     .views = halves,
                     .view_count = view->eye_count};
}

static tw_draw *add_deferred_steps(const Renderer *renderer, FrameData *frame, uint32_t layer,
                                   tw_draw *next) {
    const tw_pipeline *steps[DEFERRED_STEPS] = {&renderer->current.light_step,
                                                &renderer->current.color_step};
    for (int i = 0; i < DEFERRED_STEPS; i++, next++) {
        *next = full_screen_draw(renderer, frame, FOR_PICTURE, layer, steps[i]);
        next->begins_step = true;
    }
    return next;
}

/* They follow the solid items, which hide most of their pixels. */
static tw_draw *add_surroundings(const Renderer *renderer, FrameData *frame, Purpose purpose,
                                 tw_draw *next) {
    const Configuration *current = &renderer->current;
    if (current->panorama.texture) {
        *next = full_screen_draw(renderer, frame, purpose, 0, &current->skybox);
        next->textures = &current->panorama;
        next++->texture_count = 1;
    }
    const Ground *ground = &current->ground;
    if (!ground->square) return next;
    const View *view = view_for(frame, purpose, 0);
    frame->ground_uniforms[purpose] = (DrawUniforms){uniforms_for(frame, purpose, 0),
                                                     &ground->surface, .instances = &frame->ground};
    *next++ = (tw_draw){&ground->pipeline,
                        ground->square,
                        &frame->ground_uniforms[purpose],
                        &ground->binding,
                        1,
                        .views = view->eyes,
                        .view_count = view->eye_count};
    return next;
}

static tw_pass_desc begin_pass(const Renderer *renderer, tw_texture *texture, bool on_background) {
    tw_pass_desc pass = {.colors = {{.texture = texture}}, .depth.reversed = true};
    if (on_background)
        memcpy(pass.colors[0].clear, renderer->current.background, sizeof pass.colors[0].clear);
    return pass;
}

/* Rough sheets of glass show the solid items. Volumes show everything but other volumes, with as
   many samples as the picture has. */
static bool draw_backdrop(const Renderer *renderer, FrameData *frame, Purpose purpose,
                          tw_texture *texture, tw_error *error) {
    if (!texture) return true;
    const DrawOrder *order = &renderer->order;
    tw_pass_desc pass = begin_pass(renderer, texture, true);
    tw_draw *next = frame->draws[purpose];
    pass.draws = next;
    next = add_items(renderer, frame, purpose, 0, 0, order->solid_count, next);
    next = add_surroundings(renderer, frame, purpose, next);
    if (purpose == FOR_REFRACTION) {
        pass.samples = renderer->options.samples;
        next = add_items(renderer, frame, purpose, 0, order->solid_count, order->count, next);
    }
    pass.draw_count = (uint32_t)(next - pass.draws);
    if (!runner_submit(renderer->runner, (PassInfo){.role = PASS_UNCOUNTED}, pass, error))
        return false;
    tw_context_finish(renderer->context);
    return tw_texture_generate_mipmaps(texture, error);
}

static bool draw_auxiliary(const Renderer *renderer, FrameData *frame, tw_error *error) {
    tw_pass_desc pass = begin_pass(renderer, NULL, false);

    for (int k = 0; k < AUXILIARY_COUNT; k++) pass.colors[k].texture = frame->auxiliary[k];
    tw_draw *next = frame->draws[FOR_AUXILIARY];
    pass.draws = next;
    for (uint32_t layer = 0; layer < renderer->current.layer_count; layer++) {
        next = add_items(renderer, frame, FOR_AUXILIARY, layer, 0, renderer->order.count, next);
    }
    pass.draw_count = (uint32_t)(next - pass.draws);
    return runner_submit(renderer->runner, (PassInfo){.role = PASS_UNCOUNTED}, pass, error);
}

static bool is_layered(const Renderer *renderer) {
    return renderer->current.copy.blend != TW_BLEND_NONE;
}

static bool draw_layer(const Renderer *renderer, FrameData *frame, uint32_t index,
                       tw_draw **free_draws, tw_error *error) {
    const RenderOptions *options = &renderer->options;
    const LayerImage *layer = &renderer->current.layer_images[index];
    const DrawOrder *order = &renderer->order;
    tw_pass_desc pass =
        begin_pass(renderer, layer->texture ? layer->texture : frame->image, !is_layered(renderer));
    pass.samples = options->samples;
    pass.colors[0].sampled_later = is_layered(renderer);
    const PixelFormat pixel = pixel_format_of(&renderer->gpu.settings);
    for (uint32_t i = 1; i < pixel.attachments; i++) pass.colors[i].format = pixel.format;
    /* An occluder may be part of a node that is hidden. */
    if (renderer->scene->occluder_count && !renderer->scene->omitted_count &&
        renderer->gpu.backend == TW_BACKEND_VEGA &&
        renderer->gpu.settings.value[TW_SETTING_HTILE_PRELOAD] && !options->stereo &&
        !is_layered(renderer) && options->shader != SHADER_XRAY) {
        view_occlusion(&frame->views[index], renderer->scene, options->width, options->height,
                       frame->occlusion);
        pass.depth.occlusion = frame->occlusion;
    }
    tw_draw *next =
        add_items(renderer, frame, FOR_PICTURE, index, 0, order->solid_count, *free_draws);
    if (options->deferred) {
        memcpy(pass.locals, (tw_format[TW_MAX_LOCALS])GBUFFER_FORMATS, sizeof pass.locals);
        next = add_deferred_steps(renderer, frame, index, next);
    }
    next = add_surroundings(renderer, frame, FOR_PICTURE, next);
    next = add_items(renderer, frame, FOR_PICTURE, index, order->solid_count, order->count, next);
    pass.draws = *free_draws;
    pass.draw_count = (uint32_t)(next - *free_draws);
    *free_draws = next;
    char label[24] = "scene";
    if (is_layered(renderer)) snprintf(label, sizeof label, "layer %u", index + 1);
    return runner_submit(renderer->runner,
                         (PassInfo){label, PASS_ON_PICTURE, layer->rect.x, layer->rect.y}, pass,
                         error);
}

static bool compose(const Renderer *renderer, FrameData *frame, tw_error *error) {
    const Configuration *current = &renderer->current;
    tw_pass_desc pass = begin_pass(renderer, frame->image, true);

    pass.draws = current->copies;
    pass.draw_count = current->layer_count;
    if (is_layered(renderer))
        pass.composition = (tw_composition){current->layers, current->layer_count, 0};
    /* Without layers it only converts the pixel format, which a display would not need. */
    const PassRole role = is_layered(renderer) ? PASS_COMPOSITION : PASS_UNCOUNTED;
    return runner_submit(renderer->runner, (PassInfo){"composition", .role = role}, pass, error);
}

/* Poses the skins for one view, and places each item for the view of its layer. */
static void place_scene(Renderer *renderer, FrameData *frame, const View *view) {
    const Scene *scene = renderer->scene;
    for (uint32_t s = 0; s < scene->skin_count; s++)
        view_joints(view, scene, &scene->skins[s], frame->joints + renderer->first_joints[s]);
    tw_context_run(renderer->context, (renderer->order.count + ITEMS_PER_JOB - 1) / ITEMS_PER_JOB,
                   place_items, renderer);
}

/* It borrows the frame's instances, so it comes before they are placed for the camera. */
static bool cast_ground_shadow(Renderer *renderer, FrameData *frame, tw_error *error) {
    Ground *ground = &renderer->current.ground;
    const DrawOrder *order = &renderer->order;
    if (!ground->square || !ground_is_stale(ground, renderer->scene)) return true;
    tw_context_finish(renderer->context); /* the last frame may still read the shadow */
    frame->views[0] = ground_lay(ground, renderer->scene);
    place_scene(renderer, frame, &frame->views[0]);
    tw_draw *const draws = frame->draws[FOR_GROUND], *next = draws;
    for (uint32_t group = 0; group < GROUND_GROUPS; group++) {
        /* What shows the scene behind it is in the first group alone, so its shadow is lighter. */
        tw_draw *draw = next;
        next = add_items(renderer, frame, FOR_GROUND, 0, 0,
                         group ? order->solid_count : order->count, next);
        for (; draw < next; draw++) {
            draw->views = ground->directions[group];
            draw->view_count = TW_MAX_VIEWS;
        }
    }
    return ground_cast(ground, renderer->context, draws, (uint32_t)(next - draws), error);
}

/* The angle of a pixel in the picture's middle, over that of a texel. */
static float skybox_level(const Renderer *renderer, const Camera *camera) {
    const double rows = tw_texture_extent(renderer->current.panorama.texture, 0).height;
    return tw_log2(
        (float)(2 / (camera_focal_length(camera) * renderer->options.height) * rows / TW_PI));
}

static void prepare_frame(Renderer *renderer, FrameData *frame, const Camera *camera) {
    const RenderOptions *options = &renderer->options;
    const Configuration *current = &renderer->current;
    frame->image = current->images[renderer->submitted % current->image_count];

    const Scene *scene = renderer->scene;
    FrameUniforms shared = current->uniforms;
    const View whole =
        view_prepare(camera, options, (tw_rect){0, 0, options->width, options->height}, &shared);
    shared.seconds = (float)scene->seconds;
    shared.lights = light_rig_place(&current->lights, &whole, frame->lights);
    shared.lamps = frame->lamps;
    shared.occlusion_radius = (float)(current->occlusion_radius / whole.unit);
    light_rig_place_lamps(&current->lights, scene, &whole, frame->lamps);
    if (current->panorama.texture) shared.skybox_level = skybox_level(renderer, camera);
    if (current->ground.square) frame->ground = ground_instance(&current->ground, &whole);
    for (uint32_t i = 0; i < current->layer_count; i++) {
        frame->layer_uniforms[i] = shared;
        frame->views[i] =
            view_prepare(camera, options, current->layer_images[i].rect, &frame->layer_uniforms[i]);
    }
    if (current->backdrop) {
        RenderOptions small = *options;
        small.width = tw_texture_pixels(current->backdrop, 0).width;
        small.height = tw_texture_pixels(current->backdrop, 0).height;
        frame->backdrop_uniforms = shared;
        frame->backdrop_view = view_prepare(
            camera, &small, (tw_rect){0, 0, small.width, small.height}, &frame->backdrop_uniforms);
    }
    if (current->glsl) tw_context_finish(renderer->context);
    for (uint32_t i = 0; current->glsl && i < scene->primitive_count; i++)
        glsl_prepare_draw(current->glsl, i, &current->draw_states[FOR_PICTURE][i], &shared,
                          options);
    place_scene(renderer, frame, &whole);
}

bool renderer_play(void *self, PassRunner *runner, tw_error *error) {
    Renderer *renderer = self;
    FrameData *frame = frame_number(renderer, renderer->submitted);
    renderer_follow_materials(renderer);
    draw_order_sort(&renderer->order, renderer->scene, &renderer->camera);
    if (!cast_ground_shadow(renderer, frame, error)) return false;
    prepare_frame(renderer, frame, &renderer->camera);
    const AuxiliaryImages auxiliary = {tw_texture_pixels(frame->auxiliary[AUXILIARY_DEPTH], 0),
                                       tw_texture_pixels(frame->auxiliary[AUXILIARY_NORMAL], 0),
                                       tw_texture_pixels(frame->auxiliary[AUXILIARY_OBJECT], 0)};
    tw_counters *counters =
        runner_begin_frame(runner, frame->image, renderer->options.samples, auxiliary, error);
    if (!counters || !shadows_pose(renderer, frame, counters, error)) return false;
    if (!draw_backdrop(renderer, frame, FOR_BACKDROP, renderer->current.backdrop, error) ||
        !draw_backdrop(renderer, frame, FOR_REFRACTION, renderer->current.refracted, error))
        return false;
    if (renderer->options.auxiliary && !draw_auxiliary(renderer, frame, error)) return false;
    tw_draw *free_draws = frame->draws[FOR_PICTURE];
    for (uint32_t layer = 0; layer < renderer->current.layer_count; layer++) {
        if (!draw_layer(renderer, frame, layer, &free_draws, error)) return false;
    }
    if (renderer->current.layer_images[0].texture && !compose(renderer, frame, error)) return false;
    if (renderer->current.glsl) {
        tw_context_finish(renderer->context);
        if (!glsl_check_loops(renderer->current.glsl, error)) return false;
    }
    renderer->submitted++;
    return true;
}
