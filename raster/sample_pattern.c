#include "raster/sample_pattern.h"

#include <stddef.h>

#define SIXTEENTHS(x, y) {x, y},
#define PIXELS(x, y) {(x) / 16.0F, (y) / 16.0F},
#define PATTERN(count, positions, reach) \
    { count, {positions(SIXTEENTHS)}, {positions(PIXELS)}, (reach) / 16.0F }

/* clang-format off */
#define POSITIONS_1(X) X(0, 0)
#define POSITIONS_4(X) X(-2, -6) X(6, -2) X(-6, 2) X(2, 6)
#define POSITIONS_8(X) X(1, -3) X(-1, 3) X(5, 1) X(-3, -5) X(-5, 5) X(-7, -1) X(3, 7) X(7, -7)
#define POSITIONS_16(X) X(1, 1) X(-1, -3) X(-3, 2) X(4, -1) X(-5, -2) X(2, 5) X(5, 3) X(3, -5) \
    X(-2, 6) X(0, -7) X(-4, -6) X(-6, 4) X(-8, 0) X(7, -4) X(6, 7) X(-7, -8)
/* clang-format on */

const SamplePattern *sample_pattern(uint32_t count) {
    static const SamplePattern patterns[] = {PATTERN(1, POSITIONS_1, 0), PATTERN(4, POSITIONS_4, 6),
                                             PATTERN(8, POSITIONS_8, 7),
                                             PATTERN(16, POSITIONS_16, 8)};
    for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++) {
        if (patterns[i].count == count) return &patterns[i];
    }
    return NULL;
}

const SamplePattern *sample_pattern_at_center(uint32_t count) {
    static const SamplePattern patterns[] = {
        {.count = 1}, {.count = 4}, {.count = 8}, {.count = 16}};
    return &patterns[sample_pattern(count) - sample_pattern(1)];
}
