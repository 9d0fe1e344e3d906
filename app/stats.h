/* The JSON that --stats writes. */
#ifndef APP_STATS_H
#define APP_STATS_H

#include <stddef.h>

#include "tilewright/gpu.h"

typedef struct FrameStats {
    uint64_t hash;
    tw_counters counters;
    uint32_t partitions; /* 0 unless the frame is modeled */
    tw_traffic traffic;
} FrameStats;

/* All but the hash. `traffic` may be NULL. */
FrameStats stats_of_frame(const tw_counters *counters, const tw_traffic *traffic,
                          const tw_gpu *gpu);

/* `latency` is the frames that the frame pipeline added. The caller frees `*text`, even on failure.
 */
TW_MUST_CHECK bool stats_format(const FrameStats *frames, uint32_t count, uint32_t latency,
                                char **text, size_t *size, tw_error *error);

#endif
