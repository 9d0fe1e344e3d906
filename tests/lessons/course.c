/* The built-in lessons, each run at its own sizes. */
#include "app/lesson/course.h"

#include <stdlib.h>
#include <string.h>

#include "app/lesson/formula.h"
#include "app/lesson/html.h"
#include "app/lesson/links.h"
#include "tests/cli/run.h"

static const Options no_options;

static Lesson *open_builtin(int index) {
    tw_error error;
    Lesson *lesson = lesson_open(builtin_lessons[index].name, &no_options, &error);
    ck_assert_msg(lesson, "%s", error.message);
    return lesson;
}

static uint32_t count_in(const char *text, const char *part) {
    uint32_t count = 0;
    for (; (text = strstr(text, part)); text++) count++;
    return count;
}

static bool lacks_encoder(const char *commands) {
    return !HAS_ASTC && strstr(commands, "texture-compression");
}

static void check_step(const Step *step) {
    uint32_t claims = 0;
    for (const Paragraph *p = step->paragraphs; p < step->paragraphs + step->paragraph_count; p++) {
        ck_assert_msg(p->holds && !p->stands_in, "line %u: %s", p->source.line, p->plain);
        ck_assert_msg(step->kind == STEP_PLAIN ||
                          (step->kind == STEP_EXERCISE && !p->follows_figures) || p->claim_count ||
                          !strchr(p->source.text, '{'),
                      "line %u quotes a number and claims nothing", p->source.line);
        claims += p->claim_count;
    }
    ck_assert(claims || step->kind == STEP_PLAIN);
    for (const Column *c = step->columns; c < step->columns + step->column_count; c++) {
        bool any = false;
        for (uint32_t row = 0; row < step->row_count; row++) any |= c->cells[row].value > 0;
        ck_assert_msg(any || strstr(c->formula.text, "changed("), "line %u is empty",
                      c->formula.line);
    }
}

/* What a student who types it gets must be what the solution was computed from. */
static void check_last_command(const Lesson *lesson) {
    static const char program[] = "\ntilewright ";
    const Step *exercise = &lesson->steps[lesson->step_count - 1];
    const LessonRun *row = exercise->rows[exercise->row_count - 1];
    const char *command = exercise->commands;
    for (const char *next; (next = strstr(command, program));) command = next + 1;
    command += strlen(program) - 1;
    const Run result = RUN_OK("%.*s", (int)strcspn(command, "\n"), command);
    if (row->kind != RUN_RENDER) return;
    const char *name = strstr(command, "--figures ") + strlen("--figures ");
    char formula[64];
    snprintf(formula, sizeof formula, "%.*s", (int)strcspn(name, ",\n"), name);
    Cell cell;
    ck_assert(formula_evaluate(lesson, row, formula, &cell, &(bool){false}, NULL));
    EXPECT_CONTAINS(result.out, cell.text);
    ck_assert_uint_lt(strlen(result.out), 200);
}

START_TEST(a_lesson_holds_its_claims_and_draws_its_pictures) {
    Lesson *lesson = open_builtin(_i);
    const TestPath folder = scratch_path(".");
    const Course course = {&(Syllabus){.lessons = {lesson}, .count = 1}, .folder = folder.text};
    tw_error error;
    const bool measured = lesson_measure(lesson, &(Warnings){0}, &error);
    if (lacks_encoder(lesson->source)) {
        ck_assert(!measured && strstr(error.message, "cannot compress to ASTC"));
        lesson_close(lesson);
        return;
    }
    ck_assert_msg(measured, "%s", error.message);
    uint32_t pictures = 0, charts = 0, exercises = 0, of_kind[PARAGRAPH_SOURCE + 1] = {0};
    for (const Step *step = lesson->steps; step < lesson->steps + lesson->step_count; step++) {
        check_step(step);
        pictures += step->picture_count;
        charts += step->chart_count;
        exercises += step->kind == STEP_EXERCISE;
        for (uint32_t i = 0; i < step->paragraph_count; i++) of_kind[step->paragraphs[i].kind]++;
        ck_assert(!strstr(step->commands, "--stats"));
    }
    ck_assert(exercises == 2 && of_kind[PARAGRAPH_DIAGRAM] && of_kind[PARAGRAPH_SOURCE]);
    ck_assert_uint_eq(lesson->failed_count, 0);

    char *page;
    size_t size;
    FILE *stream = open_memstream(&page, &size);
    ck_assert_msg(html_write_page(stream, &course, 0, &error) &&
                      html_write_page(stream, &course, 1, &error),
                  "%s", error.message);
    ck_assert_int_eq(fclose(stream), 0);
    ck_assert_uint_eq(count_in(page, "src=\"data:image/"),
                      pictures + of_kind[PARAGRAPH_DIAGRAM] + 1);
    ck_assert_uint_eq(count_in(page, "<svg"), charts);
    ck_assert_uint_eq(count_in(page, "://"), 0);
    ck_assert_int_eq(count_scratch_files(), 0);
    free(page);
    check_last_command(lesson);
    lesson_close(lesson);
}
END_TEST

