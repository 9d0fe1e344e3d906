/* The least time that counted work could take at a preset's peak rates, and so its likely
   bottleneck. Shader arithmetic, latency and imbalance are left out, so a real GPU takes longer:
   wherever the time is shown, label it a lower bound. */
#ifndef HARDWARE_LOWER_BOUND_H
#define HARDWARE_LOWER_BOUND_H

#include "tilewright/gpu.h"

typedef enum Bottleneck {
    BOTTLENECK_GEOMETRY,
    BOTTLENECK_RASTER,
    BOTTLENECK_TEXTURE,
    BOTTLENECK_ROP,
    BOTTLENECK_DRAM,
    BOTTLENECK_COUNT
} Bottleneck;

typedef struct LowerBound {
    double stage_seconds[BOTTLENECK_COUNT];
    double seconds;        /* the longest of those, since the stages overlap */
    Bottleneck bottleneck; /* its stage; the earliest in a tie */
} LowerBound;

/* For the counters and the traffic of one pass. Those of a whole frame give a bound too, but a
   looser one than the sum of its passes'. Without `traffic`, texture and DRAM take no time. */
LowerBound lower_bound_of(const tw_gpu *gpu, const tw_counters *counters,
                          const tw_traffic *traffic);

const char *bottleneck_name(Bottleneck stage); /* geometry, raster, texture, ROP or DRAM */

#endif
