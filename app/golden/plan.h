/* Checks a suite's cases against each other, and chooses those to run. */
#ifndef APP_GOLDEN_PLAN_H
#define APP_GOLDEN_PLAN_H

#include "app/golden/suite.h"

/* Sets each case's keys. Refuses two cases of one name. */
TW_MUST_CHECK bool plan_check(GoldenSuite *suite, tw_error *error);

/* Drops the cases outside the filter and the shard. */
TW_MUST_CHECK bool plan_select(GoldenSuite *suite, const GoldenOptions *options, tw_error *error);

/* The cases sorted by one of their strings, given as its offsetof; ties keep the suite's order.
   The caller frees it. NULL when memory runs out. */
const GoldenCase **plan_sort(const GoldenSuite *suite, size_t field);

#endif
