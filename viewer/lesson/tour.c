#include "viewer/lesson/tour.h"

#include <stdlib.h>

#include "app/inspect/inspection.h"
#include "app/lesson/runs.h"
#include "app/lesson/shown_files.h"
#include "app/lesson/words.h"
#include "app/report/console.h"
#include "base/file.h"
#include "viewer/loading.h"
#include "viewer/screen.h"

static void add_picture(Tour *tour, const Step *step, const LessonRun *picture) {
    const SlideKind kind = !picture->label               ? SLIDE_BLANK
                           : picture->kind == RUN_RENDER ? SLIDE_SCENE
                                                         : SLIDE_TIMELINE;
    tour->slides[tour->count++] = (Slide){kind, step, .picture = picture};
}

static void add_paragraphs(Tour *tour, const Step *step, bool following) {
    for (const Paragraph *p = step->paragraphs; p < step->paragraphs + step->paragraph_count; p++) {
        if (p->follows_figures != following || p->kind < PARAGRAPH_DIAGRAM) continue;
        tour->slides[tour->count++] = (Slide){p->listing ? SLIDE_LISTING : SLIDE_ILLUSTRATION, step,
                                              .ends_step = following, .paragraph = p};
    }
}

/* An exercise's pictures and runs come before its solution, so the student can work in them. */
static void add_step(Tour *tour, const Step *step) {
    const uint32_t first = tour->count;
    const bool is_exercise = step->kind == STEP_EXERCISE;
    if (step->kind == STEP_ANSWER && !step->picture_count && !step->row_count)
        add_picture(tour, step, &tour->lesson->cover);
    add_paragraphs(tour, step, false);
    if (is_exercise) tour->slides[tour->count++] = (Slide){SLIDE_QUESTION, .step = step};
    for (uint32_t i = 0; i < step->picture_count; i++) add_picture(tour, step, &step->pictures[i]);
    for (uint32_t i = 0; is_exercise && i < step->row_count; i++)
        add_picture(tour, step, step->rows[i]);
    if (step->row_count) {
        tour->slides[tour->count++] = (Slide){SLIDE_TABLE, .step = step};
    } else if (is_exercise) {
        tour->slides[tour->count] = tour->slides[tour->count - 1];
        tour->count++;
    } else if (tour->count == first) {
        add_picture(tour, step, &tour->lesson->cover);
    }
    tour->slides[tour->count - 1].ends_step = true;
    add_paragraphs(tour, step, true);
}

/* The lesson must be measured, since that takes out the paragraphs that others stand in for. */
static void add_slides(Tour *tour) {
    const Lesson *lesson = tour->lesson;
    add_picture(tour, NULL, &lesson->cover);
    for (uint32_t i = 0; i < lesson->step_count; i++) add_step(tour, &lesson->steps[i]);
    tour->slides[tour->count++] = (Slide){.kind = SLIDE_ENDING};
}

static const char *find_conflict(const Options *options) {
    if (options->operand_count) return "a lesson takes its scene from --scene";
    if (inspection_is_asked(&options->inspect) || options->files.tile_stats)
        return "a lesson chooses its own overlays, comparisons and replays";

    return NULL;
}

static bool prepare(Tour *tour, const Options *options, tw_error *error) {
    const char *conflict = find_conflict(options);
    if (conflict) return TW_FAIL(error, TW_ERROR_INVALID, "%s", conflict);
    tour->lesson = lesson_open(options->lesson.name, options, error);
    if (!tour->lesson || !lesson_check_scene(tour->lesson, error)) return false;
    lesson_note_inputs(tour->lesson, options->run.load.inputs);
    if (!lesson_measure(tour->lesson, &console_warnings, error)) return false;
    add_slides(tour);
    if (options->lesson.page > tour->count)
        return TW_FAIL(error, TW_ERROR_INVALID, "--page: the lesson has %u pages", tour->count);
    tour->current = options->lesson.page ? options->lesson.page - 1 : 0;
    tour->options = options_default(VIEW_OPTION_GROUPS);
    tour->options.run.host = options->run.host;
    tour->options.files.output = options->files.output;
    return console_check_strict(options->files.strict, error);
}

