#include "viewer/viewer.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "viewer/chooser.h"
#include "viewer/input.h"
#include "viewer/lesson/tour.h"
#include "viewer/loading.h"
#include "viewer/motion.h"
#include "viewer/navigation.h"
#include "viewer/preview.h"
#include "viewer/screen.h"
#include "viewer/script.h"

enum { NOTICE_MILLISECONDS = 5000 };

void viewer_look_again(Viewer *viewer) {
    viewer->change = CHANGE_OPTIONS;
    viewer->stale = true;
}

void viewer_change(Viewer *viewer, Change change) {
    if (change >= CHANGE_VIEW) {
        advice_free(&viewer->advice);
        viewer->is_advised = viewer->request.wants_advice = false;
    }
    if (change > viewer->change) viewer->change = change;
    viewer->stale = true;
}

void viewer_notify(Viewer *viewer, bool trouble, const char *format, ...) {
    Notice *notice = &viewer->notice;
    *notice = (Notice){.trouble = trouble, .until = clock_milliseconds() + NOTICE_MILLISECONDS};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(notice->text.message, sizeof notice->text.message, format, arguments);
    va_end(arguments);
    viewer->stale = true;
}

void viewer_configure(Viewer *viewer, const RenderOptions *render, const GpuOptions *gpu) {
    tw_error error;
    if (!render_options_check(render, gpu, &error)) {
        viewer_notify(viewer, false, "%s", error.message);
        return;
    }
    viewer->request.render = *render;
    viewer->request.gpu = *gpu;
    viewer_change(viewer, CHANGE_OPTIONS);
}

void viewer_take_options(Viewer *viewer, const Options *options) {
    const InspectOptions *inspect = &options->inspect;
    Request *request = &viewer->request;
    request->render = options->run.render;
    request->gpu = options->run.gpu;
    request->shown = inspect->shown;
    request->draw = inspect->draw;
    viewer->listed_pass = inspect->shown.pass;
    request->compared = 0;
    request->pin = (Pin){0};
    request->replay_share = 0;
    viewer->turning = options->run.orbit_degrees != 0;
    request->overlays = inspect->overlays;
    for (uint32_t i = 0; i < inspect->compared_count; i++) {
        request->compared |= 1U << inspect->compared[i];
    }
    if (inspect->compared_count) request->gpu.backend = inspect->compared[0];
    request->compared &= ~(1U << request->gpu.backend);
    if (overlays_any(&request->overlays) || request->shown.pass) viewer->tab = TAB_OVERLAYS;
    if (request->gpu.name) viewer->tab = TAB_GPU;
    if (request->draw || request->shown.attachment) viewer->tab = TAB_DRAWS;
    if (inspect->has_tile) {
        const uint32_t column = SDL_min(inspect->tile[0], TW_MAX_SIZE),
                       row = SDL_min(inspect->tile[1], TW_MAX_SIZE);
        request->pin = (Pin){true, 0, column * COUNTED_TILE, row * COUNTED_TILE};
    }
    if (inspect->has_pixel) request->pin = (Pin){true, 0, inspect->pixel[0], inspect->pixel[1]};
    if (request->pin.present) viewer->tab = TAB_INSPECT;
    request->replaying = viewer->replay_playing = inspect->replay_frames > 0;
    viewer_change(viewer, CHANGE_OPTIONS);
}

static bool open_lesson(Viewer *viewer, tw_error *error) {
    const LessonOptions *asked = &viewer->options->lesson;
    if (!asked->name) {
        return (!asked->scene && !asked->page) ||
               TW_FAIL(error, TW_ERROR_INVALID, "--scene and --page go with --lesson");
    }
    viewer->tour = tour_open(viewer->options, error);
    if (viewer->tour) viewer->options = &viewer->tour->options;
    return viewer->tour;
}

static bool gives_size(const Options *options) {
    for (uint32_t i = 0; i < options->given.count; i++) {
        if (strcmp(options->given.uses[i].option->name, "--size") == 0) return true;
    }
    return false;
}

