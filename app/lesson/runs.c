#include "app/lesson/runs.h"

#include <stdlib.h>
#include <string.h>

#include "app/cores/simulation.h"
#include "app/lesson/formula.h"
#include "app/report/console.h"
#include "app/run/session.h"
#include "images/picture.h"

/* With room for the few that add_options names. */
enum {
    MOST_FIGURES =
        FRAME_MOST_FIGURES + SIMULATION_MAX_FIGURES + TW_SETTING_COUNT + TW_GPU_KEY_COUNT + 8
};

static void add_named(LessonRun *run, const char *prefix, const char *name, double value,
                      FigureGroup group) {
    Figure *figure = &run->figures[run->figure_count++];
    *figure = (Figure){.group = group, .value = value};
    snprintf(figure->name, sizeof figure->name, "%.4s%.40s", prefix, name);
    /* In a formula, a hyphen would subtract. */
    for (char *c = figure->name; (c = strchr(c, '-'));) *c = '_';
}

static void add_keys(LessonRun *run, const tw_gpu *gpu) {
    for (tw_gpu_key key = 0; key < TW_GPU_KEY_COUNT; key++)
        add_named(run, "set_", tw_gpu_key_describe(key).name, gpu->value[key], FIGURES_PEAKS);
}

static void add_options(LessonRun *run, const RunRequest *request) {
    const RenderOptions *render = &request->render;
    const Figure figures[] = {
        {"width", .value = render->width},
        {"height", .value = render->height},
        {"pixels", .value = (double)render->width * render->height},
        {"lights", .value = render->light_count},
        {"frames", .value = run_request_frames(request)},
        {"latency_frames", .value = request->frames > 1 ? renderer_latency(&request->gpu) : 0},
    };
    memcpy(run->figures + run->figure_count, figures, sizeof figures);
    run->figure_count += sizeof figures / sizeof *figures;
    for (tw_setting i = 0; i < TW_SETTING_COUNT; i++)
        add_named(run, "set_", tw_setting_describe(i).name, request->gpu.settings.value[i],
                  FIGURES_PEAKS);
    if (request->gpu.name) add_keys(run, &request->gpu.preset);
}

static bool keep_picture(LessonRun *run, const tw_pixels *picture, tw_error *error) {
    if (!picture_create(&run->picture, picture->width, picture->height, 4, error)) return false;
    for (uint32_t y = 0; y < picture->height; y++) {
        memcpy((uint8_t *)picture_row(&run->picture, y), picture_row(picture, y),
               (size_t)picture->width * 4);
    }
    return true;
}

static bool measure_render(LessonRun *run, Session *session, tw_error *error) {
    if (!session_run(session, run->name, &run->options.run, error)) return false;
    FrameFigures measured;
    figures_of_frame(&measured, &run->options.run.gpu, &session->frame);
    memcpy(run->figures, measured.figures, measured.count * sizeof(Figure));
    run->figure_count = measured.count;
    add_options(run, &session->request); /* where a capture has put its own size */
    return keep_picture(run, &session->frame.whole.pixels, error);
}

static bool simulate(const LessonRun *run, Simulation *simulation, tw_error *error) {
    return (run->kind == RUN_CORE ? simulate_core : simulate_queues)(&run->options.simulation,
                                                                     simulation, error);
}

static bool measure_simulation(LessonRun *run, tw_error *error) {
    const uint32_t own = run->kind == RUN_QUEUES; /* after the frame on one queue */
    Simulation simulation = {0};
    const bool done = simulate(run, &simulation, error) &&
                      (simulation.case_count == own + 1 ||
                       TW_FAIL(error, TW_ERROR_INVALID,
                               "a run takes --gpu with one GPU; only a picture compares several"));
    if (done) {
        const SimulationCase *item = &simulation.cases[own];
        for (uint32_t i = 0; i < item->figure_count; i++)
            add_named(run, "", item->figures[i].name, item->figures[i].value, FIGURES_DERIVED);
        add_keys(run, &item->gpu);
    }
    simulation_free(&simulation);
    return done;
}

bool runs_draw_simulation(const LessonRun *run, Fonts *fonts, Bitmap *picture, tw_error *error) {
    Simulation simulation = {0};
    const bool drawn =
        simulate(run, &simulation, error) && simulation_draw(&simulation, fonts, picture, error);
    simulation_free(&simulation);
    return drawn;
}

static bool measure(LessonRun *run, Session *session, tw_error *error) {
    run->figures = calloc(MOST_FIGURES, sizeof *run->figures);
    if (!run->figures) return TW_OUT_OF_MEMORY(error);
    return run->kind == RUN_RENDER ? measure_render(run, session, error)
                                   : measure_simulation(run, error);
}

bool runs_measure(Lesson *lesson, const Warnings *warnings, tw_error *error) {
    Session session = {warnings, .stats = lesson->stats};
    bool done = true;
    for (LessonRun *run = lesson->runs; done && run < lesson->runs + lesson->run_count; run++) {
        done = measure(run, &session, error) || lesson_blame(lesson, run->line, error);
    }
    session_close(&session);
    return done;
}

/* With no stream it only checks the names. */
static bool print_figures(Lesson *lesson, const char *names, FILE *stream, tw_error *error) {
    for (const char *name = names, *end = name; *end; name = end + 1) {
        end = name + strcspn(name, ",");
        const char *formula = pool_print(&lesson->pool, "%.*s", (int)(end - name), name);
        Cell cell;
        bool modeled = false;
        if (!formula) return TW_OUT_OF_MEMORY(error);
        if (!formula_evaluate(lesson, lesson->runs, formula, &cell, &modeled, error)) return false;
        if (stream)
            fprintf(stream, "%-24s %12s%s\n", formula, cell.text, modeled ? "  modeled" : "");
    }
    return true;
}

bool runs_print_figures(const Options *options, tw_error *error) {
    Lesson *lesson = calloc(1, sizeof *lesson);
    if (!lesson) return TW_OUT_OF_MEMORY(error);
    lesson->runs[lesson->run_count++] = (LessonRun){"render", .options = *options};
    Session session = {.warnings = &console_warnings};
    const bool done = measure(lesson->runs, &session, error) &&
                      console_check_strict(options->files.strict, error) &&
                      print_figures(lesson, options->figures, NULL, error) &&
                      print_figures(lesson, options->figures, stdout, error);
    user_shader_print_log(&session.host.shader, stderr);
    session_close(&session);
    lesson_close(lesson);
    return done;
}
