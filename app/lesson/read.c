#include "app/lesson/read.h"

#include <ctype.h>
#include <string.h>

#include "app/lesson/shown_files.h"
#include "app/lesson/words.h"
#include "app/run/player.h"
#include "base/require.h"
#include "base/sections.h"
#include "base/values.h"

typedef enum Part { PART_RUNS, PART_STEP, PART_ANSWER, PART_EXERCISE, PART_HEAD } Part;

typedef struct Reader {
    Lesson *lesson;
    Part part;
    uint32_t line;
    bool has_answer;
    const char *scene;
    Options view;   /* the options that belong to the lesson's scene */
    Options shared; /* those of every run */
    Step *step;
    tw_error *error;
} Reader;

typedef struct KeyRow {
    const char *name;
    uint32_t parts;  /* a bit for each */
    uint32_t format; /* the first that has it */
    bool (*read)(Reader *reader, char *value);
} KeyRow;

#define REFUSE(reader, ...) TW_FAIL((reader)->error, TW_ERROR_INVALID, __VA_ARGS__)

static bool has_room(Reader *reader, uint32_t count, uint32_t most, const char *things) {
    return count < most || TW_FAIL(reader->error, TW_ERROR_UNSUPPORTED,
                                   "there is room for only %u %s", most, things);
}

static Written written_here(const Reader *reader, const char *text) {
    return (Written){text, reader->line};
}

/* Cuts `words | rest` in two, and leaves the words in `value`. */
static bool split_at_bar(Reader *reader, char *value, char **rest, const char *form) {
    char *bar = strchr(value, '|'), *end = bar;
    if (bar) {
        *rest = bar + 1 + strspn(bar + 1, " \t");
        while (end > value && isblank((unsigned char)end[-1])) end--;
        *end = 0;
    }
    return (bar && *value && **rest) || REFUSE(reader, "expected %s", form);
}

bool lesson_read_format(const char *value, uint32_t *format, tw_error *error) {
    REQUIRE(value_count(value, 1, INT32_MAX, format),
            "format takes a whole number from 1, not '%s'", value);
    return *format <= LESSON_FORMAT ||
           TW_FAIL(error, TW_ERROR_UNSUPPORTED,
                   "format %u needs a newer Tilewright; this one reads up to format %d", *format,
                   LESSON_FORMAT);
}

static bool read_format(Reader *reader, char *value) {
    return lesson_read_format(value, &reader->lesson->format, reader->error);
}

static bool check_format(Reader *reader, uint32_t needed, const char *name) {
    return needed <= 1 || reader->lesson->format >= needed ||
           REFUSE(reader, "%s needs 'format = %u' at the top", name, needed);
}

static bool read_once(Reader *reader, const char **field, const char *value) {
    if (*field) return REFUSE(reader, "this key is given twice");
    *field = value;
    return true;
}

static bool read_title(Reader *reader, char *value) {
    return read_once(reader, &reader->lesson->title, value);
}

static bool read_question(Reader *reader, char *value) {
    return read_once(reader, &reader->lesson->question, value);
}

/* It checks the whole, so that a mistake is reported on its line, and not with the first run. */
static bool admit(Reader *reader, RunKind kind, const char *text, const char **subject,
                  Options *options) {
    return words_apply(reader->lesson, kind, text, subject, options, reader->error) &&
           options_check(options, NULL, reader->error);
}

static bool read_scene(Reader *reader, char *value) {
    if (reader->scene) return REFUSE(reader, "this key is given twice");
    if (!admit(reader, RUN_RENDER, value, &reader->scene, &reader->view)) return false;
    return reader->scene || REFUSE(reader, "scene takes a file or builtin:NAME");
}

static bool read_options(Reader *reader, char *value) {
    return admit(reader, RUN_RENDER, value, NULL, &reader->shared);
}

