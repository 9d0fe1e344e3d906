/* The primitives of portable.h in AVX-512. */
#ifndef RASTER_WIDE_AVX512_H
#define RASTER_WIDE_AVX512_H

#include <immintrin.h>

#define LANES 16
#include "raster/wide/types.h"

typedef __mmask16 vmask;

WIDE vmask mask_not(vmask mask) {
    return (vmask)~mask;
}

WIDE uint32_t mask_bits(vmask mask) {
    return mask;
}

WIDE vmask mask_from_bits(uint32_t bits) {
    return (vmask)bits;
}

WIDE vmask vf_less(vf a, vf b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
}

WIDE vmask vf_less_equal(vf a, vf b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ);
}

WIDE vmask vi_less(vi a, vi b) {
    return _mm512_cmplt_epi32_mask((__m512i)a, (__m512i)b);
}

WIDE vmask vu_sign_clear(vu value) {
    return vi_less((vi){0} - 1, (vi)value);
}

WIDE vmask vu_equal(vu a, vu b) {
    return _mm512_cmpeq_epi32_mask((__m512i)a, (__m512i)b);
}

WIDE vu vu_select(vmask mask, vu if_set, vu if_clear) {
    return (vu)_mm512_mask_blend_epi32(mask, (__m512i)if_clear, (__m512i)if_set);
}

WIDE vf vf_min(vf a, vf b) {
    return _mm512_min_ps(a, b);
}

WIDE vf vf_max(vf a, vf b) {
    return _mm512_max_ps(a, b);
}

WIDE vi vi_min(vi a, vi b) {
    return (vi)_mm512_min_epi32((__m512i)a, (__m512i)b);
}

WIDE vi vi_max(vi a, vi b) {
    return (vi)_mm512_max_epi32((__m512i)a, (__m512i)b);
}

WIDE vf vf_fma(vf a, vf b, vf c) {
    return _mm512_fmadd_ps(a, b, c);
}

WIDE vf vf_sqrt(vf value) {
    return _mm512_sqrt_ps(value);
}

WIDE vf vf_floor(vf value) {
    return _mm512_floor_ps(value);
}

WIDE vi vi_round(vf value) {
    return (vi)_mm512_cvtps_epi32(value);
}

WIDE vi vi_lookup(const int32_t table[16], vi index) {
    return (vi)_mm512_permutexvar_epi32((__m512i)index, _mm512_loadu_si512(table));
}

WIDE __m512i load_two_rows(const uint32_t *first, ptrdiff_t stride) {
    return _mm512_inserti64x4(_mm512_castsi256_si512(_mm256_loadu_si256((const void *)first)),
                              _mm256_loadu_si256((const void *)(first + stride)), 1);
}

WIDE vu vu_load_window(const uint32_t *corner, ptrdiff_t stride, vi index) {
    return (vu)_mm512_permutex2var_epi32(load_two_rows(corner, stride), (__m512i)index,
                                         load_two_rows(corner + 2 * stride, stride));
}

WIDE void vu_store_packed(void *destination, vu value, uint32_t bits) {
    /* The form that compresses straight to memory is very slow on Zen 4. */
    _mm512_storeu_si512(
        destination, _mm512_mask_compress_epi32((__m512i)value, (__mmask16)bits, (__m512i)value));
}

WIDE vu vu_spread(const uint32_t *words) {
    const vi four = {0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3};
    return (vu)_mm512_permutexvar_epi32(
        (__m512i)four, _mm512_castsi128_si512(_mm_loadu_si128((const void *)words)));
}

#define VF_LANE_OF_FOUR(value, k) ((vf)_mm512_shuffle_ps(value, value, (k)*0x55))

WIDE vf vf_load_fours(const float *const *sources, size_t offset) {
    __m512 value = _mm512_castps128_ps512(_mm_loadu_ps(sources[0] + offset));
    value = _mm512_insertf32x4(value, _mm_loadu_ps(sources[1] + offset), 1);
    value = _mm512_insertf32x4(value, _mm_loadu_ps(sources[2] + offset), 2);
    return _mm512_insertf32x4(value, _mm_loadu_ps(sources[3] + offset), 3);
}

