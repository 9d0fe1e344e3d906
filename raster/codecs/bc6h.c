/* A BC6H block interpolates the bits of half floats as if they were integers. Each mode scatters
   its endpoints over the block in its own way. */
#include <stdlib.h>

#include "raster/codecs/bptc.h"

enum { MODES = 14, MAX_RUNS = 23, PARTITION_BITS = 5, HALF_SIGN = 0x8000, HALF_ONE = 0x3C00 };

/* The channels of the four endpoints, by the specification's names. */
enum { R0, G0, B0, R1, G1, B1, R2, G2, B2, R3, G3, B3, VALUES };

/* Consecutive bits of the block, which go to one value. The first of them is its bit `first`, and
   the rest follow up or down to `last`. */
typedef struct Run {
    uint8_t value, last, first;
} Run;

typedef struct Mode {
    uint8_t subset_count, endpoint_bits;
    uint8_t delta_bits[3]; /* 0 unless the later endpoints are stored as offsets from the first */
    uint8_t run_count;
    Run runs[MAX_RUNS];
} Mode;

/* clang-format off */
static const Mode modes[MODES] = {
    {2, 10, {5, 5, 5}, 19, /* mode 0 */
     {{G2, 4, 4}, {B2, 4, 4}, {B3, 4, 4}, {R0, 9, 0}, {G0, 9, 0}, {B0, 9, 0}, {R1, 4, 0},
      {G3, 4, 4}, {G2, 3, 0}, {G1, 4, 0}, {B3, 0, 0}, {G3, 3, 0}, {B1, 4, 0}, {B3, 1, 1},
      {B2, 3, 0}, {R2, 4, 0}, {B3, 2, 2}, {R3, 4, 0}, {B3, 3, 3}}},
    {2, 7, {6, 6, 6}, 23, /* mode 1 */
     {{G2, 5, 5}, {G3, 4, 4}, {G3, 5, 5}, {R0, 6, 0}, {B3, 0, 0}, {B3, 1, 1}, {B2, 4, 4},
      {G0, 6, 0}, {B2, 5, 5}, {B3, 2, 2}, {G2, 4, 4}, {B0, 6, 0}, {B3, 3, 3}, {B3, 5, 5},
      {B3, 4, 4}, {R1, 5, 0}, {G2, 3, 0}, {G1, 5, 0}, {G3, 3, 0}, {B1, 5, 0}, {B2, 3, 0},
      {R2, 5, 0}, {R3, 5, 0}}},
    {2, 11, {5, 4, 4}, 18, /* mode 2 */
     {{R0, 9, 0}, {G0, 9, 0}, {B0, 9, 0}, {R1, 4, 0}, {R0, 10, 10}, {G2, 3, 0}, {G1, 3, 0},
      {G0, 10, 10}, {B3, 0, 0}, {G3, 3, 0}, {B1, 3, 0}, {B0, 10, 10}, {B3, 1, 1}, {B2, 3, 0},
      {R2, 4, 0}, {B3, 2, 2}, {R3, 4, 0}, {B3, 3, 3}}},
    {2, 11, {4, 5, 4}, 20, /* mode 6 */
     {{R0, 9, 0}, {G0, 9, 0}, {B0, 9, 0}, {R1, 3, 0}, {R0, 10, 10}, {G3, 4, 4}, {G2, 3, 0},
      {G1, 4, 0}, {G0, 10, 10}, {G3, 3, 0}, {B1, 3, 0}, {B0, 10, 10}, {B3, 1, 1}, {B2, 3, 0},
      {R2, 3, 0}, {B3, 0, 0}, {B3, 2, 2}, {R3, 3, 0}, {G2, 4, 4}, {B3, 3, 3}}},
    {2, 11, {4, 4, 5}, 20, /* mode 10 */
     {{R0, 9, 0}, {G0, 9, 0}, {B0, 9, 0}, {R1, 3, 0}, {R0, 10, 10}, {B2, 4, 4}, {G2, 3, 0},
      {G1, 3, 0}, {G0, 10, 10}, {B3, 0, 0}, {G3, 3, 0}, {B1, 4, 0}, {B0, 10, 10}, {B2, 3, 0},
      {R2, 3, 0}, {B3, 1, 1}, {B3, 2, 2}, {R3, 3, 0}, {B3, 4, 4}, {B3, 3, 3}}},
    {2, 9, {5, 5, 5}, 19, /* mode 14 */
     {{R0, 8, 0}, {B2, 4, 4}, {G0, 8, 0}, {G2, 4, 4}, {B0, 8, 0}, {B3, 4, 4}, {R1, 4, 0},
      {G3, 4, 4}, {G2, 3, 0}, {G1, 4, 0}, {B3, 0, 0}, {G3, 3, 0}, {B1, 4, 0}, {B3, 1, 1},
      {B2, 3, 0}, {R2, 4, 0}, {B3, 2, 2}, {R3, 4, 0}, {B3, 3, 3}}},
    {2, 8, {6, 5, 5}, 19, /* mode 18 */
     {{R0, 7, 0}, {G3, 4, 4}, {B2, 4, 4}, {G0, 7, 0}, {B3, 2, 2}, {G2, 4, 4}, {B0, 7, 0},
      {B3, 3, 3}, {B3, 4, 4}, {R1, 5, 0}, {G2, 3, 0}, {G1, 4, 0}, {B3, 0, 0}, {G3, 3, 0},
      {B1, 4, 0}, {B3, 1, 1}, {B2, 3, 0}, {R2, 5, 0}, {R3, 5, 0}}},
    {2, 8, {5, 6, 5}, 21, /* mode 22 */
     {{R0, 7, 0}, {B3, 0, 0}, {B2, 4, 4}, {G0, 7, 0}, {G2, 5, 5}, {G2, 4, 4}, {B0, 7, 0},
      {G3, 5, 5}, {B3, 4, 4}, {R1, 4, 0}, {G3, 4, 4}, {G2, 3, 0}, {G1, 5, 0}, {G3, 3, 0},
      {B1, 4, 0}, {B3, 1, 1}, {B2, 3, 0}, {R2, 4, 0}, {B3, 2, 2}, {R3, 4, 0}, {B3, 3, 3}}},
    {2, 8, {5, 5, 6}, 21, /* mode 26 */
     {{R0, 7, 0}, {B3, 1, 1}, {B2, 4, 4}, {G0, 7, 0}, {B2, 5, 5}, {G2, 4, 4}, {B0, 7, 0},
      {B3, 5, 5}, {B3, 4, 4}, {R1, 4, 0}, {G3, 4, 4}, {G2, 3, 0}, {G1, 4, 0}, {B3, 0, 0},
      {G3, 3, 0}, {B1, 5, 0}, {B2, 3, 0}, {R2, 4, 0}, {B3, 2, 2}, {R3, 4, 0}, {B3, 3, 3}}},
    {2, 6, {0}, 23, /* mode 30 */
     {{R0, 5, 0}, {G3, 4, 4}, {B3, 0, 0}, {B3, 1, 1}, {B2, 4, 4}, {G0, 5, 0}, {G2, 5, 5},
      {B2, 5, 5}, {B3, 2, 2}, {G2, 4, 4}, {B0, 5, 0}, {G3, 5, 5}, {B3, 3, 3}, {B3, 5, 5},
      {B3, 4, 4}, {R1, 5, 0}, {G2, 3, 0}, {G1, 5, 0}, {G3, 3, 0}, {B1, 5, 0}, {B2, 3, 0},
      {R2, 5, 0}, {R3, 5, 0}}},
    {1, 10, {0}, 6, /* mode 3 */
     {{R0, 9, 0}, {G0, 9, 0}, {B0, 9, 0}, {R1, 9, 0}, {G1, 9, 0}, {B1, 9, 0}}},
    {1, 11, {9, 9, 9}, 9, /* mode 7 */
     {{R0, 9, 0}, {G0, 9, 0}, {B0, 9, 0}, {R1, 8, 0}, {R0, 10, 10}, {G1, 8, 0}, {G0, 10, 10},
      {B1, 8, 0}, {B0, 10, 10}}},
    {1, 12, {8, 8, 8}, 9, /* mode 11 */
     {{R0, 9, 0}, {G0, 9, 0}, {B0, 9, 0}, {R1, 7, 0}, {R0, 10, 11}, {G1, 7, 0}, {G0, 10, 11},
      {B1, 7, 0}, {B0, 10, 11}}},
    {1, 16, {4, 4, 4}, 9, /* mode 15 */
     {{R0, 9, 0}, {G0, 9, 0}, {B0, 9, 0}, {R1, 3, 0}, {R0, 10, 15}, {G1, 3, 0}, {G0, 10, 15},
      {B1, 3, 0}, {B0, 10, 15}}},
};
/* clang-format on */

