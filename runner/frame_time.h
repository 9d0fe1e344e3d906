/* The modeled time of a frame, its passes and their draws. Each is a lower bound. Passes run one
   after another, and within each the GPU's stages work side by side. */
#ifndef RUNNER_FRAME_TIME_H
#define RUNNER_FRAME_TIME_H

#include "hardware/lower_bound.h"
#include "runner/runner.h"

/* The preset with the settings that the frame ran under, some of which are rates. */
tw_gpu gpu_as_run(const GpuOptions *gpu);

/* What keeps a bottleneck from being named: some of the work has no counted cost. */
typedef enum Uncounted {
    UNCOUNTED_NOTHING,
    UNCOUNTED_BUFFERS, /* the DRAM traffic of a dispatch's buffers */
    UNCOUNTED_RAYS,
    UNCOUNTED_SHADER, /* a C shader that does not report its operations */
} Uncounted;

typedef struct Bottleneck {
    GpuStage stage; /* the busiest of those that were counted */
    Uncounted uncounted;
} Bottleneck;

/* As gpu_stage_name, or NULL if none can be named. */
const char *bottleneck_name(Bottleneck bottleneck);

/* As gpu_stage_title, or else "unknown". */
const char *bottleneck_title(Bottleneck bottleneck);

/* A sentence on why none can be named, or NULL. */
const char *bottleneck_doubt(Bottleneck bottleneck);

typedef struct PassTime {
    LowerBound bound;
    Bottleneck bottleneck;
} PassTime;

PassTime pass_time_of(const tw_gpu *gpu, const PassResult *pass);

/* A draw's part of that time, which is the time that it keeps the pass's busiest unit busy. */
static inline double pass_time_share(const PassTime *pass, const tw_gpu *gpu, const tw_cost *draw) {
    return gpu_unit_seconds(gpu, pass->bound.busiest, draw);
}

typedef struct FrameTime {
    double seconds;
    double stage_seconds[GPU_STAGE_COUNT]; /* how long each is busy */
    Bottleneck bottleneck;                 /* of the passes that take most of the time */
} FrameTime;

/* All zero unless the frame was modeled. */
FrameTime frame_time_of(const tw_gpu *gpu, const FrameResult *frame);

#endif