typedef struct Reading {
    Glossary glossary;
    bool known[256]; /* for each of its terms */
    const Lesson *lesson;
} Reading;

static void learn(Reading *reading, const Step *step) {
    for (const Paragraph *p = step->paragraphs; p < step->paragraphs + step->paragraph_count; p++) {
        if (p->kind != PARAGRAPH_TERM) continue;
        uint32_t i = 0;
        while (strcasecmp(reading->glossary.terms[i].name, p->name) != 0) i++;
        ck_assert_msg(!reading->known[i], "%s is defined twice", p->name);
        reading->known[i] = true;
    }
}

/* The names of formulas' figures are not for the reader. */
static void read_words(const Reading *reading, const char *source) {
    static const char *const other_names[] = {"Bifrost", "Pascal",    "DSBR",
                                              "RDNA",    "wavefront", "z-buffer"};
    char *text = strdup(source);
    for (char *c = text; (c = strchr(c, '{'));) memset(c, ' ', strcspn(c, "}"));
    Mention found;
    for (const char *rest = text; glossary_find(&reading->glossary, rest, &found);
         rest = found.end) {
        ck_assert_msg(reading->known[found.term - reading->glossary.terms],
                      "%s uses '%s' before it is defined: %s", reading->lesson->name,
                      found.term->name, source);
    }
    for (size_t i = 0; i < sizeof other_names / sizeof *other_names; i++)
        ck_assert_msg(!strstr(text, other_names[i]), "%s: %s", reading->lesson->name, source);
    free(text);
}

static void read_step(const Reading *reading, const Step *step) {
    read_words(reading, step->title);
    for (const Paragraph *p = step->paragraphs; p < step->paragraphs + step->paragraph_count; p++) {
        read_words(reading, p->source.text);
        for (uint32_t i = 0; p->diagram && i < p->diagram->count; i++)
            read_words(reading, p->diagram->shapes[i].text);
        uint32_t index;
        Link link;
        for (const char *rest = p->source.text; link_find(rest, &link); rest = link.end) {
            char *name = strndup(link.target, (size_t)link.target_length);
            ck_assert_msg(lesson_find_builtin(name, &index, NULL), "no lesson %s", name);
            free(name);
        }
    }
    for (uint32_t i = 0; i < step->picture_count; i++) read_words(reading, step->pictures[i].label);
    for (uint32_t i = 0; i < step->row_count; i++) read_words(reading, step->rows[i]->label);
    for (uint32_t i = 0; i < step->column_count; i++) read_words(reading, step->columns[i].heading);
}

/* A title and a question may name what their own lesson goes on to define. */
START_TEST(no_step_uses_a_term_that_only_a_later_one_defines) {
    Reading reading = {0};
    ck_assert(glossary_gather(&reading.glossary, NULL, 0, NULL));
    ck_assert_uint_le(reading.glossary.count, sizeof reading.known);
    for (int i = 0; i < (int)builtin_lessons_count; i++) {
        Lesson *lesson = open_builtin(i);
        reading.lesson = lesson;
        for (const Step *step = lesson->steps; step < lesson->steps + lesson->step_count; step++) {
            learn(&reading, step);
            read_step(&reading, step);
        }
        read_words(&reading, lesson->title);
        read_words(&reading, lesson->question);
        lesson_close(lesson);
    }
    glossary_free(&reading.glossary);
}
END_TEST

