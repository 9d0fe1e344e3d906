#include "app/lesson/runs.h"

#include <stdlib.h>
#include <string.h>

#include "app/picture.h"
#include "app/profile/meter.h"

enum { MOST_FIGURES = READING_MOST_FIGURES + TW_GPU_KEY_COUNT + 2 };

/* In a formula, a hyphen would subtract. */
static void add_figure(LessonRun *run, const char *name, double value, bool modeled) {
    if (run->figure_count == MOST_FIGURES) return;
    RunFigure *figure = &run->figures[run->figure_count++];
    *figure = (RunFigure){.value = value, .modeled = modeled};
    snprintf(figure->name, sizeof figure->name, "%.*s", (int)sizeof figure->name - 1, name);
    for (char *c = figure->name; (c = strchr(c, '-'));) *c = '_';
}

/* A few counters are computed from what a backend did, and are no events of its own. */
static bool is_modeled(const Figure *figure) {
    static const char *const prefixes[] = {"warp", "rop_", "tile_list_bytes"};
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++) {
        if (strncmp(figure->name, prefixes[i], strlen(prefixes[i])) == 0) return true;
    }
    return strcmp(figure_group_describe(figure->group).basis, "modeled") == 0;
}

static bool keep_picture(LessonRun *run, const tw_pixels *picture, tw_error *error) {
    if (!picture_create(&run->picture, picture->width, picture->height, 4, error)) return false;
    for (uint32_t y = 0; y < picture->height; y++) {
        memcpy((uint8_t *)picture_row(&run->picture, y), picture_row(picture, y),
               (size_t)picture->width * 4);
    }
    return true;
}

static bool measure_render(LessonRun *run, Meter *meter, tw_error *error) {
    Reading reading;
    if (!meter_run(meter, &run->options, &reading, error)) return false;
    for (const Figure *figure = reading.figures; figure < reading.figures + reading.count;
         figure++) {
        const double scale = figure->unit == UNIT_PERCENT ? 100 : 1;
        add_figure(run, figure->name, figure->value / scale, is_modeled(figure));
    }
    const RenderOptions *render = &run->options.render;
    add_figure(run, "pixels", (double)render->width * render->height, false);
    add_figure(run, "latency_frames", run->options.frames > 1 ? render_options_latency(render) : 0,
               false);
    return keep_picture(run, &meter->frame.pixels, error);
}

bool runs_measure(Lesson *lesson, const SceneWarnings *warnings, tw_error *error) {
    Meter meter = {.warnings = warnings};
    bool done = true;
    for (LessonRun *run = lesson->runs; done && run < lesson->runs + lesson->run_count; run++) {
        run->figures = calloc(MOST_FIGURES, sizeof *run->figures);
        done = (run->figures || TW_OUT_OF_MEMORY(error)) &&
               (measure_render(run, &meter, error) || lesson_blame(lesson, run->line, error));
    }
    meter_close(&meter);
    return done;
}
