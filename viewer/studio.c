#include "viewer/studio.h"

#include <stdlib.h>
#include <string.h>

#include "viewer/navigation.h"

bool studio_open(Studio *studio, const Options *options, tw_error *error) {
    *studio = (Studio){.options = options};
    if (host_open(&studio->host, options, error)) studio->fonts = fonts_open(error);
    return studio->fonts;
}

static void rig_free(Rig *rig) {
    renderer_destroy(rig->renderer);
    capture_free(&rig->capture);
    replay_free(&rig->replay);
    *rig = (Rig){0};
}

static void drop_scene(Studio *studio) {
    for (uint32_t i = 0; i < COMPARE_MAX_PANES; i++) rig_free(&studio->rigs[i]);
    loaded_scene_release(studio->scene);
}

void studio_close(Studio *studio) {
    drop_scene(studio);
    fonts_close(studio->fonts);
    host_close(&studio->host);
}

bool studio_shader_is_stale(const Studio *studio) {
    return studio->options->shader_file &&
           (!studio->host.shader.path || user_shader_changed(&studio->host.shader));
}

bool studio_compile_shader(Studio *studio, tw_error *error) {
    const bool compiled = host_compile_shader(&studio->host, studio->options->shader_file, error);
    user_shader_print_log(&studio->host.shader, stderr);
    for (uint32_t i = 0; compiled && i < COMPARE_MAX_PANES; i++) {
        studio->rigs[i].options_serial = studio->rigs[i].replay_serial = 0;
    }
    return compiled;
}

static RenderOptions pane_options(const Studio *studio, const Request *request) {
    RenderOptions options = request->render;
    options.count_tiles = true;
    if (options.shader == SHADER_PBR) options.user_shader = studio->host.shader.shade;
    options.progress = studio->progress;
    options.progress_user = studio->progress_user;
    return options;
}

bool studio_load(Studio *studio, const Request *request, const SceneWarnings *warnings,
                 tw_error *error) {
    LoadedScene *scene = malloc(sizeof *scene);
    if (!scene) return TW_OUT_OF_MEMORY(error);
    *scene = (LoadedScene){.number = request->scene_number, .users = 1, .given = studio->options};
    memcpy(scene->name, request->scene, sizeof scene->name);
    Options *options = &scene->options;
    *options = request->given ? *request->given : *studio->options;
    options->operands[0] = scene->name;
    options->operand_count = 1;
    options->render = pane_options(studio, request);
    if (studio->scene && !request->given) {
        options->camera = (CameraRequest){0};
        options->load.camera = options->load.animation = NULL;
        options->load.has_scene_index = options->animated = false;
        options->start_seconds = 0;
    }
    studio->progress(studio->progress_user, 0, 0);
    Renderer *renderer = NULL;
    if (player_open(&scene->player, options, warnings, error)) {
        renderer = host_create_renderer(&studio->host, &scene->player, &options->render, error);
    }
    if (!renderer) {
        loaded_scene_release(scene);
        return false;
    }
    drop_scene(studio);
    studio->scene = scene;
    studio->rigs[0].renderer = renderer;
    return true;
}

/* Configuring forgets the earlier frames, so it is done only when something has changed. */
static bool rig_prepare(Studio *studio, Rig *rig, const RenderOptions *options, uint32_t serial,
                        tw_error *error) {
    const RenderOptions *before = &rig->options;
    if (rig->options_serial == serial && before->width == options->width &&
        before->height == options->height && before->in_order == options->in_order &&
        before->observer.fragments == options->observer.fragments) {
        return true;
    }
    rig->options_serial = 0;
    if (!rig->renderer) {
        studio->progress(studio->progress_user, 0, 0);
        rig->renderer = host_create_renderer(&studio->host, &studio->scene->player, options, error);
        if (!rig->renderer) return false;
    } else if (!renderer_configure(rig->renderer, options, error)) {
        return false;
    }
    rig->options = *options;
    rig->warm = false;
    rig->options_serial = serial;
    return true;
}

/* The frame stays valid until the same rig draws again. */
static bool draw_pane(Studio *studio, Shot *shot, uint32_t index, RenderOptions options,
                      const Camera *camera, InspectedFrame *frame, tw_error *error) {
    const Request *request = &shot->request;
    Rig *rig = &studio->rigs[index];
    Pane *pane = &shot->panes[index];
    CaptureRequest wanted = {.probe = request->pin.present && request->pin.pane == index,
                             .column = request->pin.x / INSPECT_TILE,
                             .row = request->pin.y / INSPECT_TILE};
    overlays_require(&request->overlays, &options, &wanted);
    const bool observed = capture_is_needed(wanted);
    if (observed) options.observer = capture_observer(&rig->capture);
    if (!rig_prepare(studio, rig, &options, request->options_serial, error) ||
        (observed && !capture_begin(&rig->capture, wanted, rig->renderer, &options, error))) {
        return false;
    }
    double start = clock_milliseconds();
    if (!renderer_draw(rig->renderer, camera, &frame->rendered, error)) return false;
    pane->milliseconds = clock_milliseconds() - start;
    if (observed) {
        if (!capture_end(&rig->capture, error)) return false;
        Capture spare = pane->capture;
        pane->capture = rig->capture;
        rig->capture = spare;
    } else {
        capture_free(&pane->capture);
        capture_free(&rig->capture);
    }
    replay_free(&rig->replay);
    rig->replay_serial = 0;
    frame->backend = options.backend;
    frame->capture = observed ? &pane->capture : NULL;
    pane->frame = *frame;
    pane->warm = rig->warm;
    rig->warm = true;
    pane->reading.pass_count = 0;
    if (options.modeled) reading_take(&pane->reading, &options, &frame->rendered);
    return pane_keep(pane, &frame->rendered, wanted.probe || request->keep_picture, error);
}

