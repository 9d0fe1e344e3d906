#include "viewer/view_renderer.h"

#include "base/integers.h"
#include "runner/attachment_view.h"
#include "viewer/navigation.h"

bool view_renderer_open(ViewRenderer *view, const Options *options, tw_error *error) {
    *view = (ViewRenderer){.options = options, .shader_file = options->run.shader_file};
    if (host_open(&view->host, &options->run, error)) view->fonts = fonts_open(error);
    return view->fonts;
}

static void free_pane(ViewPane *own) {
    pane_free(&own->pane);
    *own = (ViewPane){0};
}

static void drop_scene(ViewRenderer *view) {
    for (uint32_t i = 0; i < COMPARE_MAX_PANES; i++) free_pane(&view->panes[i]);
    loaded_scene_release(view->scene);
}

void view_renderer_close(ViewRenderer *view) {
    drop_scene(view);
    advice_free(&view->advice);
    fonts_close(view->fonts);
    host_close(&view->host);
}

static void forget_frames(ViewRenderer *view) {
    for (uint32_t i = 0; i < COMPARE_MAX_PANES; i++)
        view->panes[i].options_serial = view->panes[i].replay_serial = 0;
}

void view_renderer_choose_shader(ViewRenderer *view, const Request *request) {
    const char *file = (request->given ? request->given : view->options)->run.shader_file;
    if (file == view->shader_file) return;
    view->shader_file = file;
    tw_context_finish(view->host.context);
    user_shader_close(&view->host.shader);
    forget_frames(view);
}

bool view_renderer_shader_is_stale(const ViewRenderer *view) {
    return view->shader_file &&
           (!view->host.shader.path || user_shader_changed(&view->host.shader));
}

bool view_renderer_compile_shader(ViewRenderer *view, tw_error *error) {
    const bool compiled = host_compile_shader(&view->host, view->shader_file, error);
    user_shader_print_log(&view->host.shader, stderr);
    if (compiled) forget_frames(view);
    return compiled;
}

/* The shader is left to the host, which keeps the last version that compiled. */
static RunRequest pane_request(const ViewRenderer *view, const Request *request) {
    RunRequest run = {.render = request->render, .gpu = request->gpu};
    if (run.render.shader == SHADER_PBR) user_shader_apply(&view->host.shader, &run.render);
    if (request->shrink) {
        run.render.width = max_uint(run.render.width / request->shrink, 2);
        run.render.height = max_uint(run.render.height / request->shrink, 1);
        run.render.samples = 1;
    }
    run.render.progress = view->progress;
    run.render.progress_user = view->progress_user;
    return run;
}

bool view_renderer_take_scene(ViewRenderer *view, LoadedScene *scene, const Request *request,
                              tw_error *error) {
    RunRequest drawn = pane_request(view, request);
    drawn.render.cancelled = &scene->cancelled;
    Pane first = {0};
    if (!pane_configure(&first, &view->host, &scene->player, &drawn, error)) {
        pane_free(&first);
        return false;
    }
    drop_scene(view);
    scene->users++;
    view->scene = scene;
    view->panes[0].pane = first;
    return true;
}

/* Configuring forgets the earlier frames, so it is done only when something has changed. */
static bool prepare_pane(ViewRenderer *view, ViewPane *own, const RunRequest *run, uint32_t serial,
                         tw_error *error) {
    const RenderOptions *before = &own->pane.request.render;
    if (own->options_serial == serial && before->width == run->render.width &&
        before->height == run->render.height)
        return true;
    own->options_serial = 0;
    if (!own->pane.source.runner) view->progress(view->progress_user, 0, 0);
    if (!pane_configure(&own->pane, &view->host, &view->scene->player, run, error)) return false;
    own->options_serial = serial;
    return true;
}

