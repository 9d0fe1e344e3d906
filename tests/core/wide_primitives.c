/* Each wide operation against scalar C, lane by lane. */
#include <float.h>
#include <math.h>

#include "raster/kernels/kernel.h"
#include "tests/core/harness.h"
#include "tests/core/wide_checks.h"

enum { ROUNDS = 4000 };

#define EACH_LANE_HOLDS(condition) \
    for (int i = 0; i < LANES; i++) EXPECT(condition, "lane %d of %d: %s", i, LANES, #condition)

static uint32_t bits_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* A NaN's payload is not promised. */
static bool same(float a, float b) {
    return bits_of(a) == bits_of(b) || (isnan(a) && isnan(b));
}

static bool has_bit(uint32_t bits, int i) {
    return bits >> i & 1;
}

static vu any_words(TestRandom *random) {
    static const uint32_t limits[] = {0, 1, 0x7FFF, 0x8000, INT32_MAX, 0x80000000, UINT32_MAX};
    vu value = {0};
    for (int i = 0; i < LANES; i++) {
        uint32_t choice = random_below(random, 14);
        value[i] = choice < 7 ? limits[choice] : random_bits(random);
    }
    return value;
}

static vf any_floats(TestRandom *random) {
    static const float limits[] = {
        0,       NAN,  INFINITY, FLT_MAX,    FLT_MIN,        FLT_TRUE_MIN,
        0.5F,    1,    1.5F,     2.5F,       0x1.fffffep-2F, 0x1p23F,
        0x1p24F, 0.1F, 65504,    8388607.5F, 0x1.fffffep30F};
    enum { LIMITS = sizeof limits / sizeof *limits };
    vf value = (vf)any_words(random);
    for (int i = 0; i < LANES; i++) {
        uint32_t choice = random_below(random, 2 * LIMITS);
        if (choice < LIMITS) {
            value[i] = random_below(random, 2) ? limits[choice] : -limits[choice];
        } else if (choice % 2) {
            value[i] = (float)random_between(random, -300, 300);
        }
    }
    return value;
}

START_TEST(masks_and_selects) {
    TestRandom random = {1};
    for (int round = 0; round < ROUNDS; round++) {
        uint32_t bits = random_bits(&random);
        vu a = any_words(&random), b = any_words(&random);
        vmask mask = mask_from_bits(bits);
        EACH_LANE_HOLDS(mask_bits(mask) == (bits & ALL_LANES));
        EACH_LANE_HOLDS(mask_bits(mask_not(mask)) == (~bits & ALL_LANES));
        EACH_LANE_HOLDS(vu_select(mask, a, b)[i] == (has_bit(bits, i) ? a[i] : b[i]));
        EACH_LANE_HOLDS(((vu)vi_select(mask, (vi)a, (vi)b))[i] == vu_select(mask, a, b)[i]);
        EACH_LANE_HOLDS(((vu)vf_select(mask, (vf)a, (vf)b))[i] == vu_select(mask, a, b)[i]);
        uint32_t left = bits % 40;
        EACH_LANE_HOLDS(has_bit(lanes_below(32, 32 + left), i) == ((uint32_t)i < left));
    }
}
END_TEST

START_TEST(integer_arithmetic) {
    TestRandom random = {2};
    for (int round = 0; round < ROUNDS; round++) {
        vi a = (vi)any_words(&random), b = (vi)any_words(&random);
        EACH_LANE_HOLDS(has_bit(mask_bits(vi_less(a, b)), i) == (a[i] < b[i]));
        EACH_LANE_HOLDS(has_bit(mask_bits(vu_equal((vu)a, (vu)b)), i) == (a[i] == b[i]));
        /* Compared whole, since GCC 12 at -O1 miscompiles a bit's equality with a sign test. */
        uint32_t clear = 0;
        for (int i = 0; i < LANES; i++) clear |= (uint32_t)(a[i] >= 0) << i;
        EACH_LANE_HOLDS(mask_bits(vu_sign_clear((vu)a)) == clear);
        EACH_LANE_HOLDS(vi_select(vu_sign_clear((vu)a), a, b)[i] == (a[i] >= 0 ? a[i] : b[i]));
        EACH_LANE_HOLDS(vi_min(a, b)[i] == (a[i] < b[i] ? a[i] : b[i]));
        EACH_LANE_HOLDS(vi_max(a, b)[i] == (a[i] > b[i] ? a[i] : b[i]));
        EACH_LANE_HOLDS(same(vf_from_int(a)[i], (float)a[i]));
        EACH_LANE_HOLDS(vi_splat(a[0])[i] == a[0] && vu_splat((uint32_t)a[0])[i] == (uint32_t)a[0]);
        EACH_LANE_HOLDS(vi_lane_numbers()[i] == i);
        uint32_t sum = 0;
        for (int i = 0; i < LANES; i++) sum += (uint32_t)a[i];
        EACH_LANE_HOLDS(vu_sum((vu)a) == sum);
    }
}
END_TEST

START_TEST(float_arithmetic) {
    TestRandom random = {3};
    for (int round = 0; round < ROUNDS; round++) {
        vf a = any_floats(&random), b = any_floats(&random), c = any_floats(&random);
        EACH_LANE_HOLDS(has_bit(mask_bits(vf_less(a, b)), i) == isless(a[i], b[i]));
        EACH_LANE_HOLDS(has_bit(mask_bits(vf_less_equal(a, b)), i) == islessequal(a[i], b[i]));
        EACH_LANE_HOLDS(same(vf_min(a, b)[i], a[i] < b[i] ? a[i] : b[i]));
        EACH_LANE_HOLDS(same(vf_max(a, b)[i], a[i] > b[i] ? a[i] : b[i]));
        EACH_LANE_HOLDS(same(vf_clamp(a, 0, 1)[i], a[i] > 1 ? 1 : a[i] > 0 ? a[i] : 0));
        EACH_LANE_HOLDS(same(vf_fma(a, b, c)[i], fmaf(a[i], b[i], c[i])));
        EACH_LANE_HOLDS(same(vf_fma(a, b, -(a * b))[i], fmaf(a[i], b[i], -(a[i] * b[i]))));
        EACH_LANE_HOLDS(same(vf_sqrt(a)[i], sqrtf(a[i])));
        EACH_LANE_HOLDS(same(vf_floor(a)[i], floorf(a[i])));
        EACH_LANE_HOLDS(same(vf_abs(a)[i], fabsf(a[i])));
        EACH_LANE_HOLDS(same(vf_splat(a[0])[i], a[0]));
        vf fits = vf_clamp(a, -0x1p31F, 0x1.fffffep30F);
        EACH_LANE_HOLDS(vi_round(fits)[i] == (int32_t)(fits[i] - remainder(fits[i], 1)));
        EACH_LANE_HOLDS(vi_truncate(fits)[i] == (int32_t)fits[i]);
    }
}
END_TEST

START_TEST(a_difference_of_products_has_the_exact_sign) {
    TestRandom random = {4};
    for (int round = 0; round < ROUNDS; round++) {
        vf a = vf_from_int((vi)any_words(&random) >> 9),
           b = vf_from_int((vi)any_words(&random) >> 9);
        vf c = a + (float)(round % 3), d = b - (float)(round % 5);
        vf result = vf_difference_of_products(a, b, c, d);
        double exact[LANES];
        for (int i = 0; i < LANES; i++) exact[i] = (double)a[i] * b[i] - (double)c[i] * d[i];
        EACH_LANE_HOLDS(fabs(result[i] - exact[i]) <= fabs(exact[i]) * 0x1p-22);
    }
}
END_TEST

START_TEST(half_lane_arithmetic) {
    TestRandom random = {5};
    for (int round = 0; round < ROUNDS; round++) {
        vh any = (vh)any_words(&random);
        vh a = (vh)any_words(&random) & 0x7FFF, b = any & 0x7FFF;
        for (int half = 0; half < 2 * LANES; half += LANES) {
            EACH_LANE_HOLDS(vh_multiply_q15(a, any)[half + i] ==
                            floor(a[half + i] * any[half + i] / 32768.0 + 0.5));
            EACH_LANE_HOLDS((uint16_t)vh_excess(any, b)[half + i] ==
                            max_int((uint16_t)any[half + i] - b[half + i], 0));
            EACH_LANE_HOLDS(vh_splat(any[0])[half + i] == any[0]);
        }
        EACH_LANE_HOLDS(vh_dot(a, b)[i] == a[2 * i] * b[2 * i] + a[2 * i + 1] * b[2 * i + 1]);
    }
}
END_TEST

START_TEST(shuffles) {
    TestRandom random = {6};
    for (int round = 0; round < ROUNDS; round++) {
        vf rows[4], turned[4];
        for (int k = 0; k < 4; k++) rows[k] = turned[k] = vf_from_int((vi)any_words(&random));
        vf a = rows[0], b = rows[1];
        EACH_LANE_HOLDS(VF_LANE_OF_FOUR(a, 0)[i] == a[i & ~3] &&
                        VF_LANE_OF_FOUR(a, 3)[i] == a[i | 3]);
        EACH_LANE_HOLDS(VF_LANE_OF_FOUR(a, 1)[i] == a[(i & ~3) + 1]);
        EACH_LANE_HOLDS(VF_LANE_OF_FOUR(a, 2)[i] == a[(i & ~3) + 2]);
        EACH_LANE_HOLDS(VF_SWAP_IN_FOUR(a, 1)[i] == a[i ^ 1] &&
                        VF_SWAP_IN_FOUR(a, 2)[i] == a[i ^ 2]);
        EACH_LANE_HOLDS(vf_interleave_low(a, b)[i] == rows[i % 2][(i & ~3) + i % 4 / 2]);
        EACH_LANE_HOLDS(vf_interleave_high(a, b)[i] == rows[i % 2][(i & ~3) + i % 4 / 2 + 2]);
        EACH_LANE_HOLDS(vf_max_within_fours(a)[i] ==
                        fmaxf(fmaxf(a[i], a[i ^ 1]), fmaxf(a[i ^ 2], a[i ^ 3])));
        float most[4] = {-INFINITY, -INFINITY, -INFINITY, -INFINITY};
        for (int i = 0; i < LANES; i++) most[i % 4] = fmaxf(most[i % 4], a[i]);
        EACH_LANE_HOLDS(vf_max_of_fours(a)[i % 4] == most[i % 4]);
        vf_transpose_fours(turned);
        for (int k = 0; k < 4; k++) EACH_LANE_HOLDS(turned[k][i] == rows[i % 4][(i & ~3) + k]);
    }
}
END_TEST

START_TEST(packed_stores_for_every_mask) {
    const vu value = (vu)vi_lane_numbers() * 0x01020305U + 0x80402010U;
    for (uint32_t bits = 0; bits <= ALL_LANES; bits++) {
        uint32_t out[LANES + 2] = {0};
        vu_store_packed(out + 1, value, bits);
        EACH_LANE_HOLDS(!has_bit(bits, i) || out[1 + count_bits(bits % (1U << i))] == value[i]);
        EACH_LANE_HOLDS(!out[0] && !out[LANES + 1]);

        uint32_t four[5] = {1, 2, 3, 4, 5};
        copy_four_masked(four, (const uint32_t[]){11, 12, 13, 14}, bits * 0x10001);
        EACH_LANE_HOLDS(four[i % 4] == (uint32_t)i % 4 + (has_bit(bits, i % 4) ? 11 : 1));
        EACH_LANE_HOLDS(four[4] == 5);
    }
}
END_TEST

START_TEST(loads) {
    enum { WORDS = 256, MIDDLE = WORDS / 2 };
    TestRandom random = {7};
    uint32_t words[WORDS];
    float floats[WORDS];
    for (int i = 0; i < WORDS; i++) floats[i] = (float)(words[i] = random_bits(&random));
    for (int round = 0; round < ROUNDS; round++) {
        uint32_t indices[LANES];
        int32_t offsets[LANES];
        const float *sources[FOURS];
        for (int i = 0; i < LANES; i++) {
            indices[i] = random_below(&random, 16);
            offsets[i] = (int32_t)random_below(&random, WORDS - 8) - MIDDLE;
            sources[i / 4] = floats + MIDDLE + offsets[i];
        }
        vu looked_up = (vu)vi_lookup((const int32_t *)words, vi_load(indices)), low, high;
        EACH_LANE_HOLDS(looked_up[i] == words[indices[i]]);
        EACH_LANE_HOLDS(vu_spread(words + indices[0])[i] == words[indices[0] + (uint32_t)i / 4]);
        EACH_LANE_HOLDS(vf_load_fours(sources, 3)[i] == sources[i / 4][3 + i % 4]);
        const uint32_t *middle = words + MIDDLE;
        const vi in_window = (vi)(any_words(&random) % (WINDOW_ROWS * WINDOW_COLUMNS));
        EACH_LANE_HOLDS(vu_load_window(middle, 21, in_window)[i] ==
                        middle[in_window[i] / 8 * 21 + in_window[i] % 8]);
        const vh a = (vh)(any_words(&random) | 0x10001), b = (vh)(any_words(&random) | 0x10001);
        EACH_LANE_HOLDS(vh_dot(a, b)[i] == a[2 * i] * b[2 * i] + a[2 * i + 1] * b[2 * i + 1]);
        vu_load_pairs(middle, offsets, &low, &high);
        EACH_LANE_HOLDS(low[i] == ((middle[offsets[i]] & 0xFFFF) | middle[offsets[i] + 1] << 16));
        EACH_LANE_HOLDS(high[i] == (middle[offsets[i]] >> 16 | middle[offsets[i] + 1] >> 16 << 16));
        vf fields[4];
        vf_gather_records(floats, indices, fields);
        for (uint32_t k = 0; k < 4; k++)
            EACH_LANE_HOLDS(fields[k][i] == floats[indices[i] * 4 + k]);
    }
}
END_TEST

START_TEST(stores) {
    enum { STRIDE = 5 };
    TestRandom random = {8};
    vu value = any_words(&random);
    _Alignas(64) uint32_t streamed[LANES];
    vu_stream(streamed, value);
    stream_fence();
    EACH_LANE_HOLDS(streamed[i] == value[i]);

    float records[LANES * STRIDE] = {0};
    vf fields[4];
    for (int k = 0; k < 4; k++) fields[k] = vf_from_int(vi_lane_numbers() * 4 + k);
    vf_store_fours(records, STRIDE, fields[0]);
    EACH_LANE_HOLDS(records[i / 4 * STRIDE + i % 4] == (float)(i * 4));
    vf_scatter_records(records, STRIDE, fields);
    for (int k = 0; k < 4; k++) EACH_LANE_HOLDS(records[i * STRIDE + k] == (float)(i * 4 + k));
    EACH_LANE_HOLDS(records[i * STRIDE + 4] == 0);
}
END_TEST

void KERNEL(add_primitive_tests)(TCase *tests) {
    tcase_add_test(tests, masks_and_selects);
    tcase_add_test(tests, integer_arithmetic);
    tcase_add_test(tests, float_arithmetic);
    tcase_add_test(tests, a_difference_of_products_has_the_exact_sign);
    tcase_add_test(tests, half_lane_arithmetic);
    tcase_add_test(tests, shuffles);
    tcase_add_test(tests, packed_stores_for_every_mask);
    tcase_add_test(tests, loads);
    tcase_add_test(tests, stores);
}
