#include "viewer/script.h"

#include <stdlib.h>

#include "app/inspect/tables.h"
#include "app/report/console.h"
#include "app/report/json.h"
#include "app/run/recording.h"
#include "images/picture.h"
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
    const double turn = index * options->run.orbit_degrees;
    if (turn != 0) navigation_turn(&viewer->request.camera, turn);
    if (options->run.load.animated) {
        motion_set_time(viewer,
                        options->run.start_seconds + index / options->run.frames_per_second);
    }
    viewer->request.keep_picture = options->files.stats || index + 1 >= options->run.frames;
    /* What is saved must not remember the frames that were drawn while the window settled. */
    const bool afresh =
        index == 0 && (options->files.output || options->files.stats || options->files.tile_stats);
    viewer_change(viewer, afresh ? CHANGE_OPTIONS : CHANGE_VIEW);
    viewer_post(viewer);
}

static bool wait_for_frame(Viewer *viewer, tw_error *error) {
    do {
        viewer->stale = false;
        viewer_wait(viewer);
        if (!viewer_gather(viewer, error)) return false;
        viewer->ui.pointer = (Pointer){0};
        viewer->ui.wake_at = 0;
        if (viewer->closed) return TW_FAIL(error, TW_ERROR_SYSTEM, "the window was closed");
    } while (viewer->news.answered != viewer->request.serial);
    if (viewer->load_count && !viewer_has_picture(viewer))
        return TW_FAIL(error, TW_ERROR_SYSTEM, "loading was cancelled");
    return !viewer->notice.trouble ||
           TW_FAIL(error, TW_ERROR_SYSTEM, "%s", viewer->notice.text.message);
}

static bool record(Viewer *viewer, Recording *recording, uint32_t index, tw_error *error) {
    const Snapshot *snapshot = viewer->snapshot;
    FILE *table = recording->tile_table.stream;
    if (table && index == 0) tables_write_tile_header(table);
    for (uint32_t i = 0; table && i < snapshot->pane_count; i++)
        tables_write_tile_rows(table, index, &snapshot->panes[i].frame);
    if (!recording_add_data(recording, index,
                            &(FrameResult){.whole = snapshot_main_pane(snapshot)->frame.result},
                            error))
        return false;
    if (index < recording->first_picture) return true;
    const Bitmap *canvas = &viewer->window.canvas;
    for (int32_t y = 0; y < canvas->height; y++) {
        for (int32_t x = 0; x < canvas->width; x++) bitmap_row(canvas, y)[x].a = 255;
    }
    const tw_pixels window = bitmap_pixels(canvas);
    return recording_add_picture(recording, index, &window, error);
}

/* As in use, a frame is shown while the next is drawn. */
static bool play(Viewer *viewer, Recording *recording, Timings *timings, tw_error *error) {
    const uint32_t frames = recording->frame_count;
    double start = clock_milliseconds();
    request_frame(viewer, 0);
    for (uint32_t i = 0; i < frames; i++) {
        if (!wait_for_frame(viewer, error)) return false;
        if (i + 1 < frames) request_frame(viewer, i + 1);
        if (!viewer_paint(viewer, error)) return false;
        const Snapshot *snapshot = viewer->snapshot;
        for (uint32_t p = 0; p < snapshot->pane_count; p++) {
            timings->renderer[i] += snapshot->panes[p].milliseconds;
        }
        timings->own[i] = snapshot->own_milliseconds + viewer->paint_milliseconds;
        const double before_saving = clock_milliseconds();
        if (!record(viewer, recording, i, error)) return false;
        start += clock_milliseconds() - before_saving;
    }
    timings->seconds = (clock_milliseconds() - start) / 1e3;
    return true;
}

static bool print_report(const Viewer *viewer, Timings *timings, tw_error *error) {
    const uint32_t frames = viewer->options->run.frames;
    const tw_pixels *pixels = &snapshot_main_pane(viewer->snapshot)->frame.result.pixels;
    uint64_t hash;
    if (!picture_hash(pixels, &hash, error)) return false;
    json_t *object =
        json_pack("{si si si sf sf sf ss so}", "frames", (int)frames, "width", (int)pixels->width,
                  "height", (int)pixels->height, "frames_per_second", frames / timings->seconds,
                  "renderer_median_ms", clock_median(timings->renderer, frames), "viewer_median_ms",
                  clock_median(timings->own, frames), "video_driver", SDL_GetCurrentVideoDriver(),
                  "hash", json_hash(hash));
    if (!json_write(stdout, object, JSON_REAL_PRECISION(4), error)) return false;
    putchar('\n');
    return console_flush(error);
}

bool script_is_asked(const Options *options) {
    /* In a lesson, --frames is an option of its runs. */
    return (options->run.frames && !options->lesson.name) || options->files.output ||
           options->files.stats || options->files.tile_stats;
}

bool script_run(Viewer *viewer, Recording *recording, tw_error *error) {
    const Options *options = viewer->options;
    const uint32_t frames = recording->frame_count;
    double *times = calloc(2 * (size_t)frames, sizeof *times);
    if (!times) return TW_OUT_OF_MEMORY(error);
    Timings timings = {times, times + frames, 0};
    const bool reports = options->run.frames && !outputs_is_standard(options->files.output) &&
                         !outputs_is_standard(options->files.stats) &&
                         !outputs_is_standard(options->files.tile_stats);
    viewer->turning = false;
    const bool done = viewer_settle(viewer, error) && play(viewer, recording, &timings, error) &&
                      (!reports || print_report(viewer, &timings, error)) &&
                      recording_commit(recording, error);
    free(times);
    return done;
}
