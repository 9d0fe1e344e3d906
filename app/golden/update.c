#include "app/golden/update.h"

#include <stdlib.h>
#include <string.h>

#include "app/files/document.h"
#include "app/golden/plan.h"

static bool is_stale(const CaseResult *result) {
    return result->compared && result->comparison.match != MATCH_SAME;
}

static bool agree(const Results *results, const GoldenCase *const *cases, uint32_t count,
                  const GoldenCase *stale, tw_error *error) {
    const CaseResult *wanted = results_of(results, stale);
    for (uint32_t i = 0; i < count; i++) {
        const CaseResult *other = results_of(results, cases[i]);
        if (!other->compared ||
            (other->hash == wanted->hash && other->comparison.width == wanted->comparison.width)) {
            continue;
        }
        return TW_FAIL(error, TW_ERROR_INVALID,
                       "'%s' and '%s' share the golden %s but render different pictures",
                       stale->name, cases[i]->name, stale->golden);
    }
    return true;
}

/* A golden that keeps its pixels also keeps the cameras of the cases that did not run. */
static json_t *gather_cameras(const Results *results, const GoldenCase *const *cases,
                              uint32_t count, const CaseResult *source) {
    json_t *record = cameras_load(results_blob(results, source->cameras),
                                  is_stale(source) ? 0 : source->cameras.size);
    for (uint32_t i = 0; i < count; i++) {
        const CaseResult *result = results_of(results, cases[i]);
        if (result->compared) record = cameras_set(record, cases[i]->name, &result->camera);
    }
    return record;
}

static bool write_golden(const Results *results, const GoldenCase *const *cases, uint32_t count,
                         const GoldenCase *source, tw_error *error) {
    const CaseResult *result = results_of(results, source);
    const Blob picture = result->pictures[is_stale(result) ? ROLE_ACTUAL : ROLE_EXPECTED];
    size_t size = picture.size;
    uint8_t *png = cameras_annotate(gather_cameras(results, cases, count, result),
                                    results_blob(results, picture), &size);
    file_make_folders(source->golden, 0777);
    const bool written =
        png ? document_save_bytes(png, size, source->golden, error) : TW_OUT_OF_MEMORY(error);
    free(png);
    return written;
}

/* The cases are all those of one golden. */
static void update_golden(const Results *results, const GoldenCase *const *cases, uint32_t count) {
    const GoldenCase *stale = NULL, *unrecorded = NULL;
    for (uint32_t i = count; i--;) {
        if (is_stale(results_of(results, cases[i]))) stale = cases[i];
        if (result_lacks_camera(results_of(results, cases[i]))) unrecorded = cases[i];
    }
    if (!stale && !unrecorded) return;
    tw_error error;
    const bool written = (!stale || agree(results, cases, count, stale, &error)) &&
                         write_golden(results, cases, count, stale ? stale : unrecorded, &error);
    for (uint32_t i = 0; i < count; i++) {
        CaseResult *result = results_of(results, cases[i]);
        if (!is_stale(result) && !result_lacks_camera(result)) continue;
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
