#include <inttypes.h>

#include "app/compare/diff.h"
#include "app/compare/report_files.h"
#include "cli/commands.h"

static void print_comparison(FILE *stream, const Comparison *comparison) {
    if (comparison->match == MATCH_OTHER_SIZE) {
        fprintf(stream, "sizes differ: %ux%u and %ux%u\n", comparison->expected_width,
                comparison->expected_height, comparison->width, comparison->height);
        return;
    }
    fprintf(stream,
            "differing pixels: %" PRIu64 " of %" PRIu64 "\nlargest difference: %u\nPSNR: %.2f dB\n",
            comparison->difference.pixels,
            (uint64_t)comparison->width * comparison->height - comparison->masked_pixels,
            comparison->difference.largest, comparison->difference.psnr);
}

static bool compare_files(Report *report, const DiffRequest *request, const char *output,
                          ReportFiles *files, tw_error *error) {
    if (!report_files_claim_one(files, output, "--output", &(FileSet){0}, error) ||
        !diff_files(report, request, error) || !report_files_check(files, error))
        return false;
    const ReportPicture *changes = &report->cases->pictures[ROLE_DIFFERENCE];
    print_comparison(report_files_console(files), &report->cases->comparison);
    return !output || outputs_stage(&files->outputs, output, changes->png, changes->size, error);
}

static bool compare_folders(Report *report, const DiffRequest *request, ReportFiles *files,
                            tw_error *error) {
    if (!diff_folders(report, request, error) || !report_files_check(files, error)) return false;
    report_summary(report_files_console(files), report);
    return true;
}

ExitStatus command_diff(const Options *options, tw_error *error) {
    ReportFiles files = {.asked = options->reports};
    const DiffRequest request = {options->operands[0], options->operands[1], options->match,
                                 &files.outputs};
    const bool has_folders = file_is_folder(request.expected) || file_is_folder(request.actual);
    if (has_folders && options->files.output) files.asked.folder = options->files.output;
    Report report = {.title = request.actual};
    const bool done =
        report_files_claim(&files, &(FileSet){0}, error) &&
        (has_folders ? compare_folders(&report, &request, &files, error)
                     : compare_files(&report, &request, options->files.output, &files, error));
    if (!done) report_files_save_error(&files, (Report){.title = report.title}, error);
    const ExitStatus status = done ? report_files_save(&files, &report, error) : EXIT_TROUBLE;
    outputs_close(&files.outputs);
    report_free(&report);
    return status;
}
