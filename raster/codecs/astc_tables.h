/* Constant tables that astc_tables.py computes from the specification's rules at build time. */
#ifndef RASTER_CODECS_ASTC_TABLES_H
#define RASTER_CODECS_ASTC_TABLES_H

#include "raster/codecs/astc.h"

enum { ASTC_RANGES = 21, ASTC_WEIGHT_RANGES = 12, ASTC_NO_RANGE = 255 };

/* A value of a range is a digit of `base` (1, 3 or 5) above `bits` plain bits. */
typedef struct AstcRange {
    uint8_t base, bits;
} AstcRange;

typedef struct AstcBlockMode {
    uint8_t grid_width, grid_height, planes;
    uint8_t weight_range;
    uint8_t weight_bits; /* 0 if the mode is reserved or illegal at every block size */
} AstcBlockMode;

extern const AstcRange astc_ranges[ASTC_RANGES];
extern const AstcBlockMode astc_block_modes[2048];

/* The digits that the packed bits of a group stand for. */
extern const uint8_t astc_trits[256][5];
extern const uint8_t astc_quints[128][3];

/* By range and value: a weight of 0 to 64, or a color of 0 to 255. */
extern const uint8_t astc_weight_values[ASTC_WEIGHT_RANGES][32];
extern const uint8_t astc_color_values[ASTC_RANGES][256];

/* By pairs of color values and bits left for them: the finest range that fits, or ASTC_NO_RANGE. */
extern const uint8_t astc_color_ranges[ASTC_MAX_COLOR_VALUES / 2 + 1][128];

#endif
