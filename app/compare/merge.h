/* Joins the results of a suite's shards. */
#ifndef APP_COMPARE_MERGE_H
#define APP_COMPARE_MERGE_H

#include "app/compare/report.h"

/* The cases come out in the suite's order. Shards that are missing become a case with an error, so
   that a job which never ran cannot pass. */
TW_MUST_CHECK bool merge_folders(Report *report, const char *const *folders, uint32_t count,
                                 tw_error *error);

#endif
