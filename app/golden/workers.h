/* Checks a suite's cases in worker processes, so that a crash or a hang costs only its own case. */
#ifndef APP_GOLDEN_WORKERS_H
#define APP_GOLDEN_WORKERS_H

#include "app/golden/results.h"

/* Fills in every result. `threads` is shared among the workers; 0 is every core. The calling
   process must have no other thread. */
TW_MUST_CHECK bool workers_run(const Results *results, uint32_t threads, tw_error *error);

#endif
