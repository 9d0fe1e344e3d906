/* The least time that counted work could take at a preset's peak rates. Latency and imbalance are
   left out, so a real GPU takes longer. Wherever the time is shown, label it a lower bound. */
#ifndef HARDWARE_LOWER_BOUND_H
#define HARDWARE_LOWER_BOUND_H

#include "tilewright/gpu.h"

typedef enum GpuStage {
    GPU_STAGE_GEOMETRY,
    GPU_STAGE_RASTER,
    GPU_STAGE_TEXTURE,
    GPU_STAGE_ROP,
    GPU_STAGE_DRAM,
    GPU_STAGE_SHADER,
    GPU_STAGE_COUNT
} GpuStage;

const char *gpu_stage_name(GpuStage stage);  /* for programs: "dram" */
const char *gpu_stage_title(GpuStage stage); /* for people: "DRAM" */

/* A part of a stage that has one rate, so that the times of its pieces of work add up. */
typedef enum GpuUnit {
    GPU_UNIT_CULL,
    GPU_UNIT_SETUP,
    GPU_UNIT_RASTER,
    GPU_UNIT_TEXTURE,
    GPU_UNIT_ROP,
    GPU_UNIT_DRAM,
    GPU_UNIT_VECTOR,
    GPU_UNIT_SPECIAL, /* idle where special functions take the vector pipe */
    GPU_UNIT_LOAD_STORE,
    GPU_UNIT_COUNT
} GpuUnit;

GpuStage gpu_unit_stage(GpuUnit unit);
double gpu_unit_seconds(const tw_gpu *gpu, GpuUnit unit, const tw_cost *work);

uint64_t cost_bytes(const tw_cost *cost);      /* of DRAM traffic */
uint64_t cost_operations(const tw_cost *cost); /* issued, of every kind */

/* All of a pass's work, in the form of a draw's. */
tw_cost cost_of_pass(const tw_counters *counters, const tw_traffic *traffic);

typedef struct LowerBound {
    double stage_seconds[GPU_STAGE_COUNT];
    double seconds; /* the longest of those, since the stages overlap */
    GpuUnit busiest;
} LowerBound;

/* For the work of one pass. That of a whole frame gives a bound too, but a looser one than the sum
   of its passes'. */
LowerBound lower_bound_of(const tw_gpu *gpu, const tw_cost *work);

#endif
