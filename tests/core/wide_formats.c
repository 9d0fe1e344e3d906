/* Texel formats against their definitions in doubles. */
#include <math.h>

#include "raster/kernels/formats.h"
#include "raster/kernels/kernel.h"
#include "tests/core/harness.h"
#include "tests/core/wide_checks.h"

static uint32_t encode_gray(tw_format format, float value) {
    vf color[4] = {vf_splat(value), vf_splat(value), vf_splat(value), vf_splat(value)};
    vu words[MAX_TEXEL_WORDS];
    encode(FORMATS[format], color, words);
    return words[0][LANES - 1];
}

START_TEST(srgb_encoding_is_within_six_tenths_and_never_falls) {
    enum { STEPS = 1 << 18 };
    uint32_t before = 0;
    for (int32_t step = 0; step <= STEPS; step += LANES) {
        vf root = vf_from_int(vi_lane_numbers() + step) / (float)STEPS, linear = root * root;
        vu codes = linear_to_srgb(linear);
        for (int i = 0; i < LANES; before = codes[i++]) {
            EXPECT(fabs(codes[i] - 255 * exact_srgb(fmin(linear[i], 1))) <= 0.6 &&
                       codes[i] >= before,
                   "%a gives %u", linear[i], codes[i]);
        }
    }
}
END_TEST

START_TEST(srgb_decoding_is_near_and_exact_at_its_ends) {
    for (uint32_t code = 0; code < 256; code++) {
        vf color[4];
        decode(FORMATS[TW_FORMAT_RGBA8_SRGB], (vu[MAX_TEXEL_WORDS]){vu_splat(code * 0x01010101U)},
               color);
        for (int k = 0; k < 3; k++) {
            EXPECT(fabs(255 * exact_srgb(color[k][0]) - code) <= 0.12, "%u gives %a", code,
                   color[k][0]);
            EXPECT(code % 255 || color[k][0] == (code ? 1.0F : 0.0F), "%u is inexact", code);
        }
    }
}
END_TEST

START_TEST(every_code_survives_decoding_and_encoding) {
    for (tw_format format = TW_FORMAT_RGBA8_SRGB; format <= TW_FORMAT_RGB10_A2; format++) {
        for (uint32_t code = 0; code < 1024; code++) {
            vu lanes = (vu)vi_lane_numbers(), words[MAX_TEXEL_WORDS];
            vu word = format == TW_FORMAT_RGB10_A2 ? code * 0x40100401U ^ lanes * 0x00500C07U
                                                   : code % 256 * 0x01010101U ^ lanes * 0x03050709U;
            vf color[4];
            decode(FORMATS[format], (vu[MAX_TEXEL_WORDS]){word}, color);
            encode(FORMATS[format], color, words);
            EXPECT(mask_bits(vu_equal(words[0], word)) == ALL_LANES, "format %d, %u", format, code);
        }
    }
}
END_TEST

START_TEST(values_out_of_range_are_clamped) {
    for (tw_format format = TW_FORMAT_RGBA8_SRGB; format <= TW_FORMAT_R32F; format++) {
        ck_assert_uint_eq(encode_gray(format, NAN), 0);
        ck_assert_uint_eq(encode_gray(format, -NAN), 0);
        if (format > TW_FORMAT_RGB10_A2) continue;
        ck_assert_uint_eq(encode_gray(format, -0.0F), 0);
        ck_assert_uint_eq(encode_gray(format, -INFINITY), 0);
        ck_assert_uint_eq(encode_gray(format, 1.01F), UINT32_MAX);
        ck_assert_uint_eq(encode_gray(format, INFINITY), UINT32_MAX);
    }
    ck_assert_uint_eq(encode_gray(TW_FORMAT_RG16F, 65520), 0x7BFF7BFF);
    ck_assert_uint_eq(encode_gray(TW_FORMAT_RG16F, -INFINITY), 0xFBFFFBFF);
}
END_TEST

static float half_value(uint32_t half) {
    int exponent = (int)(half >> 10 & 31);
    float magnitude = exponent ? ldexpf((float)(1024 + half % 1024), exponent - 25)
                               : ldexpf((float)(half % 1024), -24);
    return half & 0x8000 ? -magnitude : magnitude;
}

static void expect_half(float value, uint32_t half) {
    EXPECT(to_half(vf_splat(value))[0] == half, "%a is not half %#x", value, half);
    EXPECT(tw_round_to_half(value) == half_value(half), "%a does not round to %#x", value, half);
}

START_TEST(halves_round_to_the_nearest_with_ties_to_even) {
    for (uint32_t sign = 0; sign <= 0x8000; sign += 0x8000) {
        for (uint32_t half = sign; half < sign + 0x7BFF; half++) {
            float value = half_value(half), next = half_value(half + 1), tie = (value + next) / 2;
            EXPECT(vf_from_half(vu_splat(half))[0] == value, "half %#x", half);
            expect_half(next, half + 1);
            expect_half(nextafterf(tie, value), half);
            expect_half(tie, half + half % 2);
            expect_half(nextafterf(tie, next), half + 1);
        }
    }
}
END_TEST

START_TEST(halves_keep_their_infinities_and_quiet_their_nans) {
    for (uint32_t fraction = 0; fraction < 1024; fraction++) {
        const uint32_t quiet = fraction ? 0x00400000 : 0;
        const vu bits = (vu)vf_from_half(vu_splat(0xABCDFC00 | fraction));
        EXPECT(bits[0] == (0xFF800000 | quiet | fraction << 13), "fraction %#x", fraction);
    }
}
END_TEST

START_TEST(wide_formats_keep_their_channels_apart) {
    const float given[4] = {0.25F, -2, 1000, 0.5F};
    for (tw_format format = TW_FORMAT_RG16F; format <= TW_FORMAT_R32F; format++) {
        vf color[4];
        vu words[MAX_TEXEL_WORDS];
        for (int k = 0; k < 4; k++) color[k] = vf_splat(given[k]);
        encode(FORMATS[format], color, words);
        decode(FORMATS[format], words, color);
        for (uint32_t k = 0; k < 4; k++) {
            ck_assert_float_eq(color[k][0], k < format_channels(format) ? given[k] : k == 3);
        }
    }
}
END_TEST

void KERNEL(add_format_tests)(TCase *tests) {
    tcase_add_test(tests, srgb_encoding_is_within_six_tenths_and_never_falls);
    tcase_add_test(tests, srgb_decoding_is_near_and_exact_at_its_ends);
    tcase_add_test(tests, every_code_survives_decoding_and_encoding);
    tcase_add_test(tests, values_out_of_range_are_clamped);
    tcase_add_test(tests, halves_round_to_the_nearest_with_ties_to_even);
    tcase_add_test(tests, halves_keep_their_infinities_and_quiet_their_nans);
    tcase_add_test(tests, wide_formats_keep_their_channels_apart);
}