/* A capture has its own size, camera and shaders, and would warn of each option for those. */
static bool pass_on(Reader *reader, Options *options, const OptionList *own) {
    const OptionList *given = &reader->lesson->user->given;
    const bool is_capture = !options->run.needs_model && player_names_capture(options->run.scene);
    for (const OptionUse *use = given->uses; use < given->uses + given->count; use++) {
        if (!option_passes(use->option, PASSED_ON) ||
            (is_capture && !(use->option->flags & OPTION_ANY_SCENE)))
            continue;
        reader->lesson->uses_options |= !(use->option->flags & OPTION_NO_RESULT);
        if (!options_apply(options, *use, NULL, reader->error)) return false;
    }
    return words_note_overruled(reader->lesson, own, reader->error);
}

/* The runs after the answer belong to exercises, whose solutions must not change with the user's
   scene or options. The last of a repeated option wins, so a run's own come last. */
static bool build_render(Reader *reader, LessonRun *run, const char *text) {
    Lesson *lesson = reader->lesson;
    tw_error *error = reader->error;
    const char *scene = NULL;
    Options own = run->options, *options = &run->options;
    if (!words_apply(lesson, RUN_RENDER, text, &scene, &own, error)) return false;
    if (!scene && !reader->scene)
        return REFUSE(reader, "this run names no scene, and the lesson has no 'scene ='");
    const bool is_fixed = reader->has_answer;
    const char *users_scene = is_fixed ? NULL : lesson->user->lesson.scene;
    const bool takes_options = !is_fixed && (!scene || !users_scene);
    lesson->takes_scene |= !is_fixed && !scene;
    options->run.scene = scene ? scene : users_scene ? users_scene : reader->scene;
    options->run.needs_model = !scene && users_scene; /* the lesson chooses its size and shading */
    const OptionFilter all = {options->groups, 0};
    const bool built =
        (scene || users_scene || options_apply_list(options, &reader->view.given, all, error)) &&
        options_apply_list(options, &reader->shared.given, all, error) &&
        (!takes_options || pass_on(reader, options, &own.given)) &&
        options_apply_list(options, &own.given, all, error) && options_check(options, NULL, error);
    options->run.host = lesson->user->run.host;
    return built;
}

/* Neither the lesson's options nor the user's mean anything to these. */
static bool build_simulation(Reader *reader, LessonRun *run, const char *text) {
    const char **subject = &run->options.simulation.subject;
    if (!admit(reader, run->kind, text, subject, &run->options)) return false;
    run->options.run.scene = *subject;
    return *subject ||
           REFUSE(reader, "this run names no %s", run->kind == RUN_CORE ? "program" : "frame");
}

static bool is_run_name(const char *name) {
    for (const char *c = name; *c; c++) {
        if (!isalnum((unsigned char)*c) && *c != '_') return false;
    }
    return isalpha((unsigned char)*name);
}

static bool read_run(Reader *reader, const char *name, char *value) {
    Lesson *lesson = reader->lesson;
    if (!is_run_name(name))
        return REFUSE(reader, "a run's name is letters, digits and _, from a letter, not '%s'",
                      name);
    if (lesson_find_run(lesson, name, strlen(name), NULL))
        return REFUSE(reader, "there is already a run named '%s'", name);
    char *command;

    uint32_t kind;
    if (!has_room(reader, lesson->run_count, LESSON_MAX_RUNS, "runs") ||
        !split_at_bar(reader, value, &command, "NAME = LABEL | render OPTIONS"))
        return false;
    const size_t length = strcspn(command, " \t");
    if (!names_find(&run_kind_names, command, length, &kind, reader->error)) return false;
    LessonRun *run = &lesson->runs[lesson->run_count++];
    *run = (LessonRun){pool_print(&lesson->pool, "%s", name), value, reader->line, (RunKind)kind,
                       .options = words_default((RunKind)kind)};
    if (!run->name) return TW_OUT_OF_MEMORY(reader->error);
    return (kind == RUN_RENDER ? build_render : build_simulation)(reader, run, command + length);
}