START_TEST(the_names_of_the_first_release_still_work) {
    static const char *const names[] = {
        "four-ways",   "binning",       "deferred",     "msaa",     "unchanged",
        "tiler-costs", "tiled-caching", "checkerboard", "overdraw", "small-triangles",
        "compression", "caches",        "latency",      "rays"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        ck_assert_msg(lesson_find_builtin(names[i], &(uint32_t){0}, NULL), "%s", names[i]);
}
END_TEST

START_TEST(the_list_numbers_them_and_marks_those_that_take_a_scene) {
    const Run list = RUN_OK("lesson");
    ck_assert_uint_eq(count_in(list.out, "\n"), 17);
    EXPECT_CONTAINS(list.out, "17. Rays, and trees of boxes [--scene]\n");
    EXPECT_CONTAINS(list.out, "11. Where tilers lose\n");
    expect_trouble("lesson 11 --scene builtin:chart", "depends on its own scenes");
    expect_trouble("lesson 18", "from 1 to 17");
    expect_trouble("lesson overdarw", "the nearest is 'overdraw'");
    expect_trouble("lesson -o course", "name a lesson, or give --all");
}
END_TEST

START_TEST(a_copy_of_the_source_gives_the_same_lesson) {
    const Run source = RUN_OK("lesson deferred --source");
    write_scratch("mine.ini", source.out, strlen(source.out));
    const Run copy = RUN_OK("lesson mine.ini --size 64x36 --lights 5");
    const Run builtin = RUN_OK("lesson 9 --size 64x36 --lights 5");
    const char *end = strstr(builtin.out, "Repeat it");
    ck_assert_ptr_nonnull(end);
    ck_assert_mem_eq(copy.out, builtin.out, (size_t)(end - builtin.out));
}
END_TEST

/* A convex model has no overdraw to save. */
START_TEST(what_is_false_of_a_users_model_is_not_said) {
    write_cube(2);
    const Run cube = RUN_OK("lesson four-ways --scene model.gltf --size 96x54");
    EXPECT_CONTAINS(cube.out, "Tiled caching only reorders");
    EXPECT_CONTAINS(cube.out, "nothing more to skip");
    ck_assert_ptr_null(strstr(cube.out, "needs only"));
    EXPECT_CONTAINS(cube.out, "tilewright lesson four-ways --scene model.gltf --size 96x54\n");
}
END_TEST

START_TEST(a_capture_takes_only_the_options_that_it_can_follow) {
    const Run result = RUN_OK("lesson load-store --size 64x36 --set l2-kib=512");
    EXPECT_CONTAINS(result.out, "640\xC3\x97"
                                "360 pixels");
}
END_TEST

/* A machine without glslang or the driver has only the committed files. */
START_TEST(a_built_in_shader_needs_no_compiler) {
    setenv("GLSLANG", "false", 1);
    const Run result =
        RUN_OK("render builtin:layers:1 --size 8x8 --zoom 3 --gpu mali-g71 --time 1 "
               "--shader builtin:branch.spv --figures fragments_shaded,shader_diverged");
    EXPECT_CONTAINS(result.out, " 64\nshader_diverged ");
    EXPECT_CONTAINS(result.out, "  modeled\n");
    expect_trouble("render --size 8x8 --figures pixels,pixel_covered",
                   "the nearest is 'pixels_covered'");
    expect_trouble("render --figures pixels -o a.png", "--figures does not go with --output");
    write_scratch("bad.spv", "not a module at all, only text", 30);
    expect_trouble("render builtin:chart --size 8x8 --shader bad.spv -o a.png",
                   "not a SPIR-V module");
}
END_TEST

START_TEST(an_option_that_runs_overrule_is_named) {
    const Run result = RUN_OK("lesson deferred --size 64x36 --lights 3 --set pls=on");
    EXPECT_CONTAINS(result.out, "Your --set pls=on does not apply");
    ck_assert(!strstr(result.out, "Your --lights") && !strstr(result.out, "Your --size"));
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, no_step_uses_a_term_that_only_a_later_one_defines);
    tcase_add_test(tests, the_names_of_the_first_release_still_work);
    tcase_add_test(tests, a_capture_takes_only_the_options_that_it_can_follow);
    tcase_add_test(tests, a_built_in_shader_needs_no_compiler);
    tcase_add_test(tests, an_option_that_runs_overrule_is_named);
    const int count = (int)builtin_lessons_count;
    tcase_add_loop_test(tests, a_lesson_holds_its_claims_and_draws_its_pictures, 0, count);
    tcase_add_test(tests, the_list_numbers_them_and_marks_those_that_take_a_scene);
    tcase_add_test(tests, a_copy_of_the_source_gives_the_same_lesson);
    tcase_add_test(tests, what_is_false_of_a_users_model_is_not_said);
}
