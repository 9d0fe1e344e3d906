/* The multiply-add of the browser's exact module, against the C library's. */
#include <math.h>

#include "tests/support.h"
#include "tilewright/lanes.h"
#include "web/kernels/exact_fma.h"

static void check(TestRandom *random, float a, float b, float c) {
    const float wanted = fmaf(a, b, c);
    FourFloats as = {1, 1, 1, 1}, bs = as, cs = as;
    const uint32_t lane = random_below(random, 4);
    as[lane] = a;
    bs[lane] = b;
    cs[lane] = c;
    const float found[] = {exact_fma(a, b, c), exact_fma_of_four(as, bs, cs)[lane]};
    for (int i = 0; i < 2; i++) {
        if (isnan(wanted) ? !isnan(found[i]) : tw_bits_of(found[i]) != tw_bits_of(wanted))
            ck_abort_msg("%a * %a + %a is %a, not %a", a, b, c, wanted, found[i]);
    }
}

static float any_float(TestRandom *random) {
    return tw_float_from_bits(random_below(random, 1 << 16) << 16 | random_below(random, 1 << 16));
}

START_TEST(any_operands_give_the_fused_result) {
    static const float special[] = {0,        -0.0F,     1,  -1, 0x1p-149F, 0x1.fffffep127F,
                                    INFINITY, -INFINITY, NAN};
    enum { COUNT = sizeof special / sizeof *special };
    TestRandom random = {22};
    for (int i = 0; i < COUNT * COUNT * COUNT; i++)
        check(&random, special[i % COUNT], special[i / COUNT % COUNT], special[i / COUNT / COUNT]);
    for (int i = 0; i < 200000; i++) {
        const float a = any_float(&random), b = any_float(&random);
        check(&random, a, b, i % 2 ? any_float(&random) : -a * b);
    }
}
END_TEST

/* The product misses half of the addend's last place by less than a double can tell. */
START_TEST(a_sum_beside_a_tie_is_rounded_once) {
    TestRandom random = {23};
    int misrounded = 0, subnormal = 0;
    for (int i = 0; i < 100000; i++) {
        const float c = any_float(&random);
        if (!isfinite(c) || c == 0) continue;
        const int half = (isnormal(c) ? ilogbf(c) : -126) - 24;
        const float step = (float)(1 + random_below(&random, 8)) * 0x1p-23F;
        const float a = ldexpf(1 + step, half / 2) * (i % 2 ? 1.0F : -1.0F),
                    b = ldexpf(1 - step, half - half / 2);
        check(&random, a, b, c);
        const bool errs = (float)((double)a * b + c) != fmaf(a, b, c);
        misrounded += errs;
        subnormal += errs && !isnormal(c);
    }
    ck_assert_int_gt(misrounded, 10000);
    ck_assert_int_gt(subnormal, 10);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, any_operands_give_the_fused_result);
    tcase_add_test(tests, a_sum_beside_a_tie_is_rounded_once);
}
