/* Finds the goldens that are left over from cases which are gone. */
#ifndef APP_GOLDEN_UNUSED_H
#define APP_GOLDEN_UNUSED_H

#include "app/golden/results.h"

/* Adds each PNG that no case reads to the report, as the suite's policy says. It looks under the
   folders of goldens, and beside any other golden. It changes no file. */
TW_MUST_CHECK bool unused_report(Report *report, const Results *results,
                                 const GoldenOptions *options, tw_error *error);

#endif
