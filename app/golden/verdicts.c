#include "app/golden/verdicts.h"

#include <stdarg.h>
#include <string.h>

#include "app/files/document.h"
#include "app/golden/launch.h"
#include "app/report/text.h"

typedef struct Verdict {
    Outcome outcome;
    char reason[2048]; /* empty if it passed */
} Verdict;

static void TW_PRINTF(3, 4) find(Verdict *verdict, Outcome outcome, const char *format, ...) {
    if (outcome > verdict->outcome) verdict->outcome = outcome;
    char finding[sizeof verdict->reason / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(finding, sizeof finding, format, arguments);
    va_end(arguments);
    const size_t used = strlen(verdict->reason);
    snprintf(verdict->reason + used, sizeof verdict->reason - used, "%s%s", used ? "; " : "",
             finding);
}

static void judge_picture(Verdict *verdict, const GoldenCase *test, const CaseResult *result) {
    const Outcome outcome = result->updated ? OUTCOME_UPDATED : OUTCOME_FAILED;
    const Match match = result->comparison.match;
    if (match == MATCH_DIFFERS || match == MATCH_OTHER_SIZE) {
        find(verdict, outcome, "%s", comparison_describe(&result->comparison).text);
    } else if (match == MATCH_NO_EXPECTED && !result->updated && !result->error.status) {
        find(verdict, outcome, "the golden %s is missing; --update writes it", test->golden);
    }
    if (!result->updated) return;
    if (result->camera_is_refitted) find(verdict, outcome, "fitted the camera again");
    find(verdict, outcome, match == MATCH_SAME ? "recorded the camera in %s" : "wrote %s",
         test->golden);
}

/* NULL when memory runs out, which the report notes. */
static void *allocate(Report *report, size_t size) {
    void *memory = pool_allocate(&report->pool, size);
    report->out_of_memory |= !memory;
    return memory;
}

static void judge_budgets(Verdict *verdict, Report *report, CaseReport *row, const Results *results,
                          const GoldenCase *test) {
    const SuiteSection *section = test->section;
    const uint8_t *values = results_blob(results, results_of(results, test)->budget_values);
    row->budgets = allocate(report, section->budget_count * sizeof *row->budgets);
    for (; row->budgets && row->budget_count < section->budget_count; row->budget_count++) {
        const Budget *budget = &section->budgets[row->budget_count];
        BudgetValue value;
        memcpy(&value, values + row->budget_count * sizeof value, sizeof value);
        const bool met = budget_is_met(budget, value.frame);
        row->budgets[row->budget_count] =
            (BudgetReport){budget->name, budget->at_least, met, budget->limit, value.frame};
        if (met) continue;
        char share[256] = "";
        if (value.pass) {
            snprintf(share, sizeof share, ", with %s in pass %u '%s'",
                     budget_numeral(value.of_pass).text, value.pass, value.pass_name);
        }
        find(verdict, OUTCOME_FAILED, "%s is %s, %s its budget of %s%s", budget->name,
             budget_numeral(value.frame).text, budget->at_least ? "under" : "over",
             budget_numeral(budget->limit).text, share);
    }
}

static void add_culprits(Report *report, CaseReport *row, const Results *results,
                         const CaseResult *result) {
    const uint8_t *all = results_blob(results, result->culprits);
    const size_t count = result->culprits.size / sizeof(KeptCulprit);
    row->unlisted_culprits = result->unlisted_culprits;
    row->culprits = allocate(report, count * sizeof *row->culprits);
    while (row->culprits && row->culprit_count < count) {
        KeptCulprit kept;
        memcpy(&kept, all + row->culprit_count * sizeof kept, sizeof kept);
        kept.figures.name = results_blob(results, kept.name);
        kept.figures.material = results_blob(results, kept.material);
        kept.figures.pass_name = results_blob(results, kept.pass_name);
        row->culprits[row->culprit_count++] = kept.figures;
    }
}

/* The pieces of a text between any of the marks, of which its end is one. Empty ones are dropped.
 */
static const char **split(Report *report, const char *text, size_t size, const char *marks,
                          uint32_t *count) {
    if (!size) return NULL;
    size_t most = 0;
    for (size_t i = 0; i < size; i++) most += strchr(marks, text[i]) != NULL;
    const char **pieces = allocate(report, most * sizeof *pieces);
    char *copy = allocate(report, size);
    if (!pieces || !copy) return NULL;
    for (size_t i = 0; i < size; i++) {
        if (strchr(marks, text[i])) continue;
        copy[i] = text[i];
        if (!i || !copy[i - 1]) pieces[(*count)++] = copy + i;
    }
    return pieces;
}

static void write_point(FILE *stream, const char *option, tw_dvec3 point) {
    fprintf(stream, " --%s=%.17g,%.17g,%.17g", option, point.x, point.y, point.z);
}

/* `camera` need not be the one that `render` would fit. */
static void write_render_command(FILE *stream, const GoldenCase *test, const FittedCamera *camera) {
    const RunRequest request = case_request(test);
    fputs("tilewright render ", stream);
    text_write_shell_operand(stream, test->source);
    options_write(stream, &test->section->options.given,
                  (OptionFilter){OPTIONS_DRAWING | OPTIONS_AUXILIARY, OPTION_WRITES});
    if (test->view != VIEW_DEFAULT && !camera->has_eye) {
        fprintf(stream, " --azimuth=%g --elevation=%g", request.camera.azimuth_degrees,
                request.camera.elevation_degrees);
    }
    if (camera->has_eye) write_point(stream, "eye", camera->eye);
    if (camera->has_target) write_point(stream, "target", camera->target);
    if (camera->depth_far > 0) fprintf(stream, " --depth-range=0,%.17g", camera->depth_far);
    if (test->section->is_sequence) fprintf(stream, " --frames %u", request.frames);
    fprintf(stream, " %s%s actual.png", test->image ? "--" : "-o",
            test->image ? image_words[test->image] : "");
}

static const char *command_of(Report *report, const Results *results, const GoldenCase *test) {
    Document command;
    bool written = document_open(&command, NULL);
    if (written && test->section->program) {
        launch_write_command(command.stream, results->suite, test);
    } else if (written) {
        write_render_command(command.stream, test, &results_of(results, test)->camera);
    }
    written = written && document_flush(&command, NULL);
    report->out_of_memory |= !written;
    const char *kept = written ? report_keep(report, command.text) : NULL;
    document_close(&command);
    return kept;
}

static void add_findings(CaseReport *row, const Results *results, const CaseResult *result) {
    row->compared = true;
    row->comparison = result->comparison;
    row->hash = result->hash;
    row->expected_hash = result->golden_hash;
    for (PictureRole role = 0; result->comparison.match != MATCH_SAME && role < ROLE_COUNT;
         role++) {
        const Blob png = result->pictures[role];
        row->pictures[role] = (ReportPicture){results_blob(results, png), .size = png.size};
    }
}

static void add_case(Report *report, const Results *results, const GoldenCase *test) {
    const CaseResult *result = results_of(results, test);
    CaseReport *row = report_add_case(report, test->name, test->golden);
    if (!row) return;
    Verdict verdict = {OUTCOME_PASSED, ""};
    if (result->error.status || !result->compared)
        find(&verdict, OUTCOME_ERROR, "%s", result->error.message);
    if (result->compared) {
        judge_picture(&verdict, test, result);
        judge_budgets(&verdict, report, row, results, test);
        add_findings(row, results, result);
        add_culprits(report, row, results, result);
    }
    row->outcome = verdict.outcome;
    row->message = report_keep(report, verdict.reason);
    row->index = test->index;
    row->line = test->section->line;
    row->seconds = result->seconds;
    if (verdict.outcome != OUTCOME_PASSED) row->command = command_of(report, results, test);
    row->warnings = split(report, results_blob(results, result->warnings), result->warnings.size,
                          "", &row->warning_count);
    row->output = split(report, results_blob(results, result->output), result->output.size, "\r\n",
                        &row->output_count);
    report->unrecorded_count += result_lacks_camera(result) && !result->updated;
}

bool verdicts_report(Report *report, const Results *results, tw_error *error) {
    for (uint32_t i = 0; i < results->suite->case_count; i++)
        add_case(report, results, &results->suite->cases[i]);
    return !report->out_of_memory || TW_OUT_OF_MEMORY(error);
}
