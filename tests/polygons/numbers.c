/* The scanner's numbers, against the C library's. */
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "scenes/polygons/scanner.h"
#include "tests/support.h"

static ScannedNumber scan(const char *text) {
    Scanner scanner = {.at = text};
    ScannedNumber number;
    ck_assert_msg(scanner_number(&scanner, &number) && scanner_line_is_done(&scanner), "%s", text);
    return number;
}

START_TEST(random_numbers_agree_with_strtod) {
    TestRandom random = {19};
    for (int i = 0; i < 20000; i++) {
        const double value =
            ldexp(random_between(&random, -1, 1), (int)random_below(&random, 160) - 80);
        const int digits = (int)random_below(&random, 24);
        char text[80];
        snprintf(text, sizeof text, i % 2 ? "%.*f" : "%.*e", digits, value);
        const double exact = strtod(text, NULL);
        const ScannedNumber number = scan(text);
        ck_assert_msg(fabs(number.value - exact) <= 8 * DBL_EPSILON * fabs(exact) &&
                          fabs(number.stepwise - exact) <= 2 * FLT_EPSILON * fabs(exact) + 1e-15,
                      "%s", text);
    }
}
END_TEST

START_TEST(every_spelling_is_read) {
    static const struct {
        const char *text;
        double value;
    } cases[] = {{".5", 0.5},         {"-.5", -0.5},          {"+2.", 2},
                 {"2.E+01", 20},      {"\t0,25", 0.25},       {"0e999", 0},
                 {"1e999", INFINITY}, {"1e-999", 0},          {"3# note", 3},
                 {"-Inf", -INFINITY}, {"1.#INF00", INFINITY}, {"\\\n\u00A04", 4}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const ScannedNumber number = scan(cases[i].text);
        ck_assert_msg(number.value == cases[i].value && number.stepwise == cases[i].value, "%s",
                      cases[i].text);
    }
    ck_assert(isnan(scan("-nan(ind)").value) && isnan(scan("1.#QNAN0").stepwise));
}
END_TEST

START_TEST(other_words_are_left_where_they_are) {
    static const char *const words[] = {"",      "-",     ".",    "-.e1", "1e",  "1e+",
                                        "1.2.3", "1,2,3", "0x10", "1f",   "nano"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        Scanner scanner = {.at = words[i]};
        ck_assert_msg(!scanner_number(&scanner, &(ScannedNumber){0}) && scanner.at == words[i],
                      "%s", words[i]);
    }
}
END_TEST

/* assimp 5.2 gives these floats, and neither is the nearest. */
START_TEST(coordinates_are_rounded_as_goldens_hold_them) {
    ck_assert(scan("-3.228845e+00").stepwise == -0x1.9d4accp+1F);
    ck_assert(scan("4.966871").stepwise == 0x1.3de138p+2F);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, random_numbers_agree_with_strtod);
    tcase_add_test(tests, every_spelling_is_read);
    tcase_add_test(tests, other_words_are_left_where_they_are);
    tcase_add_test(tests, coordinates_are_rounded_as_goldens_hold_them);
}
