/* All that the device needs to know of the memory model. */
#ifndef HARDWARE_MEMORY_LISTENER_H
#define HARDWARE_MEMORY_LISTENER_H

#include "raster/events.h"
#include "tilewright/gpu.h"
#include "tilewright/transfer.h"

/* What hears a pass's events for this model; NULL if there is no model. */
Listener *memory_listener(tw_memory *memory);

/* Until the next pass, the operations that the listener hears of are added to these counters. */
void memory_begin_dispatch(tw_memory *memory, tw_counters *counters);

/* A transfer is assumed to move each texel once, uncoded, and a fast clear to move none. A clear's
   `from` has no texture, and `counters` may be NULL. */
void memory_count_transfer(tw_memory *memory, const tw_region *from, const tw_region *to,
                           tw_counters *counters);

#endif
