#include "app/compare/report.h"

#include <stdlib.h>

#include "base/array.h"

const char *const outcome_names[OUTCOME_COUNT] = {"passed", "updated", "failed", "error"};
const char *const role_names[ROLE_COUNT] = {"expected", "actual", "difference"};

bool report_picture_load(ReportPicture *picture, uint8_t **loaded, tw_error *error) {
    *loaded = NULL;
    if (picture->size) return true;
    const bool read = file_read(picture->path, loaded, &picture->size, error);
    if (!read) tw_error_prefix(error, "%s", picture->path);
    picture->png = *loaded;
    return read;
}

void report_free(Report *report) {
    free(report->cases);
    free(report->unused);
    pool_free(&report->pool);
    *report = (Report){0};
}

const char *report_keep(Report *report, const char *text) {
    const char *kept = pool_print(&report->pool, "%s", text);
    report->out_of_memory |= !kept;
    return kept ? kept : "";
}

CaseReport *report_add_case(Report *report, const char *name, const char *expected) {
    CaseReport *added = ARRAY_APPEND(report->cases, report->case_count);
    report->out_of_memory |= !added;
    if (added)
        *added =
            (CaseReport){report_keep(report, name), report_keep(report, expected), .message = ""};
    return added;
}

void report_add_unused(Report *report, const char *path) {
    const char **added = ARRAY_APPEND(report->unused, report->unused_count);
    report->out_of_memory |= !added;
    if (added) *added = report_keep(report, path);
}

Tally report_tally(const Report *report) {
    Tally tally = {0};
    for (uint32_t i = 0; i < report->case_count; i++) {
        tally.count[report->cases[i].outcome]++;
        tally.seconds += report->cases[i].seconds;
    }
    return tally;
}