static bool itemize(ViewRenderer *view, const Pane *pane, const FrameResult *frame,
                    Snapshot *snapshot, tw_error *error) {
    const Request *request = &snapshot->request;
    const GpuOptions *gpu = &pane->request.gpu;
    const GpuCommand *shown = command_list_pass(&frame->list, request->shown.pass - 1);
    snapshot->attachment = request->shown.attachment;
    for (uint32_t i = 0; shown && shown->kind == COMMAND_PASS && i < PASS_ATTACHMENT_COUNT; i++) {
        const PassAttachment attachment = pass_attachment(&shown->pass, i);
        if (attachment.present) snapshot->attachments[i] = describe_attachment(&attachment);
        if (!snapshot->attachment) snapshot->attachment = attachment_shown_first(&shown->pass);
    }
    if (!blame_frame(&snapshot->blame, gpu, frame, pane->source.runner, error)) return false;
    sheet_rank(&snapshot->blame.sheets[BLAME_PASSES], NULL, 0);
    /* A model has fewer draws once some have left the view, and the chosen one may be gone. */
    if (!request->draw ||
        !draw_details_find(&snapshot->details, frame, pane->source.runner,
                           (DrawPlace){request->shown.pass - 1, request->draw - 1},
                           view->host.context, NULL))
        draw_details_free(&snapshot->details);
    if (!request->wants_advice) return true;
    advice_free(&view->advice);
    const AdviceRequest asked = {view->host.context, gpu, frame, view->is_superseded,
                                 view->progress_user};
    view->is_advised = advise(&asked, &view->advice, error);
    return view->is_advised || view->is_superseded(view->progress_user);
}

/* `inspected` stays valid until the same pane draws again. */
static bool draw_pane(ViewRenderer *view, Snapshot *snapshot, uint32_t index, const Camera *camera,
                      InspectedPass *inspected, tw_error *error) {
    const Request *request = &snapshot->request;
    ViewPane *own = &view->panes[index];
    Pane *pane = &own->pane;
    PaneSnapshot *kept = &snapshot->panes[index];
    const PaneWatch watch = {
        &request->overlays, request->shown, .count_tiles = true, .itemizes = request->itemized,
        .observed = {.probe = request->pin.present && request->pin.pane == index,
                     .column = request->pin.x / COUNTED_TILE,
                     .row = request->pin.y / COUNTED_TILE,
                     .highlight = request->draw,
                     .draw = {request->shown.pass - 1, request->draw - 1}}};
    own->replay_serial = 0;
    FrameResult frame;
    const double start = clock_milliseconds();
    if (!pane_play(pane, camera, watch, error) || !pane_take(pane, &frame, inspected, error))
        return false;
    kept->milliseconds = clock_milliseconds() - start;
    kept->warm = pane->frame_count > 1;
    own->pass_count = frame.pass_count;
    if (inspected->observation) {
        /* The pane goes on with the snapshot's old maps, which saves a copy. */
        const Observation spare = kept->observation;
        kept->observation = pane->observation;
        pane->observation = spare;
        inspected->observation = &kept->observation;
    } else {
        observation_free(&kept->observation);
    }
    if (frame.whole.modeled) figures_of_frame(&kept->measured, &pane->request.gpu, &frame);
    const bool is_main = pane->request.gpu.backend == request->gpu.backend;
    return (!is_main || !request->itemized || itemize(view, pane, &frame, snapshot, error)) &&
           pass_bounds_fill(&kept->bounds, &pane->request.gpu, &frame, error) &&
           bitmap_resize(&kept->painted, (int32_t)inspected->result.width,
                         (int32_t)inspected->result.height, error) &&
           pane_snapshot_keep(kept, inspected, watch.observed.probe || request->keep_picture,
                              error);
}

static bool replay_pane(ViewRenderer *view, Snapshot *snapshot, uint32_t index,
                        const Camera *camera, tw_error *error) {
    const Request *request = &snapshot->request;
    ViewPane *own = &view->panes[index];
    const Replay *replay = &own->pane.replay;
    PaneSnapshot *kept = &snapshot->panes[index];
    kept->bounds.count = 0;
    const double start = clock_milliseconds();
    if (own->replay_serial != request->view_serial) {
        own->replay_serial = 0;
        if (!pane_record_replay(&own->pane, camera, request->shown, error)) return false;
        own->replay_serial = request->view_serial;
    }
    const uint32_t position = (uint32_t)(request->replay_share * replay->length + 0.5);
    PassResult stopped = {0};
    if (!bitmap_resize(&kept->painted, replay->finished.width, replay->finished.height, error) ||
        (!request->scrubbing &&
         !pane_stop_at(&own->pane, camera, request->shown, position, &stopped, error)))
        return false;
    kept->milliseconds = clock_milliseconds() - start;
    kept->frame =
        (InspectedPass){.result = {.backend = replay->backend, .counters = stopped.counters}};
    replay_paint(&kept->painted, replay, position, request->scrubbing ? NULL : &stopped.pixels);
    kept->replay_position = position;
    kept->replay_length = replay->length;
    if (snapshot->pane_count > 1) return true; /* their titles take the place of captions */
    const Theme theme = {.fonts = view->fonts, .scale = request->scale};
    replay_draw_caption(&kept->painted, &theme, legend_place(&theme, bitmap_rect(&kept->painted)),
                        replay, position);
    return true;
}

