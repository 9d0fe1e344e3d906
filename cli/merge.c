#include "app/compare/merge.h"
#include "app/compare/report_files.h"
#include "app/compare/report_folder.h"
#include "cli/commands.h"

ExitStatus command_merge(const Options *options, tw_error *error) {
    ReportFiles files = {.asked = options->reports};
    for (uint32_t i = 0; i < options->operand_count; i++)
        outputs_spare(&files.outputs, report_folder_index(options->operands[i]).text,
                      "a shard's results");
    Report report = {0};
    const bool done = report_files_claim(&files, &(FileSet){0}, error) &&
                      merge_folders(&report, options->operands, options->operand_count, error);
    if (done) report_summary(report_files_console(&files), &report);
    if (!done) report_files_save_error(&files, (Report){.title = options->operands[0]}, error);
    const ExitStatus status = done ? report_files_save(&files, &report, error) : EXIT_TROUBLE;
    outputs_close(&files.outputs);
    report_free(&report);
    return status;
}
