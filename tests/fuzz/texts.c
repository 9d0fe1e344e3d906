/* Suites and their results, presets, lessons, studies and the command line. Nothing here renders or
 * writes a file. */
#include <stdlib.h>
#include <string.h>

#include "app/compare/report.h"
#include "app/cores/assemble.h"
#include "app/files/pattern.h"
#include "app/golden/plan.h"
#include "app/lesson/formula.h"
#include "base/require.h"
#include "base/sections.h"
#include "hardware/preset_file.h"
#include "hardware/presets.h"
#include "tests/fuzz/targets.h"

static Options parse_or_abort(uint32_t groups, char **arguments, uint32_t count) {
    Options options;
    fuzz_require(
        options_parse(&options, (OptionSyntax){groups, 1}, (int)count, arguments, NULL, NULL),
        "the target's own options are valid");

    return options;
}

static char *text_of(const FuzzInput *input) {
    char *text = strndup((const char *)input->bytes, input->size);
    fuzz_require(text, "there is memory for the input");
    return text;
}

/* A pattern that led out of the input's folder would search the whole machine. */
static bool stays_in_folder(const FuzzInput *input, tw_error *error) {
    Sections sections;
    const bool read = sections_read(&sections, input->path, error);
    bool stays = true;
    for (uint32_t i = 0; read && i < sections.count; i++) {
        const char *value = sections.lines[i].value;
        stays &= !value || !strpbrk(value, PATTERN_MARKS) ||
                 (!strspn(value, "/\\") && !strstr(value, ".."));
    }
    sections_free(&sections);
    REQUIRE(stays, "a pattern leaves the folder");
    return read;
}

/* Reading a suite runs none of its code, even with leave to. */
bool fuzz_suite(const FuzzInput *input, tw_error *error) {
    enum { MOST_PLANNED_CASES = 1000 }; /* each takes calls to the file system */
    if (!stays_in_folder(input, error)) return false;
    char *arguments[] = {(char *)input->path, (char[]){"--allow-code"}};
    const Options command = parse_or_abort(GOLDEN_OPTION_GROUPS, arguments, 2);
    GoldenSuite suite;
    const bool accepted =
        golden_suite_read(&suite, &command, error) &&
        (suite.case_count > MOST_PLANNED_CASES ||
         (plan_check(&suite, error) && plan_select(&suite, &command.golden, error)));
    golden_suite_free(&suite);
    return accepted;
}

bool fuzz_results(const FuzzInput *input, tw_error *error) {
    Report report = {0};
    const bool accepted = report_read_json(&report, (const char *)input->bytes, input->size, error);
    if (accepted) {
        FILE *nowhere = fopen("/dev/null", "we");
        fuzz_require(nowhere, "/dev/null can be written");
        report_summary(nowhere, &report);
        report_html(nowhere, &report);
        report_junit(nowhere, &report);
        fuzz_require(report_json(nowhere, &report, JSON_WHOLE, NULL),
                     "results can be written again");
        fclose(nowhere);
    }
    report_free(&report);
    return accepted;
}

bool fuzz_preset(const FuzzInput *input, tw_error *error) {
    tw_gpu gpu;
    if (!tw_gpu_load(&gpu, input->path, error)) return false;
    FILE *nowhere = fopen("/dev/null", "we");
    fuzz_require(nowhere, "/dev/null can be written");
    gpu_print(&gpu, nowhere);
    fclose(nowhere);
    return preset_check(&gpu, error);
}

bool fuzz_lesson(const FuzzInput *input, tw_error *error) {
    const Options user = parse_or_abort(OPTIONS_LESSON, (char *[]){NULL}, 0);
    Lesson *lesson = lesson_open(input->path, &user, error);
    const bool accepted = lesson != NULL;
    lesson_close(lesson);
    return accepted;
}

bool fuzz_formula(const FuzzInput *input, tw_error *error) {
    static Figure figures[] = {{"zero", .value = 0},
                               {"some", .value = 3},
                               {"many", .group = FIGURES_DERIVED, .value = 1e19}};
    static Lesson lesson;
    lesson.run_count = 2;
    for (uint32_t i = 0; i < lesson.run_count; i++) {
        lesson.runs[i].name = i ? "b" : "a";
        lesson.runs[i].figures = figures;
        lesson.runs[i].figure_count = sizeof figures / sizeof *figures;
    }
    char *text = text_of(input);
    Cell cell;
    Verdict verdict;
    bool modeled = false;
    const bool accepted = formula_evaluate(&lesson, lesson.runs, text, &cell, &modeled, error) ||
                          formula_check(&lesson, text, &verdict, error);
    free(text);
    return accepted;
}

bool fuzz_core(const FuzzInput *input, tw_error *error) {
    Source source;
    CoreProgram program = {0};
    const bool accepted = source_open(&source, &core_program_names, input->path, error) &&
                          assemble_program(&source, &program, error);
    free(program.instructions);
    source_close(&source);
    return accepted;
}

bool fuzz_queues(const FuzzInput *input, tw_error *error) {
    Source source;
    FrameTasks frame;
    const bool accepted = source_open(&source, &queue_frame_names, input->path, error) &&
                          assemble_frame(&source, &frame, error);
    if (accepted) {
        fuzz_require(queues_schedule(&frame, 2, 1).milliseconds > 0, "a frame takes time");
    }
    source_close(&source);
    return accepted;
}

/* A line for each argument. Some options mean different things to different commands. */
bool fuzz_options(const FuzzInput *input, tw_error *error) {
    enum { MOST_ARGUMENTS = 256, DRAWING = OPTIONS_FRAMES | OPTIONS_PIPELINE };
    static const uint32_t syntaxes[] = {
        DRAWING | OPTIONS_AUXILIARY | OPTIONS_OVERLAYS | OPTIONS_INSPECT | OPTIONS_VIEW_LESSON,
        DRAWING | OPTIONS_PROFILE,
        DRAWING | OPTIONS_LESSON | OPTIONS_LESSON_SCENE,
        OPTIONS_FRAMES | OPTIONS_PEER,
        GOLDEN_OPTION_GROUPS,
        OPTIONS_DIFF | OPTIONS_MATCHING | OPTIONS_REPORTS,
        OPTIONS_RUN,
        OPTIONS_SIMULATION,
    };
    char *text = text_of(input), *arguments[MOST_ARGUMENTS];
    int count = 0;
    for (char *rest = text; rest && *rest && count < MOST_ARGUMENTS;) {
        arguments[count++] = strsep(&rest, "\n");
    }
    bool accepted = false;
    for (size_t i = 0; !accepted && i < sizeof syntaxes / sizeof *syntaxes; i++) {
        Options options;
        accepted =
            options_parse(&options, (OptionSyntax){syntaxes[i], 1}, count, arguments, NULL, error);
    }
    free(text);
    return accepted;
}
