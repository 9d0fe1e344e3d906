/* Compares a case's picture with its golden. */
#ifndef APP_GOLDEN_CHECK_H
#define APP_GOLDEN_CHECK_H

#include "app/golden/checker.h"
#include "app/golden/results.h"

/* Fills in the case's result, whatever happens. Its program must have been run. */
void check_case(Checker *checker, const GoldenCase *test, const Results *results);

#endif