static bool build_picture(Reader *reader, LessonRun *picture, char *value) {
    char *command;
    if (!split_at_bar(reader, value, &command, "CAPTION | RUN OPTIONS")) return false;
    const size_t length = strcspn(command, " \t");
    const LessonRun *run = lesson_find_run(reader->lesson, command, length, reader->error);
    if (!run) return false;
    *picture = (LessonRun){run->name, value, reader->line, run->kind, .options = run->options};
    Options *options = &picture->options;
    const bool admitted = admit(reader, run->kind, command + length, NULL, options);
    options->run.host = run->options.run.host;
    return admitted && overlays_check(&options->inspect.overlays,
                                      inspect_backends(&options->inspect, options->run.gpu.backend),
                                      options->run.gpu.name, reader->error);
}

static bool read_picture(Reader *reader, char *value) {
    Step *step = reader->step;
    return has_room(reader, step->picture_count, STEP_MAX_PICTURES, "pictures in a step") &&
           build_picture(reader, &step->pictures[step->picture_count++], value);
}

static bool read_cover(Reader *reader, char *value) {
    LessonRun *cover = &reader->lesson->cover;
    return cover->label ? REFUSE(reader, "this key is given twice")
                        : build_picture(reader, cover, value);
}

static Paragraph *last_paragraph(const Reader *reader) {
    Step *step = reader->step;
    return step->paragraph_count ? &step->paragraphs[step->paragraph_count - 1] : NULL;
}

static Paragraph *add_paragraph(Reader *reader, ParagraphKind kind, const char *text) {
    Step *step = reader->step;
    if (!has_room(reader, step->paragraph_count, STEP_MAX_PARAGRAPHS, "texts in a step"))
        return NULL;
    const Paragraph *before = last_paragraph(reader);
    step->paragraphs[step->paragraph_count++] =
        (Paragraph){kind, .source = written_here(reader, text),
                    .follows_figures = step->picture_count || step->row_count ||
                                       (before && before->follows_figures)};
    return last_paragraph(reader);
}

static bool read_text(Reader *reader, char *value) {
    return add_paragraph(reader, PARAGRAPH_TEXT, value);
}

static bool read_item(Reader *reader, char *value) {
    return add_paragraph(reader, PARAGRAPH_ITEM, value);
}

static bool read_solution(Reader *reader, char *value) {
    Paragraph *solution = add_paragraph(reader, PARAGRAPH_TEXT, value);
    if (solution) solution->follows_figures = true;
    return solution;
}

static bool read_otherwise(Reader *reader, char *value) {
    const Paragraph *before = last_paragraph(reader);
    if (!before || before->kind > PARAGRAPH_ITEM)
        return REFUSE(reader, "otherwise follows the text that it replaces");
    Paragraph *stand_in = add_paragraph(reader, before->kind, value);
    if (stand_in) stand_in->stands_in = true;
    return stand_in;
}

static bool read_term(Reader *reader, char *value) {
    char *definition;
    if (!split_at_bar(reader, value, &definition, "NAME, OTHER FORMS | DEFINITION")) return false;
    if (*value == ',') return REFUSE(reader, "a term begins with its name");
    if (strpbrk(definition, "{}") || strstr(definition, "]("))
        return REFUSE(reader,
                      "a definition also stands in the glossary, so it has no formula or link");
    Paragraph *term = add_paragraph(reader, PARAGRAPH_TERM, definition);
    if (!term) return false;
    term->names = value;
    term->name = pool_print(&reader->lesson->pool, "%.*s", (int)strcspn(value, ","), value);
    return term->name || TW_OUT_OF_MEMORY(reader->error);
}

static bool read_shown_file(Reader *reader, ParagraphKind kind, char *value) {
    char *name;
    if (!split_at_bar(reader, value, &name, "CAPTION | FILE")) return false;
    const size_t length = strlen(name);
    if (length > 2 && strchr("\"'", *name) && name[length - 1] == *name) {
        name[length - 1] = 0;
        name++;
    }
    Paragraph *paragraph = add_paragraph(reader, kind, value);
    return paragraph && shown_file_read(reader->lesson, paragraph, name, reader->error);
}

