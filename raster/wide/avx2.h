/* The primitives of portable.h in AVX2, with FMA and BMI2. */
#ifndef RASTER_WIDE_AVX2_H
#define RASTER_WIDE_AVX2_H

#include <immintrin.h>

#define LANES 8
#include "raster/wide/types.h"

/* Only the sign of each lane counts. */
typedef vi vmask;

WIDE vmask mask_not(vmask mask) {
    return ~mask;
}

WIDE uint32_t mask_bits(vmask mask) {
    return (uint32_t)_mm256_movemask_ps((__m256)mask);
}

WIDE vmask mask_from_bits(uint32_t bits) {
    return (vi)(bits << (vu){31, 30, 29, 28, 27, 26, 25, 24});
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
    return (vi)~value;
}

WIDE vmask vu_equal(vu a, vu b) {
    return a == b;
}

WIDE vu vu_select(vmask mask, vu if_set, vu if_clear) {
    return (vu)_mm256_blendv_ps((__m256)if_clear, (__m256)if_set, (__m256)mask);
}

WIDE vf vf_min(vf a, vf b) {
    return _mm256_min_ps(a, b);
}

WIDE vf vf_max(vf a, vf b) {
    return _mm256_max_ps(a, b);
}

WIDE vi vi_min(vi a, vi b) {
    return (vi)_mm256_min_epi32((__m256i)a, (__m256i)b);
}

WIDE vi vi_max(vi a, vi b) {
    return (vi)_mm256_max_epi32((__m256i)a, (__m256i)b);
}

WIDE vf vf_fma(vf a, vf b, vf c) {
    return _mm256_fmadd_ps(a, b, c);
}

WIDE vf vf_sqrt(vf value) {
    return _mm256_sqrt_ps(value);
}

WIDE vf vf_floor(vf value) {
    return _mm256_floor_ps(value);
}

WIDE vi vi_round(vf value) {
    return (vi)_mm256_cvtps_epi32(value);
}

WIDE vi vi_lookup(const int32_t table[16], vi index) {
    __m256i front =
        _mm256_permutevar8x32_epi32(_mm256_loadu_si256((const void *)table), (__m256i)index);
    __m256i back =
        _mm256_permutevar8x32_epi32(_mm256_loadu_si256((const void *)(table + 8)), (__m256i)index);
    return (vi)vu_select(index > 7, (vu)back, (vu)front);
}

/* The numbers of a byte's set bits, four bits each. A table is sooner than PDEP and PEXT. */
#define PACK_BIT(bits, i) \
    (((bits) >> (i)&1U) * (i) << 4 * __builtin_popcount((bits) & ((1 << (i)) - 1)))
#define PACK_1(b) \
    (PACK_BIT(b, 1) | PACK_BIT(b, 2) | PACK_BIT(b, 3) | PACK_BIT(b, 4) | PACK_BIT(b, 5) | \
     PACK_BIT(b, 6) | PACK_BIT(b, 7))
#define PACK_4(b) PACK_1(b), PACK_1((b) + 1), PACK_1((b) + 2), PACK_1((b) + 3)
#define PACK_16(b) PACK_4(b), PACK_4((b) + 4), PACK_4((b) + 8), PACK_4((b) + 12)
#define PACK_64(b) PACK_16(b), PACK_16((b) + 16), PACK_16((b) + 32), PACK_16((b) + 48)
static const uint32_t PACKED_LANES[256] = {PACK_64(0), PACK_64(64), PACK_64(128), PACK_64(192)};

WIDE void vu_store_packed(void *destination, vu value, uint32_t bits) {
    const uint32_t chosen = PACKED_LANES[(uint8_t)bits];
    vu order = chosen >> (vu){0, 4, 8, 12, 16, 20, 24, 28};
    _mm256_storeu_si256(destination, _mm256_permutevar8x32_epi32((__m256i)value, (__m256i)order));
}

WIDE vu vu_load_window(const uint32_t *corner, ptrdiff_t stride, vi index) {
    const __m256i upper = _mm256_loadu_si256((const void *)corner),
                  lower = _mm256_loadu_si256((const void *)(corner + stride));
    return vu_select(index << 28, (vu)_mm256_permutevar8x32_epi32(lower, (__m256i)index),
                     (vu)_mm256_permutevar8x32_epi32(upper, (__m256i)index));
}