/* A mode's number has two bits if it is 0 or 1, and else five. Reserved numbers give NULL. */
static const Mode *take_mode(Bits *bits) {
    uint32_t low = take_bits(bits, 2);
    if (low < 2) return &modes[low];
    uint32_t place = 2 + (low - 2) * 8 + take_bits(bits, 3);
    return place < MODES ? &modes[place] : NULL;
}

static void take_values(Bits *bits, const Mode *mode, int *values) {
    for (const Run *run = mode->runs; run < mode->runs + mode->run_count; run++) {
        if (run->first <= run->last) {
            values[run->value] |= (int)take_bits(bits, run->last - run->first + 1U) << run->first;
            continue;
        }
        for (int bit = run->first; bit >= run->last; bit--) {
            values[run->value] |= (int)take_bits(bits, 1) << bit;
        }
    }
}

/* Stretches a magnitude to `full_bits`. Each step goes to its middle, but the ends stay ends. */
static int stretch(int magnitude, int bits, int full_bits) {
    if (bits == full_bits || magnitude == 0) return magnitude;
    if (magnitude >= (1 << bits) - 1) return (1 << full_bits) - 1;
    return (2 * magnitude + 1) << (full_bits - bits - 1);
}

/* Makes a 16-bit endpoint of the lowest bits of a value. */
static int unquantize(int value, int bits, bool is_signed) {
    if (!is_signed) return stretch(value & ((1 << bits) - 1), bits, 16);
    value = sign_extend(value, bits);
    int magnitude = stretch(abs(value), bits - 1, 15);
    return value < 0 ? -magnitude : magnitude;
}

