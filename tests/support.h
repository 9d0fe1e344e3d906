/* What every test program shares. A program defines add_tests; main is here. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <check.h>
#include <stddef.h>
#include <stdint.h>

void add_tests(TCase *tests);

/* Adds a test that reads the shared assets, or reports it as skipped where they are missing. */
void add_asset_test(TCase *tests, const TTest *test);

typedef struct TestPath {
    char text[1024];
} TestPath;

TestPath source_path(const char *relative); /* in the checkout */
TestPath asset_path(const char *relative);  /* in ../shared/assets */
TestPath scratch_path(const char *name);    /* in a folder that is empty when a test starts */

/* Writes a file in the scratch folder and returns its path. */
TestPath write_scratch(const char *name, const void *bytes, size_t size);

/* Seeded random numbers, the same on every machine. */
typedef struct TestRandom {
    uint64_t state;
} TestRandom;

uint32_t random_bits(TestRandom *random);
uint32_t random_below(TestRandom *random, uint32_t limit);
double random_between(TestRandom *random, double low, double high);

#endif
