#include "tests/support.h"

#include <errno.h>
#include <ftw.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_SKIPPED = 64, TIMEOUT_SECONDS = 300 };

static char scratch_folder[] = "/tmp/tilewright-test-XXXXXX";
static const char *skipped[MAX_SKIPPED];
static int skipped_count;

static TestPath join(const char *folder, const char *name) {
    TestPath path;
    if (snprintf(path.text, sizeof path.text, "%s/%s", folder, name) >= (int)sizeof path.text) {
        abort();
    }
    return path;
}

TestPath source_path(const char *relative) {
    const char *root = getenv("TILEWRIGHT_SOURCE");
    return join(root ? root : ".", relative);
}

TestPath asset_path(const char *relative) {
    return join(source_path("../shared/assets").text, relative);
}

TestPath scratch_path(const char *name) {
    return join(scratch_folder, name);
}

TestPath write_scratch(const char *name, const void *bytes, size_t size) {
    TestPath path = scratch_path(name);
    FILE *file = fopen(path.text, "wb");
    ck_assert_ptr_nonnull(file);
    ck_assert_uint_eq(fwrite(bytes, 1, size, file), size);
    ck_assert_int_eq(fclose(file), 0);
    return path;
}

void add_asset_test(TCase *tests, const TTest *test) {
    if (access(asset_path("INDEX.tsv").text, R_OK) == 0) {
        tcase_add_test(tests, test);
    } else if (skipped_count < MAX_SKIPPED) {
        skipped[skipped_count++] = test->name;
    }
}

/* SplitMix64. */
uint32_t random_bits(TestRandom *random) {
    uint64_t mixed = random->state += 0x9E3779B97F4A7C15U;
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9U;
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EBU;
    return (uint32_t)((mixed ^ mixed >> 31) >> 32);
}

uint32_t random_below(TestRandom *random, uint32_t limit) {
    return (uint32_t)((uint64_t)random_bits(random) * limit >> 32);
}

double random_between(TestRandom *random, double low, double high) {
    return low + (high - low) * (random_bits(random) / 4294967296.0);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status;
    (void)kind;
    return place->level > 0 ? remove(path) : 0;
}

static void empty_scratch_folder(void) {
    nftw(scratch_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

/* Check has no notion of a skip, so the results go out as TAP, which Meson reads. */
static void print_tap(SRunner *runner) {
    int count = srunner_ntests_run(runner);
    TestResult **results = srunner_results(runner);
    printf("1..%d\n", count + skipped_count);
    for (int i = 0; i < count; i++) {
        bool passed = tr_rtype(results[i]) == CK_PASS;
        printf("%s %d\n", passed ? "ok" : "not ok", i + 1);
    }
    for (int i = 0; i < skipped_count; i++) {
        printf("ok %d %s # SKIP no ../shared/assets\n", count + i + 1, skipped[i]);
    }
    free(results);
}

int main(void) {
    if (!mkdtemp(scratch_folder)) return EXIT_FAILURE;
    TCase *tests = tcase_create("all");
    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    tcase_add_checked_fixture(tests, empty_scratch_folder, NULL);
    add_tests(tests);
    Suite *suite = suite_create(program_invocation_short_name);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_SILENT);
    int failed = srunner_ntests_failed(runner);
    print_tap(runner);
    TestResult **failures = srunner_failures(runner);
    for (int i = 0; i < failed; i++) {
        fprintf(stderr, "%s:%d: %s\n", tr_lfile(failures[i]), tr_lno(failures[i]),
                tr_msg(failures[i]));
    }
    free(failures);
    srunner_free(runner);
    empty_scratch_folder();
    rmdir(scratch_folder);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