static void take_endpoints(Bits *bits, const Mode *mode, bool is_signed, int *endpoints) {
    int values[VALUES] = {0};
    take_values(bits, mode, values);
    for (int channel = 0; channel < 3; channel++) {
        int delta_bits = mode->delta_bits[channel];
        for (int i = channel; i < 6 * mode->subset_count; i += 3) {
            int value = values[i];
            if (delta_bits && i >= R1) value = values[channel] + sign_extend(value, delta_bits);
            endpoints[i] = unquantize(value, mode->endpoint_bits, is_signed);
        }
    }
}

/* The bits of a half float. The factor of 31 keeps the greatest endpoint finite. */
static inline uint32_t interpolate(int from, int to, int weight, bool is_signed) {
    int value = (from * (BPTC_FULL_WEIGHT - weight) + to * weight + BPTC_FULL_WEIGHT / 2) >>
                BPTC_WEIGHT_BITS;
    return (uint32_t)(is_signed ? abs(value) * 31 >> 5 | (value < 0 ? HALF_SIGN : 0)
                                : value * 31 >> 6);
}

static inline void store_texel(uint32_t red, uint32_t green, uint32_t blue, uint32_t *words) {
    words[0] = red | green << 16;
    words[1] = blue | (uint32_t)HALF_ONE << 16;
}

void bc6h_decode(const uint8_t *block, bool is_signed, uint32_t *words) {
    Bits bits = load_bits(block);
    const Mode *mode = take_mode(&bits);
    if (!mode) {
        for (int i = 0; i < TEXELS; i++) store_texel(0, 0, 0, words + 2 * i);
        return;
    }
    int endpoints[VALUES] = {0};
    take_endpoints(&bits, mode, is_signed, endpoints);
    bool is_split = mode->subset_count == 2;
    BptcPartition partition =
        bptc_partition(mode->subset_count, take_bits(&bits, is_split ? PARTITION_BITS : 0));
    uint8_t weights[TEXELS];
    bptc_take_weights(&bits, is_split ? 3 : 4, partition, weights);
    for (int i = 0; i < TEXELS; i++) {
        const int *ends = endpoints + R2 * bptc_subset(partition, i);
        store_texel(interpolate(ends[R0], ends[R1], weights[i], is_signed),
                    interpolate(ends[G0], ends[G1], weights[i], is_signed),
                    interpolate(ends[B0], ends[B1], weights[i], is_signed), words + 2 * i);
    }
}
