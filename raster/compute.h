/* Work outside a pass, which borrows an idle Pass for its threads, kernels and scratch memory. */
#ifndef RASTER_COMPUTE_H
#define RASTER_COMPUTE_H

#include "raster/pass.h"
#include "tilewright/compute.h"

/* The description is valid, with its defaults filled in. It may set host->out_of_memory. */
void compute_run(Pass *host, const tw_dispatch_desc *desc, Listener *listener);

#endif
