/* For the calls that use a context's threads outside a pass. */
#ifndef DEVICE_CONTEXT_H
#define DEVICE_CONTEXT_H

#include <fenv.h>

#include "device/tap.h"
#include "raster/pass.h"

typedef struct HostWork {
    tw_context *context;
    Pass *host; /* an idle one, for its threads, kernels and scratch memory */
    fenv_t callers;
    const GpuCommand *tapped; /* the command, if a tap is to hear of its end */
} HostWork;

/* Claims the context, completes any pass that waits, and sets the floating-point modes. If the
   work is a command, the context's tap is told of it. */
TW_MUST_CHECK bool host_work_begin(HostWork *work, tw_context *context, const GpuCommand *command,
                                   tw_error *error);

/* Fails if memory ran out meanwhile. */
TW_MUST_CHECK bool host_work_end(HostWork *work, tw_error *error);

/* Validates and runs a copy, a blit, a resolve or a clear. */
TW_MUST_CHECK bool transfer_run(tw_context *context, GpuCommand command, tw_error *error);

#endif