static bool read_image(Reader *reader, char *value) {
    return read_shown_file(reader, PARAGRAPH_IMAGE, value);
}

static bool read_listing(Reader *reader, char *value) {
    return read_shown_file(reader, PARAGRAPH_LISTING, value);
}

static bool read_source(Reader *reader, char *value) {
    return read_shown_file(reader, PARAGRAPH_SOURCE, value);
}

static bool read_diagram(Reader *reader, char *value) {
    char *height;
    if (!split_at_bar(reader, value, &height, "CAPTION | HEIGHT")) return false;
    Paragraph *paragraph = add_paragraph(reader, PARAGRAPH_DIAGRAM, value);
    if (!paragraph) return false;
    paragraph->diagram = pool_allocate(&reader->lesson->pool, sizeof(Diagram));
    if (!paragraph->diagram) return TW_OUT_OF_MEMORY(reader->error);
    return value_count(height, 1, DIAGRAM_WIDTH, &paragraph->diagram->height) ||
           REFUSE(reader, "a diagram's height is a whole number from 1 to %d", DIAGRAM_WIDTH);
}

static bool read_shape(Reader *reader, char *value) {
    const Paragraph *paragraph = last_paragraph(reader);
    char *text = NULL;
    if (!paragraph || !paragraph->diagram) return REFUSE(reader, "a shape follows 'diagram ='");
    return (!strchr(value, '|') || split_at_bar(reader, value, &text, "KIND NUMBERS | TEXT")) &&
           diagram_add(paragraph->diagram, value, text ? text : "", reader->error);
}

static bool read_claim(Reader *reader, char *value) {
    Paragraph *paragraph = last_paragraph(reader);
    if (!paragraph || paragraph->kind > PARAGRAPH_ITEM)
        return REFUSE(reader, "a claim follows the text that it backs");
    if (!has_room(reader, paragraph->claim_count, PARAGRAPH_MAX_CLAIMS, "claims for a text"))
        return false;
    paragraph->claims[paragraph->claim_count++] = written_here(reader, value);
    return true;
}

static bool read_rows(Reader *reader, char *value) {
    static const char separators[] = " \t,";
    Step *step = reader->step;
    if (step->column_count) return REFUSE(reader, "a step has one table; begin another step");
    char *rest;
    for (const char *name = strtok_r(value, separators, &rest); name;
         name = strtok_r(NULL, separators, &rest)) {
        const LessonRun *run = lesson_find_run(reader->lesson, name, strlen(name), reader->error);
        if (!run || !has_room(reader, step->row_count, STEP_MAX_ROWS, "rows in a step"))
            return false;
        step->rows[step->row_count++] = run;
    }
    return true;
}

static bool read_column(Reader *reader, char *value) {
    Step *step = reader->step;
    char *formula;
    if (!step->row_count) return REFUSE(reader, "a column follows 'rows =', which names its runs");
    if (!has_room(reader, step->column_count, STEP_MAX_COLUMNS, "columns in a step") ||
        !split_at_bar(reader, value, &formula, "HEADING | FORMULA")) {
        return false;
    }
    step->columns[step->column_count++] = (Column){value, .formula = written_here(reader, formula)};
    return true;
}

static tw_description describe_column(const void *rows, uint32_t index) {
    return (tw_description){.name = ((const Column *)rows)[index].heading};
}

