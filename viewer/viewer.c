#include "viewer/viewer.h"

#include <math.h>
#include <stdarg.h>

#include "viewer/input.h"
#include "viewer/lesson/tour.h"
#include "viewer/motion.h"
#include "viewer/navigation.h"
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

void viewer_load(Viewer *viewer, const char *scene) {
    Request *request = &viewer->request;
    snprintf(request->scene, sizeof request->scene, "%s", scene);
    if (request->scene_number++) { /* another scene has other passes */
        request->shown = (ShownImage){0};
        request->draw = viewer->listed_pass = 0;
    }
    request->given = NULL;
    request->fixed_width = 0;
    viewer->notice = (Notice){0};
    viewer_change(viewer, CHANGE_OPTIONS);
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
        viewer_load(viewer, options->run.scene);
        /* A script draws what `render` would, whatever size the window could take. */
        if (script_is_asked(options)) viewer->request.fixed_width = options->run.render.width;
        viewer->request.fixed_height = options->run.render.height;
    }
    if (!viewer_paint(viewer, error)) return false;
    viewer_post(viewer);
    return true;
}

void viewer_close(Viewer *viewer) {
    /* A load cannot be cut short, so the window goes first. */
    if (viewer->window.handle) SDL_HideWindow(viewer->window.handle);
    render_thread_stop(viewer->thread);
    advice_free(&viewer->advice);
    tour_close(viewer->tour);
    fonts_close(viewer->ui.theme.fonts);
    window_close(&viewer->window);
}

static void adopt_scene(Viewer *viewer) {
    const Snapshot *snapshot = viewer->snapshot;
    Request *request = &viewer->request;
    request->camera_number = snapshot->scene->number;
    request->camera = viewer->home = snapshot->request.camera;
    request->animated = snapshot->request.animated;
    request->seconds = snapshot->request.seconds;
    if (!request->given) request->pin = snapshot->request.pin;
    const Bitmap *painted = &snapshot->panes[0].painted;
    if (request->pin.x >= (uint32_t)painted->width || request->pin.y >= (uint32_t)painted->height)
        request->pin = (Pin){0};
    if (snapshot_shows_capture(snapshot)) viewer->playing = viewer->turning = false;
    viewer->history.count = 0;
    char title[PATH_MAX + 16];
    snprintf(title, sizeof title, "%s - Tilewright", screen_scene_title(snapshot->scene->name));
    SDL_SetWindowTitle(viewer->window.handle, title);
}

static void record_frame_time(Viewer *viewer) {
    History *history = &viewer->history;
    history->milliseconds[history->count++ % HISTORY_LENGTH] =
        (float)snapshot_main_pane(viewer->snapshot)->milliseconds;
}

/* Goes back, once, to the options of the picture that is shown. */
static void withdraw_options(Viewer *viewer) {
    const Request *good = &viewer->snapshot->request;
    Request *request = &viewer->request;
    viewer->playing = viewer->replay_playing = viewer->turning = request->wants_advice = false;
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
    if (news->new_snapshot) {
        if (viewer->snapshot->scene->number != viewer->request.camera_number) adopt_scene(viewer);
        const Camera *used = &viewer->snapshot->request.camera;
        Camera *camera = &viewer->request.camera;
        if (navigation_follows_node(camera) && navigation_follows_node(used)) *camera = *used;
        if (!viewer->snapshot->request.scrubbing) record_frame_time(viewer);
    }
    if (news->kind == NEWS_NONE) return true;
    if (news->kind == NEWS_SHADER && !news->message.message[0]) {
        viewer_notify(viewer, false, "Reloaded %s", viewer->options->run.shader_file);
        return true;
    }
    if (news->kind >= NEWS_LOAD_FAILED && !viewer_has_picture(viewer)) {
        *error = news->message;
        return false;
    }
    viewer_notify(viewer, news->kind != NEWS_WARNING, "%s", news->message.message);
    if (news->kind == NEWS_DRAW_FAILED) withdraw_options(viewer);
    return true;
}

/* Returns false if it is time for a pass and no event has come. */
static bool next_event(Viewer *viewer, SDL_Event *event) {
    const Pointer *pointer = &viewer->ui.pointer;
    if (pointer->pressed || pointer->released) return false;
    if (viewer->stale) return SDL_PollEvent(event);
    double due = viewer->ui.wake_at;
    if (motion_is_under_way(viewer)) {
        double tick = viewer->moved_at + window_frame_milliseconds(&viewer->window);
        due = due > 0 ? fmin(due, tick) : tick;
    }
    if (due == 0) return SDL_WaitEvent(event);
    /* SDL counts whole milliseconds. Waking early keeps up with the display; late would not. */
    return SDL_WaitEventTimeout(event, (int)fmax(due - clock_milliseconds(), 0));
}

bool viewer_gather(Viewer *viewer, tw_error *error) {
    for (SDL_Event event; next_event(viewer, &event);) input_take(viewer, &event);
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

bool viewer_step(Viewer *viewer, tw_error *error) {
    if (!viewer_gather(viewer, error)) return false;
    const bool stale = viewer->stale;
    motion_advance(viewer);
    /* What the clock moved shows when its frame arrives, and needs no pass before that. */
    viewer->stale = stale;
    viewer_post(viewer);
    if (stale && !viewer_paint(viewer, error)) return false;
    viewer_post(viewer);
    return true;
}

bool viewer_settle(Viewer *viewer, tw_error *error) {
    const Ui *ui = &viewer->ui;
    viewer->stale = true;
    do {
        if (!viewer_step(viewer, error)) return false;
        viewer->clock_stopped = true;
    } while (!viewer->closed &&
             (viewer->news.answered != viewer->request.serial || viewer->stale ||
              SDL_HasEvents(SDL_FIRSTEVENT, SDL_LASTEVENT) || ui->wake_at == ui->now));
    viewer->clock_stopped = false;
    return true;
}
