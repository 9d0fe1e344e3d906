/* Wide operations. Each instruction set's header gives the same few primitives with the same
   results; portable.h is their definition. What follows from them is written once, here. */
#ifndef RASTER_WIDE_WIDE_H
#define RASTER_WIDE_WIDE_H

#if defined(TW_TARGET_AVX512)
#include "raster/wide/avx512.h"
#elif defined(TW_TARGET_AVX2)
#include "raster/wide/avx2.h"
#elif defined(TW_TARGET_NEON)
#include "raster/wide/neon.h"
#elif defined(TW_TARGET_WASM)
#include "raster/wide/wasm.h"
#else
#include "raster/wide/portable.h"
#endif

enum { ALL_LANES = (1 << LANES) - 1 };

WIDE vf vf_splat(float value) {
    return value - (vf){0};
}

WIDE vi vi_splat(int32_t value) {
    return value + (vi){0};
}

WIDE vu vu_splat(uint32_t value) {
    return value + (vu){0};
}

WIDE vh vh_splat(int16_t value) {
    return value + (vh){0};
}

WIDE vu vu_load(const void *source) {
    vu value;
    memcpy(&value, source, sizeof value);
    return value;
}

WIDE vi vi_load(const void *source) {
    return (vi)vu_load(source);
}

WIDE vf vf_load(const void *source) {
    return (vf)vu_load(source);
}

WIDE void vu_store(void *destination, vu value) {
    memcpy(destination, &value, sizeof value);
}

WIDE void vi_store(void *destination, vi value) {
    vu_store(destination, (vu)value);
}

WIDE void vf_store(void *destination, vf value) {
    vu_store(destination, (vu)value);
}

/* Between lanes and packed integers of 8 or 16 bits, which are each lane's lowest. */
typedef uint8_t PackedBytes __attribute__((vector_size(LANES)));
typedef uint16_t PackedHalves __attribute__((vector_size(2 * LANES)));

WIDE vu vu_load_bytes(const void *source) {
    PackedBytes packed;
    memcpy(&packed, source, sizeof packed);
    return __builtin_convertvector(__builtin_convertvector(packed, PackedHalves), vu);
}

WIDE vu vu_load_halves(const void *source) {
    PackedHalves packed;
    memcpy(&packed, source, sizeof packed);
    return __builtin_convertvector(packed, vu);
}

WIDE void vu_store_bytes(void *destination, vu value) {
    const PackedBytes packed =
        __builtin_convertvector(__builtin_convertvector(value, PackedHalves), PackedBytes);
    memcpy(destination, &packed, sizeof packed);
}

WIDE void vu_store_halves(void *destination, vu value) {
    const PackedHalves packed = __builtin_convertvector(value, PackedHalves);
    memcpy(destination, &packed, sizeof packed);
}

/* 0, 1, 2, ... */
WIDE vi vi_lane_numbers(void) {
    static const int32_t numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return vi_load(numbers);
}

WIDE vf vf_from_int(vi value) {
    return __builtin_convertvector(value, vf);
}

/* Toward zero. Like vi_round, it is only defined for values that fit. */
WIDE vi vi_truncate(vf value) {
    return __builtin_convertvector(value, vi);
}

WIDE vi vi_select(vmask mask, vi if_set, vi if_clear) {
    return (vi)vu_select(mask, (vu)if_set, (vu)if_clear);
}

WIDE vf vf_select(vmask mask, vf if_set, vf if_clear) {
    return (vf)vu_select(mask, (vu)if_set, (vu)if_clear);
}

WIDE vf vf_abs(vf value) {
    return (vf)((vu)value & 0x7FFFFFFFU);
}

/* A NaN gives `low`. */
WIDE vf vf_clamp(vf value, float low, float high) {
    return vf_min(vf_max(value, vf_splat(low)), vf_splat(high));
}

/* Every lane gets the greatest of its four. */
WIDE vf vf_max_within_fours(vf value) {
    value = vf_max(value, VF_SWAP_IN_FOUR(value, 1));
    return vf_max(value, VF_SWAP_IN_FOUR(value, 2));
}

WIDE uint32_t vu_sum(vu value) {
    value += (vu)VF_SWAP_IN_FOUR((vf)value, 1);
    value += (vu)VF_SWAP_IN_FOUR((vf)value, 2);
    uint32_t sum = 0;
    for (int q = 0; q < FOURS; q++) sum += value[q * 4];
    return sum;
}

/* a*b - c*d by Kahan's method: within two ulps, so its sign, or its being zero, is exact. */
WIDE vf vf_difference_of_products(vf a, vf b, vf c, vf d) {
    vf rounded = c * d;
    return vf_fma(a, b, -rounded) - vf_fma(c, d, -rounded);
}

/* The bits of the lanes at `first` and after that lie below `count`. */
WIDE uint32_t lanes_below(uint32_t first, uint32_t count) {
    return count - first >= LANES ? ALL_LANES : (1U << (count - first)) - 1;
}

/* Transposes each 4x4 matrix whose rows are the same group of lanes in the four vectors. */
WIDE void vf_transpose_fours(vf rows[4]) {
    vf low02 = vf_interleave_low(rows[0], rows[2]), high02 = vf_interleave_high(rows[0], rows[2]);
    vf low13 = vf_interleave_low(rows[1], rows[3]), high13 = vf_interleave_high(rows[1], rows[3]);
    rows[0] = vf_interleave_low(low02, low13);
    rows[1] = vf_interleave_high(low02, low13);
    rows[2] = vf_interleave_low(high02, high13);
    rows[3] = vf_interleave_high(high02, high13);
}

/* Lane i of fields[k] becomes word k of the four that start `stride * indices[i]` bytes in. */
WIDE void vf_gather_strided(const void *base, const uint32_t *indices, size_t stride,
                            vf fields[4]) {
    UNROLLED for (int k = 0; k < 4; k++) {
        const float *records[FOURS];
        for (int q = 0; q < FOURS; q++)
            records[q] = (const float *)((const uint8_t *)base + indices[q * 4 + k] * stride);
        fields[k] = vf_load_fours(records, 0);
    }
    vf_transpose_fours(fields);
}

WIDE void vf_gather_records(const float *base, const uint32_t *indices, vf fields[4]) {
    vf_gather_strided(base, indices, 4 * sizeof(float), fields);
}

/* The reverse, to records that lie `stride` floats apart. It spoils `fields`. */
WIDE void vf_scatter_records(float *first, size_t stride, vf fields[4]) {
    vf_transpose_fours(fields);
    for (size_t k = 0; k < 4; k++) vf_store_fours(first + k * stride, 4 * stride, fields[k]);
}

#endif
