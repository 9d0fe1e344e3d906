/* The math of tilewright/shader.h keeps the accuracy that its comments state. */
#include "tests/shading/swatch.h"

enum { TRIALS = 200000 };

static void expect_near(const char *name, float input, float result, double exact, double error) {
    if (!(fabs(result - exact) <= error))
        ck_abort_msg("%s(%a) is %.9g, not %.9g", name, (double)input, (double)result, exact);
}

/* Positive, and as likely in each binade from 2^low to 2^high. */
static float random_size(TestRandom *random, double low, double high) {
    return (float)exp2(random_between(random, low, high));
}

START_TEST(sines_and_cosines) {
    TestRandom random = {1};
    for (int i = 0; i < TRIALS; i++) {
        const float angle = random_size(&random, -8, log2(1e5)) * (i % 2 ? -1.0F : 1.0F),
                    wild = random_size(&random, 16, 127);
        expect_near("tw_sin", angle, tw_sin(angle), sin((double)angle), 3e-7);
        expect_near("tw_cos", angle, tw_cos(angle), cos((double)angle), 3e-7);
        expect_near("tw_sin", wild, tw_sin(wild), 0, 1);
        expect_near("tw_cos", wild, tw_cos(wild), 0, 1);
    }
    ck_assert_float_eq(tw_sin(0), 0);
}
END_TEST

START_TEST(exponentials_and_logarithms) {
    TestRandom random = {2};
    for (int i = 0; i < TRIALS; i++) {
        const double span = i % 2 ? 126 : 1;
        const float power = (float)random_between(&random, -span, span),
                    value = random_size(&random, -span, span);
        const double raised = exp2((double)power), logarithm = log2((double)value);
        expect_near("tw_exp2", power, tw_exp2(power), raised, 3e-7 * raised);
        expect_near("tw_log2", value, tw_log2(value), logarithm, 3e-7 * fabs(logarithm));
    }
    for (int power = -126; power <= 127; power++) {
        ck_assert_float_eq(tw_exp2((float)power), ldexpf(1, power));
        ck_assert_float_eq(tw_log2(ldexpf(1, power)), (float)power);
    }
    ck_assert(tw_exp2(INFINITY) == 0x1p127F && tw_exp2(-INFINITY) == 0x1p-126F);
    ck_assert(tw_log2(INFINITY) == 127 && tw_log2(0) == -126 && tw_log2(-1) == -126);
}
END_TEST

START_TEST(powers_and_rough_roots) {
    TestRandom random = {3};
    for (int i = 0; i < TRIALS; i++) {
        const float base = random_size(&random, -10, 10),
                    power = (float)random_between(&random, -12, 12),
                    value = random_size(&random, -120, 120);
        const double exact = pow((double)base, (double)power), root = sqrt((double)value);
        expect_near("tw_pow", base, tw_pow(base, power), exact,
                    3e-7 * (1 + fabs(log2(exact))) * exact);
        expect_near("tw_rough_sqrt", value, tw_rough_sqrt(value), root, 1e-3 * root);
        expect_near("tw_rough_inverse_sqrt", value, tw_rough_inverse_sqrt(value), 1 / root,
                    1e-3 / root);
    }
    ck_assert(tw_pow(0, 2) == 0 && tw_pow(-2, 2) == 0 && tw_pow(5, 0) == 1);
}
END_TEST

START_TEST(floors_and_halves_are_exact) {
    TestRandom random = {4};
    for (int i = 0; i < TRIALS; i++) {
        float value = random_size(&random, -28, 28) * (i % 2 ? -1.0F : 1.0F);
        /* Twelve bits make every other value a tie between two halves. */
        const int exponent = ilogbf(value);
        if (i % 4 < 2) value = ldexpf(truncf(ldexpf(value, 11 - exponent)), exponent - 11);
        const double step = ldexp(1, (exponent < -14 ? -14 : exponent) - 10);
        expect_near("tw_floor", value, tw_floor(value), floor((double)value), 0);
        expect_near("tw_round_to_half", value, tw_round_to_half(value),
                    fmax(-65504, fmin(rint(value / step) * step, 65504)), 0);
    }
}
END_TEST

void add_function_tests(TCase *tests) {
    tcase_add_test(tests, sines_and_cosines);
    tcase_add_test(tests, exponentials_and_logarithms);
    tcase_add_test(tests, powers_and_rough_roots);
    tcase_add_test(tests, floors_and_halves_are_exact);
}
