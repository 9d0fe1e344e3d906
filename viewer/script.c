#include "viewer/script.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>

#include "app/picture.h"
#include "app/png.h"
#include "app/report/document.h"
#include "scenes/file.h"
#include "viewer/motion.h"
#include "viewer/navigation.h"

/* Milliseconds for each frame. */
typedef struct Timings {
    double *renderer, *own;
    double seconds; /* for all */
} Timings;

static void request_frame(Viewer *viewer, uint32_t index) {
    const Options *options = viewer->options;
    viewer->request.camera = viewer->home;
    const double turn = index * options->orbit_degrees;
    if (turn != 0) navigation_turn(&viewer->request.camera, turn);
    if (options->animated) {
        motion_set_time(viewer, options->start_seconds + index / options->frames_per_second);
    }
    viewer->request.keep_picture = index + 1 >= options->frames;
    viewer_change(viewer, CHANGE_VIEW);
    viewer_post(viewer);
}

static bool wait_for_frame(Viewer *viewer, tw_error *error) {
    do {
        viewer->stale = false;
        if (!viewer_gather(viewer, error)) return false;
        viewer->ui.pointer = (Pointer){0};
        viewer->ui.wake_at = 0;
        if (viewer->closed) return TW_FAIL(error, TW_ERROR_SYSTEM, "the window was closed");
    } while (viewer->news.answered != viewer->request.serial);
    return !viewer->notice.trouble ||
           TW_FAIL(error, TW_ERROR_SYSTEM, "%s", viewer->notice.text.message);
}

/* As in use, a frame is shown while the next is drawn. */
static bool play(Viewer *viewer, uint32_t frames, Timings *timings, tw_error *error) {
    const double start = clock_milliseconds();
    request_frame(viewer, 0);
    for (uint32_t i = 0; i < frames; i++) {
        if (!wait_for_frame(viewer, error)) return false;
        if (i + 1 < frames) request_frame(viewer, i + 1);
        if (!viewer_paint(viewer, error)) return false;
        const Shot *shot = viewer->shot;
        for (uint32_t p = 0; p < shot->pane_count; p++) {
            timings->renderer[i] += shot->panes[p].milliseconds;
        }
        timings->own[i] = shot->own_milliseconds + viewer->paint_milliseconds;
    }
    timings->seconds = (clock_milliseconds() - start) / 1e3;
    return true;
}

static int compare_doubles(const void *a, const void *b) {
    const double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

static double median(double *values, uint32_t count) {
    qsort(values, count, sizeof *values, compare_doubles);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

static bool print_report(const Viewer *viewer, Timings *timings, FILE *report, tw_error *error) {
    const uint32_t frames = viewer->options->frames;
    const tw_pixels *pixels = &shot_main_pane(viewer->shot)->frame.rendered.pixels;
    uint64_t hash;
    if (!picture_hash(pixels, &hash, error)) return false;
    json_t *object = json_pack(
        "{si si si sf sf sf ss ss}", "frames", (int)frames, "width", (int)pixels->width, "height",
        (int)pixels->height, "frames_per_second", frames / timings->seconds, "renderer_median_ms",
        median(timings->renderer, frames), "viewer_median_ms", median(timings->own, frames),
        "video_driver", SDL_GetCurrentVideoDriver(), "hash", ui_name("%016" PRIx64, hash).text);
    if (!object) return TW_OUT_OF_MEMORY(error);
    json_dumpf(object, report, JSON_REAL_PRECISION(4));
    fputc('\n', report);
    json_decref(object);
    return true;
}

static bool save_window(Viewer *viewer, const char *path, tw_error *error) {
    const Bitmap *canvas = &viewer->window.canvas;
    for (int32_t y = 0; y < canvas->height; y++) {
        for (int32_t x = 0; x < canvas->width; x++) bitmap_row(canvas, y)[x].a = 255;
    }
    const tw_pixels pixels = bitmap_pixels(canvas);
    uint8_t *png = NULL;
    size_t size;
    const bool saved = png_encode(&pixels, &png, &size, error) && document_save_bytes(png, size, path, error);
    free(png);
    return saved;
}

bool script_run(Viewer *viewer, FILE *report, tw_error *error) {
    const Options *options = viewer->options;
    if (options->output && file_paths_collide(options->output, options_scene(options))) {
        return TW_FAIL(error, TW_ERROR_INVALID, "cannot write %s: it is the scene itself",
                       options->output);
    }
    const uint32_t frames = SDL_max(options->frames, 1);
    double *times = calloc(2 * (size_t)frames, sizeof *times);
    if (!times) return TW_OUT_OF_MEMORY(error);
    Timings timings = {times, times + frames, 0};
    viewer->turning = false;
    bool done = viewer_settle(viewer, error) && play(viewer, frames, &timings, error) &&
                (!options->frames || print_report(viewer, &timings, report, error)) &&
                (!options->output || save_window(viewer, options->output, error));
    free(times);
    return done;
}
