/* For the calls that use a context's threads outside a pass. */
#ifndef DEVICE_CONTEXT_H
#define DEVICE_CONTEXT_H

#include <fenv.h>

#include "raster/pass.h"

typedef struct HostWork {
    tw_context *context;
    Pass *host; /* an idle one, for its threads, kernels and scratch memory */
    fenv_t callers;
} HostWork;

/* Claims the context, completes any pass that waits, and sets the floating-point modes. */
TW_MUST_CHECK bool host_work_begin(HostWork *work, tw_context *context, tw_error *error);

/* Fails if memory ran out meanwhile. */
TW_MUST_CHECK bool host_work_end(HostWork *work, tw_error *error);

#endif