WIDE vu vu_spread(const uint32_t *words) {
    const vi four = {0, 0, 0, 0, 1, 1, 1, 1};
    return (vu)_mm256_permutevar8x32_epi32(_mm256_castsi128_si256(_mm_loadu_si64(words)),
                                           (__m256i)four);
}

#define VF_LANE_OF_FOUR(value, k) ((vf)_mm256_shuffle_ps(value, value, (k)*0x55))

WIDE vf vf_load_fours(const float *const *sources, size_t offset) {
    return _mm256_loadu2_m128(sources[1] + offset, sources[0] + offset);
}

WIDE void vf_store_fours(float *first, size_t stride, vf value) {
    _mm256_storeu2_m128(first + stride, first, value);
}

#define VF_SWAP_IN_FOUR(value, distance) \
    ((vf)_mm256_shuffle_ps(value, value, (distance) == 1 ? 0xB1 : 0x4E))

WIDE vf vf_max_of_fours(vf value) {
    return _mm256_max_ps(value, _mm256_permute2f128_ps(value, value, 1));
}

WIDE vf vf_interleave_low(vf a, vf b) {
    return _mm256_unpacklo_ps(a, b);
}

WIDE vf vf_interleave_high(vf a, vf b) {
    return _mm256_unpackhi_ps(a, b);
}

WIDE void copy_four_masked(uint32_t *destination, const uint32_t *source, uint32_t bits) {
    __m128i signs = _mm_sllv_epi32(_mm_set1_epi32((int)bits), _mm_setr_epi32(31, 30, 29, 28));
    _mm_storeu_ps((void *)destination,
                  _mm_blendv_ps(_mm_loadu_ps((const void *)destination),
                                _mm_loadu_ps((const void *)source), (__m128)signs));
}

WIDE __m256i broadcast_pair(const uint32_t *pair) {
    return _mm256_broadcastq_epi64(_mm_loadu_si64(pair));
}

/* Pairs 0, 1, 4 and 5, with the low halves of each two in front of their high halves. */
WIDE __m256i load_four_pairs(const uint32_t *words, const int32_t *offsets) {
    __m256i pairs = broadcast_pair(words + offsets[0]);
    pairs = _mm256_blend_epi32(pairs, broadcast_pair(words + offsets[1]), 0x0C);
    pairs = _mm256_blend_epi32(pairs, broadcast_pair(words + offsets[4]), 0x30);
    pairs = _mm256_blend_epi32(pairs, broadcast_pair(words + offsets[5]), 0xC0);
    __m128i order = _mm_setr_epi8(0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15);
    return _mm256_shuffle_epi8(pairs, _mm256_broadcastsi128_si256(order));
}

WIDE void vu_load_pairs(const uint32_t *words, const int32_t *offsets, vu *low, vu *high) {
    __m256i front = load_four_pairs(words, offsets), back = load_four_pairs(words, offsets + 2);
    *low = (vu)_mm256_unpacklo_epi64(front, back);
    *high = (vu)_mm256_unpackhi_epi64(front, back);
}

WIDE vh vh_multiply_q15(vh a, vh b) {
    return (vh)_mm256_mulhrs_epi16((__m256i)a, (__m256i)b);
}

WIDE vh vh_excess(vh a, vh b) {
    return (vh)_mm256_subs_epu16((__m256i)a, (__m256i)b);
}

WIDE vi vh_dot(vh a, vh b) {
    return (vi)_mm256_madd_epi16((__m256i)a, (__m256i)b);
}

WIDE vf vf_from_half(vu half) {
    const __m256i low = (__m256i)(half & 0xFFFF);
    return _mm256_cvtph_ps(
        _mm_packus_epi32(_mm256_castsi256_si128(low), _mm256_extracti128_si256(low, 1)));
}

WIDE vu vu_round_to_half(vf magnitude) {
    return (vu)_mm256_cvtepu16_epi32(_mm256_cvtps_ph(magnitude, _MM_FROUND_TO_NEAREST_INT));
}

WIDE void vu_stream(uint32_t *destination, vu value) {
    _mm256_stream_si256((void *)destination, (__m256i)value);
}

WIDE void stream_fence(void) {
    _mm_sfence();
}

#endif
