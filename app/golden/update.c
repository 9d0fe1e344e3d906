#include "app/golden/update.h"

#include <stdlib.h>
#include <string.h>

#include "app/golden/plan.h"
#include "app/report/document.h"

static bool is_stale(const CaseResult *result) {
    return result->compared && result->match != MATCH_SAME;
}

static bool agree(const Results *results, const GoldenCase *const *cases, uint32_t count,
                  const GoldenCase *stale, tw_error *error) {
    const CaseResult *wanted = results_of(results, stale);
    for (uint32_t i = 0; i < count; i++) {
        const CaseResult *other = results_of(results, cases[i]);
        if (!other->compared || (other->hash == wanted->hash && other->width == wanted->width)) {
            continue;
        }
        return TW_FAIL(error, TW_ERROR_INVALID,
                       "'%s' and '%s' share the golden %s but render different pictures",
                       stale->name, cases[i]->name, stale->golden);
    }
    return true;
}

/* The cases are all those of one golden. */
static void update_golden(const Results *results, const GoldenCase *const *cases, uint32_t count) {
    uint32_t first = 0;
    while (first < count && !is_stale(results_of(results, cases[first]))) first++;
    if (first == count) return;
    const GoldenCase *stale = cases[first];
    Blob png = results_of(results, stale)->actual;
    tw_error error;
    bool written = agree(results, cases, count, stale, &error);
    if (written) {
        file_make_folders(stale->golden, 0777);
        written = document_save_bytes(results_blob(results, png), png.size, stale->golden, &error);
    }
    for (uint32_t i = first; i < count; i++) {
        CaseResult *result = results_of(results, cases[i]);
        if (!is_stale(result)) continue;
        result->updated = written;
        if (!written) result->error = error;
    }
}

bool update_goldens(const Results *results, tw_error *error) {
    const GoldenCase **sorted = plan_sort(results->suite, offsetof(GoldenCase, golden_key));
    if (!sorted) return TW_OUT_OF_MEMORY(error);
    uint32_t count = results->suite->case_count;
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && strcmp(sorted[first]->golden_key, sorted[end]->golden_key) == 0)
            end++;
        update_golden(results, sorted + first, end - first);
    }
    free(sorted);
    return true;
}
