/* Renders one case, compares it with its golden, and gathers what a report needs. */
#ifndef APP_GOLDEN_CHECK_H
#define APP_GOLDEN_CHECK_H

#include "app/golden/results.h"
#include "app/golden/stand.h"

/* Whatever goes wrong ends up in the case's result. */
void check_case(Stand *stand, const GoldenCase *test, const Results *results);

#endif