static bool replay_pane(Studio *studio, Shot *shot, uint32_t index, RenderOptions options,
                        const Camera *camera, tw_error *error) {
    const Request *request = &shot->request;
    Rig *rig = &studio->rigs[index];
    Pane *pane = &shot->panes[index];
    if (!rig->renderer && !rig_prepare(studio, rig, &options, request->options_serial, error)) {
        return false;
    }
    rig->options_serial = 0;
    pane->reading.pass_count = 0;
    options.modeled = false; /* part of a frame has no cost to show */
    double start = clock_milliseconds();
    if (rig->replay_serial != request->view_serial) {
        rig->replay_serial = 0;
        if (!replay_record(&rig->replay, rig->renderer, &options, camera, error)) return false;
        rig->replay_serial = request->view_serial;
    }
    uint32_t position = (uint32_t)(request->replay_share * rig->replay.length + 0.5);
    RenderedFrame stopped = {0};
    if (!request->scrubbing &&
        !replay_stop_at(rig->renderer, &options, camera, position, &stopped, error)) {
        return false;
    }
    pane->milliseconds = clock_milliseconds() - start;
    pane->frame = (InspectedFrame){options.backend, {.counters = stopped.counters}, NULL};
    replay_paint(&pane->painted, &rig->replay, position,
                 request->scrubbing ? NULL : &stopped.pixels);
    pane->replay_position = position;
    pane->replay_length = rig->replay.length;
    if (shot->pane_count > 1) return true; /* their titles take the place of captions */
    const Look look = {.fonts = studio->fonts, .scale = request->scale};
    replay_draw_caption(&pane->painted, &look, legend_place(&look, bitmap_rect(&pane->painted)),
                        &rig->replay, position);
    return true;
}

/* A request that was made before the window knew of this scene gets the scene's own view. */
static Camera pose_scene(LoadedScene *scene, Request *request) {
    Player *player = &scene->player;
    if (request->camera_number != scene->number) {
        request->camera = player->fitted;
        request->animated = scene->options.animated;
        request->seconds = scene->options.start_seconds;
        if (request->camera_number && !request->given) request->pin.present = false;
    }
    if (request->animated) player_pose(player, request->seconds);
    if (navigation_follows_node(&request->camera)) camera_follow(&request->camera, &player->scene);
    return camera_for_frame(&request->camera, 0, &player->bounds);
}

bool studio_shoot(Studio *studio, const Request *request, Shot *shot, tw_error *error) {
    double start = clock_milliseconds();
    studio->scene->users++;
    loaded_scene_release(shot->scene);
    shot->scene = studio->scene;
    shot->request = *request;
    const Camera camera = pose_scene(studio->scene, &shot->request);

    tw_backend backends[COMPARE_MAX_PANES];
    InspectedFrame frames[COMPARE_MAX_PANES];
    RenderOptions options = pane_options(studio, request);
    const uint32_t count = shot->pane_count = request_backends(request, backends);
    for (uint32_t i = count; i < COMPARE_MAX_PANES; i++) {
        rig_free(&studio->rigs[i]);
        pane_free(&shot->panes[i]);
    }
    for (uint32_t i = 0; i < count; i++) {
        Pane *pane = &shot->panes[i];
        options.backend = backends[i];
        bool drawn =
            bitmap_resize(&pane->painted, (int32_t)options.width, (int32_t)options.height, error) &&
            (request->replaying ? replay_pane(studio, shot, i, options, &camera, error)
                                : draw_pane(studio, shot, i, options, &camera, &frames[i], error));
        if (!drawn) return false;
        start += pane->milliseconds;
    }
    if (!request->replaying) {
        const Look look = {.scale = request->scale, .context = studio->host.context};
        shot->range = paint_range(&request->overlays, frames, count);
        for (uint32_t i = 0; i < count; i++) {
            paint_frame(&shot->panes[i].painted, &look, &request->overlays, shot->range,
                        &frames[i]);
        }
    }
    shot->own_milliseconds = clock_milliseconds() - start;
    return true;
}