static bool read_chart(Reader *reader, char *value) {
    Step *step = reader->step;
    char *rest;
    if (!step->column_count) return REFUSE(reader, "a chart follows the columns that it draws");
    if (!has_room(reader, step->chart_count, STEP_MAX_CHARTS, "charts in a step") ||
        !split_at_bar(reader, value, &rest, "TITLE | HEADING | HEADING ...")) {
        return false;
    }
    StepChart *chart = &step->charts[step->chart_count++];
    chart->title = value;
    const NameTable names = {"column", step->column_count, describe_column, step->columns};
    while (rest) {
        char *heading = rest;
        uint32_t index;
        rest = NULL;
        if ((strchr(heading, '|') && !split_at_bar(reader, heading, &rest, "a column's heading")) ||
            !has_room(reader, chart->column_count, STEP_MAX_COLUMNS, "columns in a chart") ||
            !names_find(&names, heading, strlen(heading), &index, reader->error)) {
            return false;
        }
        chart->columns[chart->column_count++] = &step->columns[index];
    }
    return true;
}

static bool read_try(Reader *reader, char *value) {
    Lesson *lesson = reader->lesson;
    char *command;
    if (!has_room(reader, lesson->try_count, LESSON_MAX_TRIES, "things to try") ||
        !split_at_bar(reader, value, &command, "TEXT | COMMAND")) {
        return false;
    }
    lesson->tries[lesson->try_count++] = (Try){value, command};
    return true;
}

enum {
    IN_HEAD = 1 << PART_HEAD,
    IN_ANSWER = 1 << PART_ANSWER,
    IN_EXERCISE = 1 << PART_EXERCISE,
    IN_STEP = 1 << PART_STEP | IN_ANSWER | IN_EXERCISE
};

static const KeyRow keys[] = {
    {"format", IN_HEAD, 1, read_format},     {"title", IN_HEAD, 1, read_title},
    {"question", IN_HEAD, 1, read_question}, {"scene", IN_HEAD, 1, read_scene},
    {"options", IN_HEAD, 1, read_options},   {"text", IN_STEP, 1, read_text},
    {"claim", IN_STEP, 1, read_claim},       {"otherwise", IN_STEP, 1, read_otherwise},
    {"picture", IN_STEP, 1, read_picture},   {"rows", IN_STEP, 1, read_rows},
    {"column", IN_STEP, 1, read_column},     {"chart", IN_STEP, 1, read_chart},
    {"cover", IN_ANSWER, 1, read_cover},     {"try", IN_ANSWER, 1, read_try},
    {"item", IN_STEP, 2, read_item},         {"term", IN_STEP, 2, read_term},
    {"diagram", IN_STEP, 2, read_diagram},   {"shape", IN_STEP, 2, read_shape},
    {"image", IN_STEP, 2, read_image},       {"listing", IN_STEP, 2, read_listing},
    {"source", IN_STEP, 2, read_source},     {"solution", IN_EXERCISE, 2, read_solution},
};

static tw_description describe_key(const void *rows, uint32_t index) {
    return (tw_description){.name = ((const KeyRow *)rows)[index].name};
}

static bool read_value(Reader *reader, const SectionLine *line) {
    char *value = pool_print(&reader->lesson->pool, "%s", line->value);
    if (!value) return TW_OUT_OF_MEMORY(reader->error);
    if (reader->part == PART_RUNS) return read_run(reader, line->key, value);
    const NameTable names = {"key", sizeof keys / sizeof *keys, describe_key, keys};
    uint32_t index;
    if (!names_find(&names, line->key, strlen(line->key), &index, reader->error)) return false;
    const KeyRow *key = &keys[index];
    if (!(key->parts >> reader->part & 1)) {
        return REFUSE(reader, "%s belongs %s", key->name,
                      key->parts == IN_HEAD     ? "before the first heading"
                      : key->parts == IN_STEP   ? "under [step TITLE] or [answer]"
                      : key->parts == IN_ANSWER ? "under [answer]"
                                                : "under [exercise]");
    }
    if (!check_format(reader, key->format, key->name)) return false;
    return *value ? key->read(reader, value) : REFUSE(reader, "%s has no value", key->name);
}

