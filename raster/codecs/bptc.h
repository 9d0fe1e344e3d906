/* BC6H and BC7 (BPTC), from the Khronos Data Format Specification. bc6h.c and bc7.c read their own
   endpoints, and bptc.c has the partitions and indices that they share. */
#ifndef RASTER_CODECS_BPTC_H
#define RASTER_CODECS_BPTC_H

#include "raster/codecs/bits.h"
#include "raster/codecs/texels.h"

/* A weight is the second endpoint's share, in 64ths. */
enum { BPTC_WEIGHT_BITS = 6, BPTC_FULL_WEIGHT = 1 << BPTC_WEIGHT_BITS };

/* A division of the texels into subsets, each with its own two endpoints. */
typedef struct BptcPartition {
    uint32_t subsets; /* two bits for each texel */
    uint32_t anchors; /* one bit for each texel, set for one texel of each subset */
} BptcPartition;

/* Writes 4x4 RGBA16F texels of two words each. A reserved mode gives opaque black. */
void bc6h_decode(const uint8_t *block, bool is_signed, uint32_t *words);

/* Writes 4x4 RGBA8 texels. The reserved mode gives transparent black. */
void bc7_decode(const uint8_t *block, uint32_t *texels);

/* There are 1 to 3 subsets, and `number` is below 64. */
BptcPartition bptc_partition(uint32_t subset_count, uint32_t number);

/* Removes the texels' indices, of 2 to 4 bits each, and writes their weights. */
void bptc_take_weights(Bits *bits, uint32_t index_bits, BptcPartition partition,
                       uint8_t weights[TEXELS]);

static inline uint32_t bptc_subset(BptcPartition partition, int texel) {
    return partition.subsets >> 2 * texel & 3;
}

#endif
