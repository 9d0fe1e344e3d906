/* What every test program shares. A program defines add_tests; main is here. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <check.h>
#include <stddef.h>
#include <stdint.h>

void add_tests(TCase *tests);

/* Adds a test that reads the shared assets, or reports it as skipped where they are missing. */
void add_asset_test(TCase *tests, const TTest *test);

typedef struct test_path {
    char text[1024];
} test_path;

test_path source_path(const char *relative); /* in the checkout */
test_path asset_path(const char *relative);  /* in ../shared/assets */
test_path scratch_path(const char *name);    /* in a folder that is empty when a test starts */

/* Writes a file in the scratch folder and returns its path. */
test_path write_scratch(const char *name, const void *bytes, size_t size);

/* Seeded random numbers, the same on every machine. */
typedef struct test_random {
    uint64_t state;
} test_random;

uint32_t random_bits(test_random *random);
uint32_t random_below(test_random *random, uint32_t limit);
double random_between(test_random *random, double low, double high);

#endif
