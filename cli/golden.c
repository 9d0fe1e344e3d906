#include <string.h>

#include "app/compare/report_files.h"
#include "app/golden/accept.h"
#include "app/golden/inputs.h"
#include "app/golden/plan.h"
#include "app/golden/unused.h"
#include "app/golden/update.h"
#include "app/golden/verdicts.h"
#include "app/golden/workers.h"
#include "app/run/stats.h"
#include "base/require.h"
#include "cli/commands.h"

/* All that one run of the command holds. It must not move. */
typedef struct GoldenRun {
    const Options *options;
    GoldenSuite suite;
    FileSet goldens;
    ReportFiles files;
    Results results;
    Report report;
} GoldenRun;

static bool have_same_warnings(const CaseReport *a, const CaseReport *b) {
    bool same = a->warning_count == b->warning_count;
    for (uint32_t i = 0; same && i < a->warning_count; i++)
        same = strcmp(a->warnings[i], b->warnings[i]) == 0;
    return same;
}

/* Neighbors that share a scene share its warnings, which are told once. */
static void print_warnings(const Report *report) {
    for (uint32_t i = 0; i < report->case_count; i++) {
        const CaseReport *test = &report->cases[i];
        if (i && have_same_warnings(test, test - 1)) continue;
        for (uint32_t k = 0; k < test->warning_count; k++)
            warnings_add(&console_warnings, "%s: %s", test->name, test->warnings[k]);
    }
}

static bool stage_stats(GoldenRun *run, tw_error *error) {
    const char *path = run->options->files.stats;
    if (!path) return true;
    Document lines;
    bool staged = document_open(&lines, error);
    for (uint32_t i = 0; staged && i < run->suite.case_count; i++) {
        const Blob frames = run->results.cases[i].stats;
        fwrite(results_blob(&run->results, frames), 1, frames.size, lines.stream);
    }
    staged = staged && stats_stage(&lines, 0, &run->files.outputs, path, error);
    document_close(&lines);
    return staged;
}

static bool read_suite(GoldenRun *run, tw_error *error) {
    return golden_suite_read(&run->suite, run->options, error) && plan_check(&run->suite, error) &&
           inputs_spare_suite(&run->suite, &run->files.outputs, &run->goldens, error);
}

static bool check_cases(GoldenRun *run, tw_error *error) {
    const Options *options = run->options;
    Results *results = &run->results;
    if (!read_suite(run, error) || !report_files_claim(&run->files, &run->goldens, error) ||
        !report_files_claim_one(&run->files, options->files.stats, "--stats", &run->goldens,
                                error) ||
        !plan_select(&run->suite, &options->golden, error) ||
        !results_open(results, &run->suite, error) ||
        !workers_run(results, options->run.host.threads, error) || !results_seal(results, error))
        return false;
    inputs_spare_found(results, &run->files.outputs);
    return report_files_check(&run->files, error) &&
           (!options->golden.update || update_goldens(results, error)) &&
           verdicts_report(&run->report, results, error) &&
           unused_report(&run->report, results, &options->golden, error);
}

static ExitStatus check(GoldenRun *run, tw_error *error) {
    const Report empty = run->report;
    if (!check_cases(run, error)) {
        report_files_save_error(&run->files, empty, error);
        return EXIT_TROUBLE;
    }
    print_warnings(&run->report);
    report_summary(report_files_console(&run->files), &run->report);
    return stage_stats(run, error) ? report_files_save(&run->files, &run->report, error)
                                   : EXIT_TROUBLE;
}

static bool accept_cases(GoldenRun *run, tw_error *error) {
    const Options *options = run->options;
    const ReportOptions *asked = &options->reports;
    REQUIRE(
        !options->golden.update && !asked->page && !asked->junit && !asked->json &&
            !options->files.stats,
        "--accept draws nothing and writes only goldens, so it takes no --update and no report");
    return read_suite(run, error) && plan_select(&run->suite, &options->golden, error) &&
           accept_results(&run->report, &run->suite,
                          asked->folder ? asked->folder : run->files.default_folder,
                          &run->files.outputs, error);
}

static ExitStatus accept(GoldenRun *run, tw_error *error) {
    if (!accept_cases(run, error)) return EXIT_TROUBLE;
    report_summary(stdout, &run->report);
    return console_flush(error) ? report_status(&run->report, error) : EXIT_TROUBLE;
}

ExitStatus command_golden(const Options *options, tw_error *error) {
    const GoldenOptions *golden = &options->golden;
    GoldenRun run = {
        options, .files.asked = options->reports,
        .report = {options->operands[0], golden->shard, .shard_count = golden->shard_count}};
    report_files_name_defaults(&run.files, options->operands[0], golden->shard);
    const ExitStatus status = golden->accept ? accept(&run, error) : check(&run, error);
    report_free(&run.report);
    file_set_free(&run.goldens);
    outputs_close(&run.files.outputs);
    results_close(&run.results);
    golden_suite_free(&run.suite);
    return status;
}
