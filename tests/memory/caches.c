/* One cache and the HBCC's pages, against traces worked out on paper. */
#include <ctype.h>

#include "hardware/memory/cache.h"
#include "hardware/memory/pages.h"
#include "tests/memory/modeled.h"

/* A letter is a line, and a capital writes it. For each use, `outcomes` has + for a hit, . for a
   miss into an empty way, or the line evicted, in capitals if it was dirty. */
typedef struct Trace {
    const char *uses, *hints, *outcomes; /* hints: regular, none, high or last use */
} Trace;

/* In one set of three ways. */
static const Trace TRACES[] = {
    {"abcabc", "rrrrrr", "...+++"},
    {"abcdabcd", "rrrrrrrr", "...abcda"}, /* a loop one line too long never hits */
    {"abcadbe", "rrrrrrr", "...+bca"},    /* a hit makes its line the last to go */
    {"AbcdeBfgh", "rrrrrrrrr", "...AbcdeB"},
    {"aAabcd", "rrrrrr", ".++..A"},       /* a read leaves a line dirty */
    {"abcdefab", "rrnnnnrr", "...cde++"}, /* a stream churns one way and spares the rest */
    {"abcad", "rrrnr", "...+a"},          /* and its hits do not renew a line */
    {"abcdefg", "hrrrrrr", "...bcad"},    /* a favored line escapes once */
    {"abcd", "hhhr", "...a"},
    {"abccd", "rrrlr", "...+c"},
};

static char outcome_letter(CacheOutcome outcome) {
    const int evicted = (int)outcome.evicted.number;
    if (outcome.hit) return '+';
    if (!evicted) return '.';
    return (char)(outcome.evicted.dirty ? toupper(evicted) : evicted);
}

START_TEST(a_set_follows_its_trace) {
    static const char hints[] = "rnhl";
    const Trace *trace = &TRACES[_i];
    Cache cache;
    ck_assert(cache_init(&cache, 3, 3));
    char outcomes[16] = {0};
    for (int i = 0; trace->uses[i]; i++) {
        const Line line = {.number = (uint32_t)tolower(trace->uses[i]),
                           .dirty = isupper(trace->uses[i]) != 0};
        outcomes[i] = outcome_letter(
            cache_use(&cache, line, (Reuse)(strchr(hints, trace->hints[i]) - hints)));
    }
    ck_assert_str_eq(outcomes, trace->outcomes);
    cache_free(&cache);
}
END_TEST

START_TEST(only_lines_of_one_set_conflict) {
    Cache cache;
    ck_assert(cache_init(&cache, 8, 2));
    /* Of four sets, 16, 20 and 24 share one, and 17 has the next. */
    static const uint32_t lines[] = {16, 17, 20, 16, 24, 17, 16, 20};
    char outcomes[9] = {0};
    for (int i = 0; i < COUNT_OF(lines); i++)
        outcomes[i] = cache_read(&cache, lines[i]) ? '+' : '.';
    ck_assert_str_eq(outcomes, "...+.++.");
    cache_free(&cache);
}
END_TEST

START_TEST(the_read_only_path_agrees_with_the_general_one) {
    Cache quick, general;
    ck_assert(cache_init(&quick, 60, 4) && cache_init(&general, 60, 4));
    TestRandom random = {1};
    uint32_t hits = 0;
    for (int i = 0; i < 20000; i++) {
        const uint32_t number = 1 + random_below(&random, 120);
        const bool hit = cache_use(&general, (Line){.number = number}, REUSE_REGULAR).hit;
        EXPECT(cache_read(&quick, number) == hit, "use %d differs", i);
        hits += hit;
    }
    ck_assert(hits > 9000 && hits < 11000); /* half of the lines fit */
    cache_free(&quick);
    cache_free(&general);
}
END_TEST

START_TEST(dropping_a_range_spares_its_neighbors) {
    const uint32_t count = _i ? 20 : 2; /* more lines than there are sets, and fewer */
    Cache cache;
    ck_assert(cache_init(&cache, 128, 32));
    for (uint32_t number = 1; number <= 32; number++) cache_read(&cache, number);
    cache_drop_range(&cache, 5, count);
    for (uint32_t number = 1; number <= 32; number++)
        ck_assert_int_eq(!cache_find(&cache, number), number >= 5 && number < 5 + count);
    cache_free(&cache);
}
END_TEST

START_TEST(pages_follow_their_trace) {
    PageCache cache = {.page_bytes = 100, .capacity = 2};
    tw_traffic traffic = {0};
    /* A is born written, so is not fetched. b and c are. c evicts b, b evicts A, which is written
       out, and a, fetched back, evicts c. */
    for (const char *use = "Abacba"; *use; use++)
        ck_assert(pages_touch(&cache, (uint32_t)tolower(*use), isupper(*use), &traffic));
    ck_assert_uint_eq(traffic.page_faults, 5);
    ck_assert_uint_eq(traffic.page_evictions, 3);
    ck_assert_uint_eq(traffic.pcie_read, 400);
    ck_assert_uint_eq(traffic.pcie_written, 100);
    pages_free(&cache);
}
END_TEST

void add_cache_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_set_follows_its_trace, 0, COUNT_OF(TRACES));
    tcase_add_test(tests, only_lines_of_one_set_conflict);
    tcase_add_test(tests, the_read_only_path_agrees_with_the_general_one);
    tcase_add_loop_test(tests, dropping_a_range_spares_its_neighbors, 0, 2);
    tcase_add_test(tests, pages_follow_their_trace);
}