Tour *tour_open(const Options *options, tw_error *error) {
    Tour *tour = calloc(1, sizeof *tour);
    if (tour ? prepare(tour, options, error) : TW_OUT_OF_MEMORY(error)) return tour;
    tour_close(tour);
    return NULL;
}

void tour_close(Tour *tour) {
    if (!tour) return;
    lesson_close(tour->lesson);
    bitmap_free(&tour->drawing);
    free(tour);
}

/* These would show something else at the window's size. */
static bool depends_on_size(const LessonRun *picture) {
    const Options *options = &picture->options;
    return run_is_tiny(picture) || options->inspect.has_pixel || options->inspect.has_tile ||
           options->run.gpu.settings.value[TW_SETTING_FRAGMENT_BUDGET];
}

static void show_scene(Viewer *viewer, const LessonRun *picture) {
    const bool is_counted =
        picture->figures; /* an exercise's run, whose size decides its counters */
    const Options *options = &picture->options;
    Request *request = &viewer->request;
    /* Between pictures of one view the camera stays where the student has put it. */
    if (!request->given || !runs_share_view(viewer->tour->view, picture))
        loading_open_given(viewer, options);
    viewer->tour->view = picture;
    request->given = options;
    request->fixed_width = is_counted || depends_on_size(picture) ? options->run.render.width : 0;
    request->fixed_height = options->run.render.height;
    viewer_take_options(viewer, options);
    viewer->playing = options->run.load.animated && options->run.frames > 1;
    viewer->panel_hidden = !is_counted && !request->pin.present;
    if (is_counted) viewer->tab = TAB_COUNTERS;
    picture_fit_request(viewer, screen_picture_area(viewer));
}

void tour_show(Viewer *viewer, uint32_t index) {
    Tour *tour = viewer->tour;
    if (index >= tour->count) return;
    tour->current = index;
    tour->text_scroll = tour->board_scroll = (UiScroll){0};
    viewer->ui.menu.owner.text[0] = viewer->ui.entry.owner.text[0] = 0;
    viewer->playing = viewer->replay_playing = viewer->turning = false;
    viewer->flying = 0;
    viewer->click.due = 0;
    viewer->stale = true;
    const Slide *slide = tour_slide(tour);
    tw_error error;
    if (slide->kind == SLIDE_SCENE) show_scene(viewer, slide->picture);
    Fonts *fonts = viewer->ui.theme.fonts;
    if ((slide->kind == SLIDE_TIMELINE &&
         !runs_draw_simulation(slide->picture, fonts, &tour->drawing, &error)) ||
        (slide->kind == SLIDE_ILLUSTRATION &&
         !illustration_draw(slide->paragraph, fonts, &tour->drawing, &error))) {
        bitmap_free(&tour->drawing);
        viewer_notify(viewer, true, "%s", error.message);
    }
}

bool tour_take_event(Viewer *viewer, const SDL_Event *event) {
    const Tour *tour = viewer->tour;
    const SDL_Keycode key = event->type == SDL_KEYDOWN ? event->key.keysym.sym : SDLK_UNKNOWN;
    const int button = event->type == SDL_MOUSEBUTTONDOWN ? event->button.button : 0;
    uint32_t index;
    if (key == SDLK_PAGEDOWN || button == SDL_BUTTON_X2) {
        index = tour->current + 1;
    } else if (key == SDLK_PAGEUP || button == SDL_BUTTON_X1) {
        index = tour->current - 1;
    } else if (key == SDLK_HOME || key == SDLK_END) {
        index = key == SDLK_HOME ? 0 : tour->count - 1;
    } else {
        return false;
    }
    tour_show(viewer, index);
    return true;
}
