#include "app/golden/plan.h"

#include <fnmatch.h>
#include <limits.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "app/golden/keys.h"
#include "app/report/json.h"

static const char *string_at(const GoldenCase *test, size_t field) {
    return *(const char *const *)((const char *)test + field);
}

static int compare_cases(const void *a, const void *b, void *field) {
    const GoldenCase *first = *(const GoldenCase *const *)a,
                     *second = *(const GoldenCase *const *)b;
    int order = strcmp(string_at(first, *(size_t *)field), string_at(second, *(size_t *)field));
    return order ? order : (first > second) - (first < second);
}

const GoldenCase **plan_sort(const GoldenSuite *suite, size_t field) {
    const GoldenCase **sorted = calloc((size_t)suite->case_count + 1, sizeof(const GoldenCase *));
    if (!sorted) return NULL;
    for (uint32_t i = 0; i < suite->case_count; i++) sorted[i] = &suite->cases[i];
    qsort_r(sorted, suite->case_count, sizeof(const GoldenCase *), compare_cases, &field);
    return sorted;
}

/* Like realpath, but what does not exist yet is taken as it is written. */
static const char *canonical_path(GoldenSuite *suite, const char *path) {
    char known[PATH_MAX] = "", longer[PATH_MAX];
    if (realpath(path, longer)) return pool_print(&suite->pool, "%s", longer);
    if (*path != '/' && !realpath(".", known)) return path;
    for (const char *part = path; *(part += strspn(part, "/"));) {
        int length = (int)strcspn(part, "/");
        char *slash = strrchr(known, '/');
        if (length == 2 && strncmp(part, "..", 2) == 0) {
            if (slash) *slash = 0;
        } else if (length != 1 || *part != '.') {
            if (snprintf(longer, PATH_MAX, "%s/%.*s", known, length, part) >= PATH_MAX) return path;
            if (!realpath(longer, known)) memcpy(known, longer, strlen(longer) + 1);
        }
        part += length;
    }
    return pool_print(&suite->pool, "%s", known);
}

static bool check_names(const GoldenSuite *suite, const GoldenCase **by_name, tw_error *error) {
    for (uint32_t i = 1; i < suite->case_count; i++) {
        if (strcmp(by_name[i - 1]->name, by_name[i]->name) != 0) continue;
        return TW_FAIL(error, TW_ERROR_INVALID, "%s:%u: line %u already has a case named '%s'",
                       suite->path, by_name[i]->section->line, by_name[i - 1]->section->line,
                       by_name[i]->name);
    }
    return true;
}

bool plan_check(GoldenSuite *suite, tw_error *error) {
    for (GoldenCase *test = suite->cases; test < suite->cases + suite->case_count; test++) {
        test->golden_key = canonical_path(suite, test->golden);
        json_t *name = json_text(test->name);
        if (name) test->name_key = table_key_of_text(json_string_value(name), 0);
        json_decref(name);
        if (!test->golden_key || !test->name_key || !table_at(&suite->name_keys, test->name_key))
            return TW_OUT_OF_MEMORY(error);
    }
    const GoldenCase **by_name = plan_sort(suite, offsetof(GoldenCase, name));
    const bool sound = by_name ? check_names(suite, by_name, error) : TW_OUT_OF_MEMORY(error);
    free(by_name);
    return sound;
}

/* It follows from the golden's place under the suite's folder alone. So a case stays in its shard
   as others come and go and on every machine, and cases that share a golden stay together. */
static uint32_t shard_of(const GoldenCase *test, const char *folder, uint32_t shard_count) {
    const char *key = test->golden_key, *slash = strrchr(key, '/');
    size_t length = strlen(folder);
    if (strncmp(key, folder, length) == 0 && key[length] == '/') slash = key + length;
    if (slash) key = slash + 1;
    return (uint32_t)(XXH3_64bits(key, strlen(key)) % shard_count) + 1;
}

static bool is_named(const char *name, const char *filter) {
    return strcmp(filter, name) == 0 || fnmatch(filter, name, FNM_EXTMATCH) == 0;
}

bool plan_select(GoldenSuite *suite, const GoldenOptions *options, tw_error *error) {
    const char *filter = options->filter ? options->filter : "*";
    const char *folder = key_path(suite, ".", "");
    if (folder) folder = canonical_path(suite, folder);
    if (!folder) return TW_OUT_OF_MEMORY(error);
    uint32_t matched = 0, kept = 0;
    for (uint32_t i = 0; i < suite->case_count; i++) {
        GoldenCase *test = &suite->cases[i];
        if (!is_named(test->name, filter) && !is_named(test->section->name, filter)) continue;
        matched++;
        if (!options->shard || shard_of(test, folder, options->shard_count) == options->shard) {
            const GoldenCase skipped = suite->cases[kept];
            suite->cases[kept++] = *test;
            *test = skipped;
        }
    }
    suite->skipped_count = suite->case_count - kept;
    suite->case_count = kept;
    return matched || TW_FAIL(error, TW_ERROR_INVALID,
                              "%s: no case's whole name matches '%s'; * stands for any text",
                              suite->path, filter);
}
