/* ASTC's LDR profile, from the Khronos Data Format Specification. astc_block.c reads a block's
   fields, astc_endpoints.c makes colors of them, and astc.c spreads those over the texels. */
#ifndef RASTER_CODECS_ASTC_H
#define RASTER_CODECS_ASTC_H

#include <stdbool.h>
#include <stdint.h>

enum {
    ASTC_BLOCK_BYTES = 16,
    ASTC_MAX_SIDE = 12,
    ASTC_MAX_PARTITIONS = 4,
    ASTC_MAX_WEIGHTS = 64,
    ASTC_MAX_COLOR_VALUES = 18,
    ASTC_NO_CHANNEL = 4,
};

typedef enum AstcKind { ASTC_ILLEGAL, ASTC_CONSTANT, ASTC_CONSTANT_HDR, ASTC_WEIGHTED } AstcKind;

/* A partition's two RGBA colors, for the weights 0 and 64. */
typedef struct AstcEndpoints {
    uint8_t low[4], high[4];
} AstcEndpoints;

/* What a block says. A constant block has only `constant`; a weighted one has all the rest. */
typedef struct AstcBlock {
    uint16_t constant[4];
    uint32_t grid_width, grid_height;
    uint32_t partition_count, partition_seed;
    uint32_t second_plane_channel; /* or ASTC_NO_CHANNEL */
    AstcEndpoints endpoints[ASTC_MAX_PARTITIONS];
    /* Rows of the grid, 0 to 64, for each plane. The slack lets readers work in whole groups. */
    uint8_t weights[2][ASTC_MAX_WEIGHTS + 16];
} AstcBlock;

void astc_decode(const uint8_t *bytes, uint32_t width, uint32_t height, bool srgb,
                 uint32_t *texels);
bool astc_is_hdr(const uint8_t *bytes, uint32_t width, uint32_t height);

/* The partition of each texel of a 4x4 block that has `count` of them. */
void astc_partition_4x4(uint32_t count, uint32_t seed, uint8_t partitions[16]);

AstcKind astc_read_block(const uint8_t *bytes, uint32_t width, uint32_t height, AstcBlock *block);

/* Color endpoint modes are numbered 0 to 15. */
static inline uint32_t astc_endpoint_value_count(uint32_t mode) {
    return (mode >> 2) * 2 + 2;
}

static inline bool astc_endpoint_mode_is_hdr(uint32_t mode) {
    return (1U << 2 | 1U << 3 | 1U << 7 | 1U << 11 | 1U << 14 | 1U << 15) >> mode & 1;
}

/* `values` are unquantized. An HDR mode gives the error color at both ends. */
AstcEndpoints astc_endpoints(uint32_t mode, const uint8_t *values);

#endif
