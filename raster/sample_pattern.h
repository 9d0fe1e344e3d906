/* Where a pixel's samples lie: Vulkan's standard positions. */
#ifndef RASTER_SAMPLE_PATTERN_H
#define RASTER_SAMPLE_PATTERN_H

#include <stdint.h>

enum { MAX_SAMPLES = 16 };

typedef struct SamplePattern {
    uint32_t count;
    int8_t offsets[MAX_SAMPLES][2]; /* from the pixel's center, in sixteenths */
    float pixel_offsets[MAX_SAMPLES][2];
    float reach; /* the largest of them */
} SamplePattern;

/* A place within a pixel as one byte: x + 8 | (y + 8) << 4, in sixteenths from the center. */
enum { CENTER_CODE = 0x88 };

static inline uint32_t sample_code(const SamplePattern *pattern, uint32_t sample) {
    return (uint32_t)(CENTER_CODE + pattern->offsets[sample][0] + pattern->offsets[sample][1] * 16);
}

/* NULL unless the count is 1, 4, 8 or 16. */
const SamplePattern *sample_pattern(uint32_t count);

/* For one of those counts, with every sample at its pixel's center. */
const SamplePattern *sample_pattern_at_center(uint32_t count);

#endif
