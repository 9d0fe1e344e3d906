#include "app/golden/unused.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "app/compare/report_folder.h"
#include "app/files/pattern.h"
#include "app/golden/inputs.h"

typedef struct Search {
    const GoldenSuite *suite;
    Report *report;
    Table known; /* files by their inodes, and the folders that have been searched by their paths */
} Search;

/* Returns false if it was known already. */
static bool learn(Search *search, uint64_t key) {
    uint64_t *times = table_at(&search->known, key);
    search->report->out_of_memory |= !times;
    return times && !(*times)++;
}

static bool learn_file(Search *search, const char *path) {
    struct stat status;
    char device[24];
    if (stat(path, &status) != 0) return false;
    snprintf(device, sizeof device, "%ju", (uintmax_t)status.st_dev);
    return learn(search, table_key_of_text(device, status.st_ino));
}

static void note_file(void *search, const char *path, const char *role) {
    (void)role;
    learn_file(search, path);
}

static void add_unused(const Search *search, const char *path) {
    report_add_unused(search->report, path);
    CaseReport *row =
        search->suite->unused == UNUSED_FAIL ? report_add_case(search->report, path, path) : NULL;
    if (!row) return;
    row->outcome = OUTCOME_FAILED;
    row->message = "no case uses this golden";
    row->index = search->suite->case_count + search->suite->skipped_count;
}

/* `folder` is empty or ends with a slash. One that does not exist yet has no goldens. */
static bool search_folder(Search *search, const char *folder, bool deeply, tw_error *error) {
    const char *start = *folder ? folder : ".";
    if (!learn(search, table_key_of_text(folder, deeply)) || !file_is_folder(start)) return true;
    Pool pool = {0};
    PathList found = {0};
    /* A folder that cannot be listed costs only a note, unless the suite is to fail over it. */
    const bool done = pattern_find(start, deeply ? "**/*.png" : "*.png", &pool, &found, error) ||
                      search->suite->unused != UNUSED_FAIL;
    for (uint32_t i = 0; i < found.count; i++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s%s", folder, found.paths[i]);
        if (learn_file(search, path) && !report_folder_holds(path)) add_unused(search, path);
    }
    free(found.paths);
    pool_free(&pool);
    return done;
}

bool unused_report(Report *report, const Results *results, const GoldenOptions *options,
                   tw_error *error) {
    const GoldenSuite *suite = results->suite;
    if (suite->unused == UNUSED_IGNORE || options->filter || options->shard > 1) return true;
    const GoldenCase *const end = suite->cases + suite->case_count + suite->skipped_count;
    Search search = {suite, .report = report};
    const FileSink used = {note_file, &search};
    inputs_note_found(results, &used);
    for (const GoldenCase *test = suite->cases; test < end; test++) {
        inputs_note_named(test, &used);
        learn_file(&search, test->golden);
    }
    bool done = true;
    for (const GoldenCase *test = suite->cases; done && test < end; test++) {
        char beside[PATH_MAX];
        snprintf(beside, sizeof beside, "%.*s", (int)(basename(test->golden) - test->golden),
                 test->golden);
        /* Among a suite's other files, a PNG may be the texture of a case that has not run. */
        if (test->section->goldens) {
            done = search_folder(&search, test->section->goldens, true, error);
        } else if (!suite->skipped_count) {
            done = search_folder(&search, beside, false, error);
        }
    }
    free(search.known.entries);
    return done && (!report->out_of_memory || TW_OUT_OF_MEMORY(error));
}
