/* The files that a report goes to. */
#ifndef APP_COMPARE_REPORT_FILES_H
#define APP_COMPARE_REPORT_FILES_H

#include "app/compare/report.h"
#include "app/files/outputs.h"
#include "app/options/program.h"

/* It starts as all zero but for `asked`, and must not move. Close `outputs`. */
typedef struct ReportFiles {
    ReportOptions asked;
    /* Where a failure goes that nobody asked for; or empty. Trouble with these is only told. */
    char default_page[PATH_MAX], default_folder[PATH_MAX];
    Outputs outputs;
    bool output_is_taken; /* standard output, so the summary goes to standard error */
    bool clashes;         /* one of the files is an input, or cannot be written */
} ReportFiles;

/* Gives it defaults in the working folder, apart from those of other suites and shards. */
void report_files_name_defaults(ReportFiles *files, const char *suite, uint32_t shard);

/* Claims a file, which may be NULL and may not be one of the goldens. */
TW_MUST_CHECK bool report_files_claim_one(ReportFiles *files, const char *path, const char *option,
                                          const FileSet *goldens, tw_error *error);

/* Claims the reports that are asked for, and makes the folder of results. */
TW_MUST_CHECK bool report_files_claim(ReportFiles *files, const FileSet *goldens, tw_error *error);

/* Fails if an input has turned out to be one of them. */
TW_MUST_CHECK bool report_files_check(ReportFiles *files, tw_error *error);

static inline FILE *report_files_console(const ReportFiles *files) {
    return files->output_is_taken ? stderr : stdout;
}

/* The error is that of the first case that has one. */
ExitStatus report_status(const Report *report, tw_error *error);

/* Writes the reports, with whatever else has been staged, and gives the command's status. */
ExitStatus report_files_save(ReportFiles *files, Report *report, tw_error *error);

/* Reports a command that could not be run as one case with this error, so that CI does not show an
   earlier run. The inputs may be unknown, so it replaces only earlier reports. It makes no new ones
   after a clash, as that path may be meant for a golden. `empty` has only its title and shard. */
void report_files_save_error(const ReportFiles *files, Report empty, const tw_error *cause);

#endif
