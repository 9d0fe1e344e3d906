/* The primitives in plain C. They define what every other instruction set must give. */
#ifndef RASTER_WIDE_PORTABLE_H
#define RASTER_WIDE_PORTABLE_H

#define LANES 4
#include "raster/wide/types.h"

typedef vi vmask; /* combined with &, | and mask_not */

// NOLINTNEXTLINE(bugprone-macro-parentheses): `i` is a name being declared
#define EACH(i) for (int i = 0; (i) < LANES; (i)++)

WIDE vmask mask_not(vmask mask) {
    return ~mask;
}

/* Lane i is bit i. */
WIDE uint32_t mask_bits(vmask mask) {
    vi bits = mask & (vi){1, 2, 4, 8};
    return (uint32_t)(bits[0] | bits[1] | bits[2] | bits[3]);
}

/* Bits past the last lane are ignored. */
WIDE vmask mask_from_bits(uint32_t bits) {
    return (bits & (vu){1, 2, 4, 8}) != 0;
}

/* Comparisons with a NaN are false. */
WIDE vmask vf_less(vf a, vf b) {
    return a < b;
}

WIDE vmask vf_less_equal(vf a, vf b) {
    return a <= b;
}

WIDE vmask vi_less(vi a, vi b) {
    return a < b;
}

WIDE vmask vu_sign_clear(vu value) {
    return (vi)value >= 0;
}

WIDE vmask vu_equal(vu a, vu b) {
    return a == b;
}

WIDE vu vu_select(vmask mask, vu if_set, vu if_clear) {
    return (if_set & (vu)mask) | (if_clear & ~(vu)mask);
}

/* Both give `b` when either is a NaN or they are equal. */
WIDE vf vf_min(vf a, vf b) {
    return (vf)vu_select(a < b, (vu)a, (vu)b);
}

WIDE vf vf_max(vf a, vf b) {
    return (vf)vu_select(a > b, (vu)a, (vu)b);
}

WIDE vi vi_min(vi a, vi b) {
    return (vi)vu_select(a < b, (vu)a, (vu)b);
}

WIDE vi vi_max(vi a, vi b) {
    return (vi)vu_select(a > b, (vu)a, (vu)b);
}

/* a * b + c, rounded once. */
WIDE vf vf_fma(vf a, vf b, vf c) {
    EACH (i) a[i] = __builtin_fmaf(a[i], b[i], c[i]);
    return a;
}

WIDE vf vf_sqrt(vf value) {
    EACH (i) value[i] = __builtin_sqrtf(value[i]);
    return value;
}

WIDE vf vf_floor(vf value) {
    EACH (i) value[i] = __builtin_floorf(value[i]);
    return value;
}

/* To the nearest integer, ties to even. */
WIDE vi vi_round(vf value) {
    EACH (i) value[i] = __builtin_rintf(value[i]);
    return __builtin_convertvector(value, vi);
}

/* table[index], for indices below 16. */
WIDE vi vi_lookup(const int32_t table[16], vi index) {
    EACH (i) index[i] = table[index[i]];
    return index;
}

/* An index is the row times WINDOW_COLUMNS, plus the column. One outside the window gives any
   word. It may read the whole window. */
WIDE vu vu_load_window(const uint32_t *corner, ptrdiff_t stride, vi index) {
    vu words;
    index &= WINDOW_ROWS * WINDOW_COLUMNS - 1;
    EACH (i) words[i] = corner[index[i] / WINDOW_COLUMNS * stride + index[i] % WINDOW_COLUMNS];
    return words;
}

/* Packs the chosen lanes together. It may write a whole vector. */
WIDE void vu_store_packed(void *destination, vu value, uint32_t bits) {
    uint32_t packed[LANES] = {0}, count = 0;
    EACH (i) {
        packed[count] = value[i];
        count += bits >> i & 1;
    }
    memcpy(destination, packed, sizeof packed);
}

/* A four is a group of four neighboring lanes. Every lane of the qth four is words[q]. */
WIDE vu vu_spread(const uint32_t *words) {
    return words[0] + (vu){0};
}

/* Every lane of a four is that four's lane `k`, a constant. */
#define VF_LANE_OF_FOUR(value, k) ((vf){(value)[k], (value)[k], (value)[k], (value)[k]})

/* The qth four is loaded from sources[q] + offset. */
WIDE vf vf_load_fours(const float *const *sources, size_t offset) {
    vf value;
    memcpy(&value, sources[0] + offset, sizeof value);
    return value;
}

/* The qth four goes to first + q * stride. */
WIDE void vf_store_fours(float *first, size_t stride, vf value) {
    (void)stride;
    memcpy(first, &value, sizeof value);
}

/* Within each four, lane k trades places with lane k ^ `distance`, a constant 1 or 2. */
#define VF_SWAP_IN_FOUR(value, distance) \
    ((vf){(value)[distance], (value)[1 ^ (distance)], (value)[2 ^ (distance)], \
          (value)[3 ^ (distance)]})

/* The first four gets the greatest of all fours, lane by lane. No lane is a NaN. */
WIDE vf vf_max_of_fours(vf value) {
    return value;
}

/* Within each four: a0 b0 a1 b1, and a2 b2 a3 b3. */
WIDE vf vf_interleave_low(vf a, vf b) {
    return (vf){a[0], b[0], a[1], b[1]};
}

WIDE vf vf_interleave_high(vf a, vf b) {
    return (vf){a[2], b[2], a[3], b[3]};
}

/* Copies those of four words whose bit is set among the low four. It may rewrite the others. */
WIDE void copy_four_masked(uint32_t *destination, const uint32_t *source, uint32_t bits) {
    EACH (i) destination[i] = bits >> i & 1 ? source[i] : destination[i];
}

/* Reads the two words at words + offsets[i] for each lane. `low` gets the low half of the first in
   its low half and that of the second in its high half; `high` gets their high halves likewise. */
WIDE void vu_load_pairs(const uint32_t *words, const int32_t *offsets, vu *low, vu *high) {
    vu first = {0}, second = {0};
    EACH (i) {
        first[i] = words[offsets[i]];
        second[i] = words[offsets[i] + 1];
    }
    *low = (first & 0xFFFF) | second << 16;
    *high = first >> 16 | (second & 0xFFFF0000);
}

/* a * b / 32768, rounded half up. `a` is never negative. */
WIDE vh vh_multiply_q15(vh a, vh b) {
    for (int i = 0; i < 2 * LANES; i++) a[i] = (int16_t)((a[i] * b[i] + 0x4000) >> 15);
    return a;
}

/* max(a - b, 0), with both taken as unsigned. */
WIDE vh vh_excess(vh a, vh b) {
    typedef uint16_t Unsigned __attribute__((vector_size(LANES * 4)));
    return (vh)((Unsigned)a - (Unsigned)b) & ((Unsigned)a > (Unsigned)b);
}

/* The sum of the two products in each lane, where no half is -32768. */
WIDE vi vh_dot(vh a, vh b) {
    return ((vi)((vu)a << 16) >> 16) * ((vi)((vu)b << 16) >> 16) + ((vi)a >> 16) * ((vi)b >> 16);
}

#include "raster/wide/half.h"

/* A store to aligned memory that need not pass through the cache. Other threads may read it only
   after stream_fence. */
WIDE void vu_stream(uint32_t *destination, vu value) {
    memcpy(destination, &value, sizeof value);
}

WIDE void stream_fence(void) {
}

#undef EACH

#endif