WIDE void vf_store_fours(float *first, size_t stride, vf value) {
    _mm_storeu_ps(first, _mm512_castps512_ps128(value));
    _mm_storeu_ps(first + stride, _mm512_extractf32x4_ps(value, 1));
    _mm_storeu_ps(first + 2 * stride, _mm512_extractf32x4_ps(value, 2));
    _mm_storeu_ps(first + 3 * stride, _mm512_extractf32x4_ps(value, 3));
}

#define VF_SWAP_IN_FOUR(value, distance) \
    ((vf)_mm512_shuffle_ps(value, value, (distance) == 1 ? 0xB1 : 0x4E))

WIDE vf vf_max_of_fours(vf value) {
    value = _mm512_max_ps(value, _mm512_shuffle_f32x4(value, value, 0x4E));
    return _mm512_max_ps(value, _mm512_shuffle_f32x4(value, value, 0xB1));
}

WIDE vf vf_interleave_low(vf a, vf b) {
    return _mm512_unpacklo_ps(a, b);
}

WIDE vf vf_interleave_high(vf a, vf b) {
    return _mm512_unpackhi_ps(a, b);
}

WIDE void copy_four_masked(uint32_t *destination, const uint32_t *source, uint32_t bits) {
    _mm_mask_storeu_epi32(destination, (__mmask8)bits, _mm_loadu_si128((const void *)source));
}

/* Separate loads, since they beat the gather instruction on the CPUs measured. */
WIDE __m512i load_eight_pairs(const uint32_t *words, const int32_t *offsets) {
    __m512i pairs = _mm512_castsi128_si512(_mm_loadu_si64(words + offsets[0]));
    for (int i = 1; i < 8; i++) {
        long long pair;
        memcpy(&pair, words + offsets[i], sizeof pair);
        pairs = _mm512_mask_set1_epi64(pairs, (__mmask8)(1 << i), pair);
    }
    return pairs;
}

WIDE void vu_load_pairs(const uint32_t *words, const int32_t *offsets, vu *low, vu *high) {
    const vh even = {0,  2,  4,  6,  8,  10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30,
                     32, 34, 36, 38, 40, 42, 44, 46, 48, 50, 52, 54, 56, 58, 60, 62};
    __m512i front = load_eight_pairs(words, offsets), back = load_eight_pairs(words, offsets + 8);
    *low = (vu)_mm512_permutex2var_epi16(front, (__m512i)even, back);
    *high = (vu)_mm512_permutex2var_epi16(front, (__m512i)(even + 1), back);
}

WIDE vh vh_multiply_q15(vh a, vh b) {
    return (vh)_mm512_mulhrs_epi16((__m512i)a, (__m512i)b);
}

WIDE vh vh_excess(vh a, vh b) {
    return (vh)_mm512_subs_epu16((__m512i)a, (__m512i)b);
}

WIDE vi vh_dot(vh a, vh b) {
    return (vi)_mm512_madd_epi16((__m512i)a, (__m512i)b);
}

WIDE vf vf_from_half(vu half) {
    return _mm512_cvtph_ps(_mm512_cvtepi32_epi16((__m512i)half));
}

/* Without optimization, GCC warns of a conversion in its own macro for the form with no mask. */
WIDE vu vu_round_to_half(vf magnitude) {
    return (vu)_mm512_cvtepu16_epi32(
        _mm512_maskz_cvtps_ph(0xFFFF, magnitude, _MM_FROUND_TO_NEAREST_INT));
}

WIDE void vu_stream(uint32_t *destination, vu value) {
    _mm512_stream_si512((void *)destination, (__m512i)value);
}

WIDE void stream_fence(void) {
    _mm_sfence();
}

#endif
