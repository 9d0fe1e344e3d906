/* Times a drawer's frames, and records those of its first run. */
#ifndef APP_RUN_BENCHMARK_H
#define APP_RUN_BENCHMARK_H

#include <jansson.h>

#include "app/run/player.h"
#include "app/run/recording.h"

enum { BENCHMARK_DEFAULT_FRAMES = 20, BENCHMARK_WARM_UP_FRAMES = 2 };

typedef struct Benchmark {
    Recording recording;
    bool recorded;
    const Player *player;
    const Drawer *drawer;
    double *milliseconds, *serial_fractions; /* for each frame */
} Benchmark;

typedef struct FrameTimes {
    double median, least, most; /* milliseconds */
} FrameTimes;

/* As recording_open, for the request's frames. It must be closed even if this fails. */
TW_MUST_CHECK bool benchmark_open(Benchmark *benchmark, const FileRequest *files,
                                  RunRequest *request, tw_error *error);
void benchmark_close(Benchmark *benchmark);

/* Draws every frame, after some that are not timed. */
TW_MUST_CHECK bool benchmark_run(Benchmark *benchmark, Player *player, const Drawer *drawer,
                                 int32_t warm_up_frames, FrameTimes *times, tw_error *error);

/* Prints the result with the members of `drawer_facts`, which it releases. NULL facts mean that
   memory ran out. */
TW_MUST_CHECK bool benchmark_print(const Benchmark *benchmark, const FrameTimes *times,
                                   json_t *drawer_facts, tw_error *error);

#endif
