#include "app/compare/merge.h"

#include <stdlib.h>
#include <string.h>

#include "app/compare/report_folder.h"
#include "base/require.h"

static int compare_cases(const void *a, const void *b) {
    const CaseReport *first = a, *second = b;
    const int order = (first->index > second->index) - (first->index < second->index);
    return order ? order : strcmp(first->name, second->name);
}

/* The place of a shard among those that have been read, or else `count`. */
static uint32_t find_shard(const uint32_t *shards, uint32_t count, uint32_t shard) {
    uint32_t index = 0;
    while (index < count && shards[index] != shard) index++;
    return index;
}

static void add_missing(Report *report, const uint32_t *shards, uint32_t count) {
    uint32_t missing = 1;
    while (find_shard(shards, count, missing) < count) missing++;
    char text[128];
    snprintf(text, sizeof text, "only %u of the %u shards have results; shard %u has none", count,
             report->shard_count, missing);
    CaseReport *test = report_add_case(report, "the shards", "");
    if (!test) return;
    test->outcome = OUTCOME_ERROR;
    test->message = report_keep(report, text);
}

bool merge_folders(Report *report, const char *const *folders, uint32_t count, tw_error *error) {
    uint32_t shards[OPTIONS_MAX_OPERANDS];
    for (uint32_t i = 0; i < count; i++) {
        const Report earlier = *report;
        if (!report_folder_read(report, folders[i], error)) return false;
        /* Each machine may have the checkout in another place. */
        REQUIRE(!i || strcmp(basename(earlier.title), basename(report->title)) == 0,
                "%s has the results of %s, and %s those of %s", folders[0], earlier.title,
                folders[i], report->title);
        REQUIRE(!i || earlier.shard_count == report->shard_count,
                "%s and %s are not cut into the same number of shards", folders[0], folders[i]);
        const uint32_t same = find_shard(shards, i, report->shard);
        REQUIRE(same == i, "%s and %s have the same part of the suite", folders[same], folders[i]);
        shards[i] = report->shard;
    }
    if (count < report->shard_count) add_missing(report, shards, count);
    report->shard = report->shard_count = 0;
    if (report->case_count)
        qsort(report->cases, report->case_count, sizeof *report->cases, compare_cases);
    return !report->out_of_memory || TW_OUT_OF_MEMORY(error);
}