static bool read_heading(Reader *reader, const char *heading) {
    static const char *const words[PART_HEAD] = {"runs", "step", "answer", "exercise"};
    static const NameTable names = {"heading", PART_HEAD, names_describe_word, words};
    Lesson *lesson = reader->lesson;
    const size_t length = strcspn(heading, " \t:");
    const char *title = heading + length + strspn(heading + length, " \t:");
    uint32_t part;
    if (!names_find(&names, heading, length, &part, reader->error)) return false;
    if (part == PART_EXERCISE && !check_format(reader, 2, "[exercise]")) return false;
    if (reader->has_answer && lesson->format < 2)
        return REFUSE(reader, "[answer] must be the last heading");
    if (part != PART_RUNS && reader->has_answer != (part == PART_EXERCISE))
        return REFUSE(reader, "the order is steps, one [answer], and then exercises");
    if ((part == PART_STEP || part == PART_EXERCISE) != (*title != 0))
        return REFUSE(reader, "a heading is [runs], [step TITLE], [answer] or [exercise TITLE]");
    reader->has_answer |= part == PART_ANSWER;
    reader->part = (Part)part;
    if (part == PART_RUNS) return true;
    if (!has_room(reader, lesson->step_count, LESSON_MAX_STEPS, "steps")) return false;
    Step *step = reader->step = &lesson->steps[lesson->step_count++];
    step->line = reader->line;
    step->kind = part == PART_STEP ? STEP_PLAIN : part == PART_ANSWER ? STEP_ANSWER : STEP_EXERCISE;
    step->title = part == PART_ANSWER ? "Answer" : pool_print(&lesson->pool, "%s", title);
    return step->title || TW_OUT_OF_MEMORY(reader->error);
}

static const char *find_lack(const Step *step) {
    if (!step->paragraph_count) return "no text";
    if (step->row_count && !step->column_count) return "rows but no column";
    if (step->kind != STEP_EXERCISE) return NULL;
    if (step->paragraphs[0].follows_figures) return "no text that asks its question";
    return step->paragraphs[step->paragraph_count - 1].follows_figures ? NULL : "no solution";
}

static bool check_whole(Reader *reader) {
    const Lesson *lesson = reader->lesson;
    for (const Step *step = lesson->steps; step < lesson->steps + lesson->step_count; step++) {
        if (!find_lack(step)) continue;
        tw_error_set(reader->error, TW_ERROR_INVALID, "this step has %s", find_lack(step));
        return lesson_blame(lesson, step->line, reader->error);
    }
    const char *missing = !lesson->format       ? "'format = 2'"
                          : !lesson->title      ? "'title ='"
                          : !lesson->question   ? "'question ='"
                          : !reader->has_answer ? "[answer]"
                                                : NULL;
    return !missing || REFUSE(reader, "%s: the lesson has no %s", lesson->origin, missing);
}

bool lesson_read(Lesson *lesson, tw_error *error) {
    Reader reader = {lesson, PART_HEAD, .view = words_default(RUN_RENDER),
                     .shared = words_default(RUN_RENDER), .error = error};
    Sections sections = {.prose = true};
    char *text = lesson->source ? pool_print(&lesson->pool, "%s", lesson->source) : NULL;
    if (lesson->source && !text) return TW_OUT_OF_MEMORY(error);
    bool read = text ? sections_parse(&sections, text, lesson->origin, error)
                     : sections_load(&sections, lesson->origin, error);
    for (uint32_t i = 0; read && i < sections.count; i++) {
        const SectionLine *line = &sections.lines[i];
        reader.line = line->number;
        read = (line->value ? read_value(&reader, line) : read_heading(&reader, line->key)) ||
               lesson_blame(lesson, line->number, error);
    }
    sections_free(&sections);
    const OptionList *given = &lesson->user->given;
    for (uint32_t i = 0; !lesson->uses_options && i < given->count; i++) {
        if (option_passes(given->uses[i].option,
                          (OptionFilter){OPTIONS_DRAWING, OPTION_WRITES | OPTION_NO_RESULT}))
            lesson->overruled = "Your rendering options apply to none of this lesson's runs.";
    }
    return read && check_whole(&reader);
}
