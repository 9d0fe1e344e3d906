/* Makes goldens of the pictures that an earlier check has left, without drawing them again. */
#ifndef APP_GOLDEN_ACCEPT_H
#define APP_GOLDEN_ACCEPT_H

#include "app/compare/report.h"
#include "app/files/outputs.h"
#include "app/golden/suite.h"

/* Adds a case to the report for each chosen one that failed in the folder's results. The folder may
   come from another machine, so only the suite says which files are written. `inputs` has been
   given to inputs_spare_suite. */
TW_MUST_CHECK bool accept_results(Report *report, const GoldenSuite *suite, const char *folder,
                                  Outputs *inputs, tw_error *error);

#endif
