/* Loads and plays captures. Whatever fails, fails the test. */
#ifndef TESTS_CAPTURE_PLAYS_H
#define TESTS_CAPTURE_PLAYS_H

#include "capture/capture.h"
#include "tests/core/harness.h"

typedef struct Outcome {
    uint64_t hash; /* of the picture */
    tw_counters counters;
    tw_traffic traffic;
} Outcome;

/* Each backend alone, and then three presets with their memory models. */
enum { TESTED_GPU_COUNT = TW_BACKEND_COUNT + 3 };
GpuOptions tested_gpu(int index);

tw_context *new_context(void);
Capture *load_capture(const char *path, const tw_context *context);

/* With caches that start empty. */
Outcome play_capture(Capture *capture, tw_context *context, GpuOptions gpu);

#endif
