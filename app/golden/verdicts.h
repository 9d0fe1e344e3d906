/* Puts a suite's results into words. */
#ifndef APP_GOLDEN_VERDICTS_H
#define APP_GOLDEN_VERDICTS_H

#include "app/golden/results.h"

/* Adds a case for each that ran. The report points into the results, which must be sealed. */
TW_MUST_CHECK bool verdicts_report(Report *report, const Results *results, tw_error *error);

#endif
