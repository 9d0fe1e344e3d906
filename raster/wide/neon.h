/* The primitives of portable.h in AArch64 NEON. */
#ifndef RASTER_WIDE_NEON_H
#define RASTER_WIDE_NEON_H

#include <arm_neon.h>

#define LANES 4
#include "raster/wide/types.h"

typedef vi vmask;

WIDE vmask mask_not(vmask mask) {
    return ~mask;
}

WIDE uint32_t mask_bits(vmask mask) {
    return vaddvq_u32((uint32x4_t)(mask & (vi){1, 2, 4, 8}));
}

WIDE vmask mask_from_bits(uint32_t bits) {
    return (vmask)vtstq_u32(vdupq_n_u32(bits), (uint32x4_t){1, 2, 4, 8});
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
    return (vu)vbslq_u32((uint32x4_t)mask, (uint32x4_t)if_set, (uint32x4_t)if_clear);
}

WIDE vf vf_min(vf a, vf b) {
    /* FMIN and FMAX treat NaNs and zeros differently. */
    return (vf)vu_select(a < b, (vu)a, (vu)b);
}

WIDE vf vf_max(vf a, vf b) {
    return (vf)vu_select(a > b, (vu)a, (vu)b);
}

WIDE vi vi_min(vi a, vi b) {
    return (vi)vminq_s32((int32x4_t)a, (int32x4_t)b);
}

WIDE vi vi_max(vi a, vi b) {
    return (vi)vmaxq_s32((int32x4_t)a, (int32x4_t)b);
}

WIDE vf vf_fma(vf a, vf b, vf c) {
    return (vf)vfmaq_f32((float32x4_t)c, (float32x4_t)a, (float32x4_t)b);
}

WIDE vf vf_sqrt(vf value) {
    return (vf)vsqrtq_f32((float32x4_t)value);
}

WIDE vf vf_floor(vf value) {
    return (vf)vrndmq_f32((float32x4_t)value);
}

WIDE vi vi_round(vf value) {
    return (vi)vcvtnq_s32_f32((float32x4_t)value);
}

WIDE vi vi_lookup(const int32_t table[16], vi index) {
    vu byte_indices = (vu)index * 0x04040404U + 0x03020100U;
    return (vi)vqtbl4q_u8(vld1q_u8_x4((const uint8_t *)table), (uint8x16_t)byte_indices);
}

WIDE vu vu_load_window(const uint32_t *corner, ptrdiff_t stride, vi index) {
    const uint8_t *upper = (const uint8_t *)corner, *lower = (const uint8_t *)(corner + stride);
    const uint8x16x4_t table = {
        {vld1q_u8(upper), vld1q_u8(upper + 16), vld1q_u8(lower), vld1q_u8(lower + 16)}};
    return (vu)vqtbl4q_u8(table, (uint8x16_t)((vu)index * 0x04040404U + 0x03020100U));
}

WIDE void vu_store_packed(void *destination, vu value, uint32_t bits) {
    /* For each set of lanes, their numbers a nibble each. */
    static const uint16_t chosen[16] = {0x0, 0x0,  0x1,  0x10,  0x2,  0x20,  0x21,  0x210,
                                        0x3, 0x30, 0x31, 0x310, 0x32, 0x320, 0x321, 0x3210};
    vu order = (uint32_t)chosen[bits & 15] >> (vu){0, 4, 8, 12} & 3;
    vst1q_u8(destination,
             vqtbl1q_u8((uint8x16_t)value, (uint8x16_t)(order * 0x04040404U + 0x03020100U)));
}

WIDE vu vu_spread(const uint32_t *words) {
    return (vu)vld1q_dup_u32(words);
}

#define VF_LANE_OF_FOUR(value, k) ((vf)vdupq_laneq_f32((float32x4_t)(value), k))

WIDE vf vf_load_fours(const float *const *sources, size_t offset) {
    return (vf)vld1q_f32(sources[0] + offset);
}

WIDE void vf_store_fours(float *first, size_t stride, vf value) {
    (void)stride;
    vst1q_f32(first, (float32x4_t)value);
}

#define VF_SWAP_IN_FOUR(value, distance) \
    ((vf)((distance) == 1 ? vrev64q_f32((float32x4_t)(value)) \
                          : vextq_f32((float32x4_t)(value), (float32x4_t)(value), 2)))

WIDE vf vf_max_of_fours(vf value) {
    return value;
}

WIDE vf vf_interleave_low(vf a, vf b) {
    return (vf)vzip1q_f32((float32x4_t)a, (float32x4_t)b);
}

WIDE vf vf_interleave_high(vf a, vf b) {
    return (vf)vzip2q_f32((float32x4_t)a, (float32x4_t)b);
}

WIDE void copy_four_masked(uint32_t *destination, const uint32_t *source, uint32_t bits) {
    vst1q_u32(destination, vbslq_u32((uint32x4_t)mask_from_bits(bits), vld1q_u32(source),
                                     vld1q_u32(destination)));
}

WIDE uint16x8_t load_two_pairs(const uint32_t *words, const int32_t *offsets) {
    return (uint16x8_t)vcombine_u32(vld1_u32(words + offsets[0]), vld1_u32(words + offsets[1]));
}

WIDE void vu_load_pairs(const uint32_t *words, const int32_t *offsets, vu *low, vu *high) {
    uint16x8_t front = load_two_pairs(words, offsets), back = load_two_pairs(words, offsets + 2);
    *low = (vu)vuzp1q_u16(front, back);
    *high = (vu)vuzp2q_u16(front, back);
}

WIDE vh vh_multiply_q15(vh a, vh b) {
    return (vh)vqrdmulhq_s16((int16x8_t)a, (int16x8_t)b);
}

WIDE vh vh_excess(vh a, vh b) {
    return (vh)vqsubq_u16((uint16x8_t)a, (uint16x8_t)b);
}

WIDE vi vh_dot(vh a, vh b) {
    return (vi)vpaddq_s32(vmull_s16(vget_low_s16((int16x8_t)a), vget_low_s16((int16x8_t)b)),
                          vmull_high_s16((int16x8_t)a, (int16x8_t)b));
}

WIDE vf vf_from_half(vu half) {
    return (vf)vcvt_f32_f16(vreinterpret_f16_u16(vmovn_u32((uint32x4_t)half)));
}

WIDE vu vu_round_to_half(vf magnitude) {
    return (vu)vmovl_u16(vreinterpret_u16_f16(vcvt_f16_f32((float32x4_t)magnitude)));
}

WIDE void vu_stream(uint32_t *destination, vu value) {
    vst1q_u32(destination, (uint32x4_t)value);
}

WIDE void stream_fence(void) {
}

#endif