bool viewer_open(Viewer *viewer, const Options *options, tw_error *error) {
    *viewer = (Viewer){.options = options, .replay_speed = 1, .zoom = 1, .selection.span = 8};
    if (!open_lesson(viewer, error)) return false;
    options = viewer->options;
    const uint32_t backends = inspect_backends(&options->inspect, options->run.gpu.backend);
    if (!overlays_check(&options->inspect.overlays, backends, options->run.gpu.name, error)) {
        return false;
    }
    const SDL_Point picture = {(int)options->run.render.width, (int)options->run.render.height};
    if (!window_open(&viewer->window, picture, (SDL_Point){PANEL_WIDTH, BAR_HEIGHT}, error)) {
        return false;
    }
    viewer->ui.theme.fonts = fonts_open(error);
    if (viewer->ui.theme.fonts) viewer->thread = render_thread_start(options, error);
    if (!viewer->thread) return false;
    viewer->snapshot = render_thread_take(viewer->thread, &viewer->news);
    viewer_take_options(viewer, options);
    if (viewer->tour) {
        tour_show(viewer, viewer->tour->current);
    } else {
        loading_open_given(viewer, options);
        /* A script draws what `render` would, whatever size the window could take. So does a
           page, which cannot take the size that it is given. */
        if (script_is_asked(options) || (viewer->window.is_page && gives_size(options)))
            viewer->request.fixed_width = options->run.render.width;
        viewer->request.fixed_height = options->run.render.height;
    }
    if (!viewer_paint(viewer, error)) return false;
    viewer_post(viewer);
    return true;
}

void viewer_close(Viewer *viewer) {
    /* A file's reader cannot be cut short, so the window goes first. */
    if (viewer->window.handle) SDL_HideWindow(viewer->window.handle);
    render_thread_stop(viewer->thread);
    advice_free(&viewer->advice);
    chooser_close(&viewer->chooser);
    node_tree_free(&viewer->tree);
    for (uint32_t i = 0; i < viewer->text_count; i++) free(viewer->texts[i]);
    free((void *)viewer->texts);
    tour_close(viewer->tour);
    fonts_close(viewer->ui.theme.fonts);
    window_close(&viewer->window);
}

static void record_frame_time(Viewer *viewer) {
    const Snapshot *snapshot = viewer->snapshot;
    History *history = &viewer->history;
    history->milliseconds[history->count++ % HISTORY_LENGTH] =
        (float)snapshot_main_pane(snapshot)->milliseconds;
    viewer->preview.full_milliseconds = 0;
    for (uint32_t i = 0; i < snapshot->pane_count; i++)
        viewer->preview.full_milliseconds += snapshot->panes[i].milliseconds;
}

static void follow_camera(Viewer *viewer) {
    const Request *drawn = &viewer->snapshot->request;
    Request *request = &viewer->request;
    if (request->aim.kind && drawn->aim.kind && drawn->aim.number == request->aim.number) {
        request->aim.kind = AIM_NONE;
        request->camera = drawn->camera;
        if (drawn->aim.node != SCENE_NONE)
            node_tree_mark(&viewer->tree, &viewer->snapshot->scene->player.scene, drawn->aim.node);
    }
    if (navigation_follows_node(&request->camera) && navigation_follows_node(&drawn->camera))
        request->camera = drawn->camera;
}

static bool take_snapshot(Viewer *viewer, tw_error *error) {
    if (!loading_adopt(viewer, error)) return false;
    follow_camera(viewer);
    if (snapshot_is_preview(viewer->snapshot)) return true;
    if (!viewer->snapshot->request.scrubbing) record_frame_time(viewer);
    void (*const waiting)(Viewer *) = viewer->preview.waiting;
    viewer->preview.waiting = NULL;
    if (waiting) waiting(viewer);
    return true;
}

/* Goes back, once, to the options of the picture that is shown. */
static void withdraw_options(Viewer *viewer) {
    const Request *good = &viewer->snapshot->request;
    Request *request = &viewer->request;
    viewer->playing = viewer->replay_playing = viewer->turning = request->wants_advice = false;
    request->aim.kind = AIM_NONE;
    if (request->options_serial == good->options_serial) return;
    request->options_serial = good->options_serial;
    RenderOptions render = good->render;
    render.width = request->render.width;
    render.height = request->render.height;
    request->render = render;
    request->gpu = good->gpu;
    request->compared = good->compared;
    request->shown = good->shown;
    request->draw = good->draw;
    viewer_change(viewer, CHANGE_VIEW);
}

static void take_advice(Viewer *viewer) {
    RenderNews *news = &viewer->news;
    if (news->is_advised && viewer->request.wants_advice &&
        news->answered == viewer->request.serial) {
        viewer->advice = news->advice;
        viewer->is_advised = true;
        viewer->request.wants_advice = false;
    } else {
        advice_free(&news->advice);
    }
}

