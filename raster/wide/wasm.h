/* The primitives of portable.h in WebAssembly's SIMD. Nothing here is a relaxed instruction:
   web/kernels/ decides for each module where one takes an operation's place. */
#ifndef RASTER_WIDE_WASM_H
#define RASTER_WIDE_WASM_H

#include <wasm_simd128.h>

#define LANES 4
#include "raster/wide/types.h"

typedef vi vmask;

WIDE vmask mask_not(vmask mask) {
    return ~mask;
}

WIDE uint32_t mask_bits(vmask mask) {
    return wasm_i32x4_bitmask(mask);
}

WIDE vmask mask_from_bits(uint32_t bits) {
    const vu own = {1, 2, 4, 8};
    return (bits & own) == own;
}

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
    return (vu)wasm_v128_bitselect((v128_t)if_set, (v128_t)if_clear, mask);
}

/* f32x4.min and f32x4.max treat NaNs and zeros differently. */
WIDE vf vf_min(vf a, vf b) {
    return (vf)wasm_f32x4_pmin((v128_t)b, (v128_t)a);
}

WIDE vf vf_max(vf a, vf b) {
    return (vf)wasm_f32x4_pmax((v128_t)b, (v128_t)a);
}

WIDE vi vi_min(vi a, vi b) {
    return wasm_i32x4_min(a, b);
}

WIDE vi vi_max(vi a, vi b) {
    return wasm_i32x4_max(a, b);
}

WIDE vf vf_fma(vf a, vf b, vf c) {
    return __builtin_elementwise_fma(a, b, c);
}

WIDE vf vf_sqrt(vf value) {
    return (vf)wasm_f32x4_sqrt((v128_t)value);
}

WIDE vf vf_floor(vf value) {
    return (vf)wasm_f32x4_floor((v128_t)value);
}

WIDE vi vi_round(vf value) {
    return __builtin_convertvector((vf)wasm_f32x4_nearest((v128_t)value), vi);
}

/* A swizzle reaches only 16 of the 64 bytes. A quad's lanes mostly want the same word. */
WIDE vi vi_lookup(const int32_t table[16], vi index) {
    if (wasm_i32x4_all_true(index == index[0])) return wasm_v128_load32_splat(table + index[0]);
    return (vi){table[index[0]], table[index[1]], table[index[2]], table[index[3]]};
}

WIDE vu vu_load_window(const uint32_t *corner, ptrdiff_t stride, vi index) {
    const vi at = (index & (WINDOW_COLUMNS - 1)) + (index << 28 >> 31 & (int32_t)stride);
    return (vu){corner[at[0]], corner[at[1]], corner[at[2]], corner[at[3]]};
}

WIDE void vu_store_packed(void *destination, vu value, uint32_t bits) {
    /* For each set of lanes, the numbers of their bytes. */
    enum { A = 0x03020100, B = 0x07060504, C = 0x0B0A0908, D = 0x0F0E0D0C };
    static const vi chosen[16] = {{0},    {A},       {B},       {A, B},      {C},    {A, C},
                                  {B, C}, {A, B, C}, {D},       {A, D},      {B, D}, {A, B, D},
                                  {C, D}, {A, C, D}, {B, C, D}, {A, B, C, D}};
    wasm_v128_store(destination, wasm_i8x16_swizzle((v128_t)value, chosen[bits & 15]));
}

WIDE vu vu_spread(const uint32_t *words) {
    return (vu)wasm_v128_load32_splat(words);
}

#define VF_LANE_OF_FOUR(value, k) __builtin_shufflevector(value, value, k, k, k, k)

WIDE vf vf_load_fours(const float *const *sources, size_t offset) {
    return (vf)wasm_v128_load(sources[0] + offset);
}

WIDE void vf_store_fours(float *first, size_t stride, vf value) {
    (void)stride;
    wasm_v128_store(first, (v128_t)value);
}

#define VF_SWAP_IN_FOUR(value, distance) \
    __builtin_shufflevector(value, value, distance, 1 ^ (distance), 2 ^ (distance), 3 ^ (distance))

WIDE vf vf_max_of_fours(vf value) {
    return value;
}

WIDE vf vf_interleave_low(vf a, vf b) {
    return __builtin_shufflevector(a, b, 0, 4, 1, 5);
}

WIDE vf vf_interleave_high(vf a, vf b) {
    return __builtin_shufflevector(a, b, 2, 6, 3, 7);
}

WIDE void copy_four_masked(uint32_t *destination, const uint32_t *source, uint32_t bits) {
    wasm_v128_store(destination,
                    wasm_v128_bitselect(wasm_v128_load(source), wasm_v128_load(destination),
                                        mask_from_bits(bits)));
}

WIDE void vu_load_pairs(const uint32_t *words, const int32_t *offsets, vu *low, vu *high) {
    const v128_t front = wasm_v128_load64_lane(words + offsets[1],
                                               wasm_v128_load64_zero(words + offsets[0]), 1),
                 back = wasm_v128_load64_lane(words + offsets[3],
                                              wasm_v128_load64_zero(words + offsets[2]), 1);
    *low = (vu)wasm_i16x8_shuffle(front, back, 0, 2, 4, 6, 8, 10, 12, 14);
    *high = (vu)wasm_i16x8_shuffle(front, back, 1, 3, 5, 7, 9, 11, 13, 15);
}

WIDE vh vh_multiply_q15(vh a, vh b) {
    return (vh)wasm_i16x8_q15mulr_sat((v128_t)a, (v128_t)b);
}

WIDE vh vh_excess(vh a, vh b) {
    return (vh)wasm_u16x8_sub_sat((v128_t)a, (v128_t)b);
}

WIDE vi vh_dot(vh a, vh b) {
    return wasm_i32x4_dot_i16x8((v128_t)a, (v128_t)b);
}

#include "raster/wide/half.h"

WIDE void vu_stream(uint32_t *destination, vu value) {
    wasm_v128_store(destination, (v128_t)value);
}

WIDE void stream_fence(void) {
}

#endif