/* A request that was made before the window knew of this scene gets the scene's own view. */
static void pose_scene(ViewRenderer *view, Request *request) {
    LoadedScene *scene = view->scene;
    Player *player = &scene->player;
    if (request->file_number != scene->asked.file_number) {
        request->animated = scene->request.load.animated;
        request->seconds = scene->request.start_seconds;
        request->toggles.count = 0;
        if (request->file_number && !request->given) request->pin.present = false;
    }
    if (request->view_number != scene->asked.view_number) {
        request->camera = scene->home;
        request->aim.kind = AIM_NONE;
        request->shrink = 0;
    }
    if (request->shrink) request->pin.present = request->itemized = false;
    if (loaded_scene_apply_toggles(scene, &request->toggles)) forget_frames(view);
    if (request->animated) player_pose(player, request->seconds);
    if (navigation_follows_node(&request->camera)) camera_follow(&request->camera, &player->scene);
}

static bool follow_aim(ViewRenderer *view, Request *request, const RunRequest *run,
                       tw_error *error) {
    request->aim.node = SCENE_NONE;
    if (request->aim.kind == AIM_VIEW)
        aim_view(&request->camera, request->aim.view, &view->scene->player, &request->render);
    if (request->aim.kind != AIM_FOCUS) return true;
    const bool done = prepare_pane(view, &view->panes[0], run, request->options_serial, error) &&
                      aim_focus(&request->camera, &request->aim, &view->panes[0].pane, error);
    forget_frames(view);
    return done;
}

bool view_renderer_draw(ViewRenderer *view, const Request *request, Snapshot *snapshot,
                        tw_error *error) {
    double start = clock_milliseconds();
    view->scene->users++;
    loaded_scene_release(snapshot->scene);
    snapshot->scene = view->scene;
    snapshot->request = *request;
    request = &snapshot->request;
    pose_scene(view, &snapshot->request);
    RunRequest run = pane_request(view, request);
    if (!follow_aim(view, &snapshot->request, &run, error)) return false;
    const Camera camera = camera_for_frame(&request->camera, 0, &view->scene->player.bounds);

    tw_backend backends[COMPARE_MAX_PANES];
    InspectedPass frames[COMPARE_MAX_PANES];
    const uint32_t count = snapshot->pane_count = request_backends(request, backends);
    for (uint32_t i = count; i < COMPARE_MAX_PANES; i++) {
        free_pane(&view->panes[i]);
        pane_snapshot_free(&snapshot->panes[i]);
    }
    for (uint32_t i = 0; i < count; i++) {
        run.gpu.backend = backends[i];
        const bool drawn =
            prepare_pane(view, &view->panes[i], &run, request->options_serial, error) &&
            (request->replaying ? replay_pane(view, snapshot, i, &camera, error)
                                : draw_pane(view, snapshot, i, &camera, &frames[i], error));
        if (!drawn) return false;
        start += snapshot->panes[i].milliseconds;
    }
    if (!request->replaying) {
        const Theme theme = {.scale = request->scale, .context = view->host.context};
        snapshot->range = paint_range(&request->overlays, frames, count);
        for (uint32_t i = 0; i < count; i++) {
            paint_frame(&snapshot->panes[i].painted, &theme, &request->overlays, snapshot->range,
                        &frames[i]);
        }
    }
    snapshot->pass_count = view->panes[0].pass_count;
    snapshot->own_milliseconds = clock_milliseconds() - start;
    return true;
}