static bool take_news(Viewer *viewer, tw_error *error) {
    const RenderNews *news = &viewer->news;
    viewer->snapshot = render_thread_take(viewer->thread, &viewer->news);
    take_advice(viewer);
    if (news->new_snapshot && !take_snapshot(viewer, error)) return false;
    if (news->failed_scene && news->failed_scene == viewer->request.scene.number)
        loading_cancel(viewer);
    if (news->kind == NEWS_NONE) return true;
    if (news->kind == NEWS_SHADER && !news->message.message[0]) {
        viewer_notify(
            viewer, false, "Reloaded %s",
            (viewer->request.given ? viewer->request.given : viewer->options)->run.shader_file);
        return true;
    }
    if (news->kind >= NEWS_LOAD_FAILED && !viewer_has_picture(viewer) && viewer->load_count == 1) {
        *error = news->message;
        return false;
    }
    viewer_notify(viewer, news->kind != NEWS_WARNING, "%s", news->message.message);
    if (news->kind == NEWS_DRAW_FAILED) withdraw_options(viewer);
    return true;
}

/* Of two times, either of which may be 0 for never. */
static double earlier(double a, double b) {
    return a > 0 && b > 0 ? fmin(a, b) : fmax(a, b);
}

double viewer_due(const Viewer *viewer) {
    if (viewer->stale) return clock_milliseconds();
    double due = earlier(viewer->ui.wake_at, preview_due(viewer));
    if (motion_is_under_way(viewer))
        due = earlier(due, viewer->moved_at + window_frame_milliseconds(&viewer->window));
    return due;
}

void viewer_wait(const Viewer *viewer) {
    if (viewer->stale) return;
    render_thread_stand_in(viewer->thread);
    const double due = viewer_due(viewer);
    /* SDL counts whole milliseconds. Waking early keeps up with the display; late would not. */
    SDL_WaitEventTimeout(NULL, due == 0 ? -1 : (int)fmax(due - clock_milliseconds(), 0));
}

bool viewer_gather(Viewer *viewer, tw_error *error) {
    const Pointer *pointer = &viewer->ui.pointer;
    for (SDL_Event event; !pointer->pressed && !pointer->released && SDL_PollEvent(&event);)
        input_take(viewer, &event);
    if (viewer->ui.wake_at > 0 && clock_milliseconds() + 1 >= viewer->ui.wake_at)
        viewer->stale = true;
    return take_news(viewer, error);
}

void viewer_post(Viewer *viewer) {
    Request *request = &viewer->request;
    /* Keeping each draw's cost slows a frame, so it is done only while something shows it. */
    const bool was_itemized = request->itemized;
    request->itemized = (viewer->tab == TAB_DRAWS && !viewer->panel_hidden) || request->draw ||
                        request->wants_advice;
    if (request->wants_advice) preview_end(viewer);
    if (request->itemized && !was_itemized) viewer_look_again(viewer);
    if (viewer->change == CHANGE_NONE) return;
    request->serial++;
    if (viewer->change >= CHANGE_VIEW) request->view_serial = request->serial;
    if (viewer->change >= CHANGE_OPTIONS) request->options_serial = request->serial;
    viewer->change = CHANGE_NONE;
    render_thread_post(viewer->thread, request);
}

bool viewer_paint(Viewer *viewer, tw_error *error) {
    double start = clock_milliseconds();
    if (!window_fit_canvas(&viewer->window, error)) return false;
    screen_draw(viewer);
    viewer->stale = false;
    bool presented = window_present(&viewer->window, error);
    viewer->paint_milliseconds = clock_milliseconds() - start;
    return presented;
}

bool viewer_frame(Viewer *viewer, tw_error *error) {
    if (!viewer_gather(viewer, error)) return false;
    const bool stale = viewer->stale;
    motion_advance(viewer);
    preview_update(viewer);
    /* What the clock moved shows when its frame arrives, and needs no pass before that. */
    viewer->stale = stale;
    viewer_post(viewer);
    if (stale && !viewer_paint(viewer, error)) return false;
    viewer_post(viewer);
    return true;
}

bool viewer_step(Viewer *viewer, tw_error *error) {
    viewer_wait(viewer);
    return viewer_frame(viewer, error);
}

bool viewer_settle(Viewer *viewer, tw_error *error) {
    const Ui *ui = &viewer->ui;
    viewer->stale = true;
    do {
        if (!viewer_step(viewer, error)) return false;
        viewer->clock_stopped = true;
    } while (!viewer->closed &&
             (viewer->news.answered != viewer->request.serial || viewer->stale ||
              SDL_HasEvents(SDL_FIRSTEVENT, SDL_LASTEVENT) || ui->wake_at == ui->now ||
              preview_due(viewer) > 0 || viewer->click.due > 0));
    viewer->clock_stopped = false;
    return true;
}
