/* Compares pictures that any program has made. */
#ifndef APP_COMPARE_DIFF_H
#define APP_COMPARE_DIFF_H

#include "app/compare/report.h"
#include "app/files/outputs.h"

typedef struct DiffRequest {
    const char *expected, *actual;
    MatchOptions match;
    Outputs *outputs; /* is told of each input */
} DiffRequest;

/* Adds one case, which has a picture of the difference even if the two match. */
TW_MUST_CHECK bool diff_files(Report *report, const DiffRequest *request, tw_error *error);

/* Adds a case for each PNG under either folder. One that cannot be read is an error of its case.
   The mask may be a folder too, in which a picture has its own under the same path, or none. */
TW_MUST_CHECK bool diff_folders(Report *report, const DiffRequest *request, tw_error *error);

#endif
