#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "app/golden/plan.h"
#include "app/golden/reports.h"
#include "app/golden/update.h"
#include "app/golden/workers.h"
#include "app/recording.h"
#include "app/report/text.h"
#include "cli/commands.h"

typedef struct Report {
    const char *path; /* or NULL */
    void (*write)(FILE *stream, const Results *results);
} Report;

enum { REPORT_HTML, REPORT_JUNIT, REPORT_JSON, REPORT_STATS, REPORT_COUNT };

/* In the working folder, and apart from those of other suites and shards. */
static void name_default_page(char path[PATH_MAX], const Options *options) {
    const char *name = basename(options->operands[0]), *dot = strrchr(name, '.');
    char shard[16] = "";
    if (options->golden.shard) snprintf(shard, sizeof shard, "-%u", options->golden.shard);
    snprintf(path, PATH_MAX, "%.*s-report%s.html", dot ? (int)(dot - name) : (int)strlen(name),
             name, shard);
}

static bool check_report(const Report *reports, int index, const GoldenSuite *suite,
                         tw_error *error) {
    const char *path = reports[index].path;
    bool fine = outputs_spare(path, suite->path, "the suite", error);
    for (int i = 0; fine && i < index; i++)
        fine = outputs_spare(path, reports[i].path, "another report", error);
    for (uint32_t i = 0; fine && i < suite->case_count; i++) {
        fine = outputs_spare(path, suite->cases[i].golden, "a golden", error) &&
               recording_spare_inputs(&suite->cases[i].options, path, error);
    }
    return fine && outputs_check(path, error);
}

static void report_frames(FILE *stream, const Results *results) {
    for (uint32_t i = 0; i < results->suite->case_count; i++) {
        const Blob lines = results->cases[i].stats;
        fwrite(results_blob(results, lines), 1, lines.size, stream);
    }
}

static bool stage_report(const Report *report, const Results *results, Outputs *outputs,
                         tw_error *error) {
    Document document;
    bool staged = document_open(&document, error);
    if (staged) report->write(document.stream, results);
    staged = staged && (report->write == report_frames
                            ? stats_stage(&document, 0, outputs, report->path, error)
                            : document_stage(&document, outputs, report->path, error));
    document_close(&document);
    return staged;
}

static bool save_reports(const Report *reports, const Results *results, tw_error *error) {
    Outputs outputs = {0};
    bool saved = program_flush_output(error);
    for (int i = 0; saved && i < REPORT_COUNT; i++)
        saved = !reports[i].path || stage_report(&reports[i], results, &outputs, error);
    saved = saved && outputs_commit(&outputs, error);
    outputs_close(&outputs);
    return saved;
}

/* Neighbors that share a scene share its warnings, which are told once. */
static void print_warnings(const Results *results) {
    Blob told = {0};
    for (uint32_t i = 0; i < results->suite->case_count; i++) {
        const CaseResult *result = &results->cases[i];
        if (result->warnings.size == told.size &&
            memcmp(results_blob(results, result->warnings), results_blob(results, told),
                   told.size) == 0) {
            continue;
        }
        told = result->warnings;
        for (const char *text = NULL; (text = results_next_warning(results, result, text));) {
            scene_warn(&program_warnings, "%s: %s", results->suite->cases[i].name, text);
        }
    }
}

static ExitStatus conclude(const Results *results, const Options *options, Report *reports,
                           tw_error *error) {
    const Tally tally = results_tally(results);
    bool failed = tally.count[OUTCOME_FAILED] || tally.count[OUTCOME_ERROR];
    FILE *summary = stdout;
    for (int i = 0; i < REPORT_COUNT; i++) {
        if (outputs_is_standard(reports[i].path)) summary = stderr;
    }
    print_warnings(results);
    report_summary(summary, results);
    /* The page of an earlier failure must not outlast it. */
    char page[PATH_MAX];
    name_default_page(page, options);
    if (!reports[REPORT_HTML].path && (failed || access(page, W_OK) == 0)) {
        reports[REPORT_HTML].path = page;
    }
    if (!save_reports(reports, results, error)) return EXIT_TROUBLE;
    if (failed) {
        fputs("report: ", summary);
        text_write(summary, TEXT_PLAIN, reports[REPORT_HTML].path);
        fputc('\n', summary);
    }
    reports[REPORT_HTML].path = NULL;
    uint32_t errors = tally.count[OUTCOME_ERROR];
    if (!errors) return failed ? EXIT_DIFFERENT : EXIT_DONE;
    const GoldenCase *first = results->suite->cases;
    while (results_verdict(results, first).outcome != OUTCOME_ERROR) first++;
    fflush(summary);
    tw_error_set(error, TW_ERROR_INVALID, "%s:%u: %s: %s%s", results->suite->path, first->line,
                 first->name, results_of(results, first)->error.message,
                 errors > 1 ? " (and more errors, listed above)" : "");
    return EXIT_TROUBLE;
}

ExitStatus command_golden(const Options *options, tw_error *error) {
    const GoldenOptions *golden = &options->golden;
    Report reports[REPORT_COUNT] = {{golden->report, report_html},
                                    {golden->junit, report_junit},
                                    {golden->json, report_json},
                                    {options->stats, report_frames}};
    GoldenSuite suite;
    Results results = {0};
    bool done = golden_suite_read(&suite, options, error) && plan_check(&suite, error);
    for (int i = 0; done && i < REPORT_COUNT; i++) {
        done = !reports[i].path || check_report(reports, i, &suite, error);
    }
    done = done && plan_select(&suite, golden, error) && results_open(&results, &suite, error) &&
           workers_run(&results, options->host.threads, error) && results_seal(&results, error) &&
           (!golden->update || update_goldens(&results, error));
    ExitStatus status = done ? conclude(&results, options, reports, error) : EXIT_TROUBLE;
    results_close(&results);
    golden_suite_free(&suite);
    return status;
}
