#include "app/golden/accept.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/compare/report_folder.h"
#include "app/files/document.h"
#include "app/golden/inputs.h"
#include "base/require.h"
#include "images/image.h"

typedef struct Acceptance {
    const GoldenSuite *suite;
    Report checked;
    Table rows;    /* from a case's name key to its place in `checked`, from 1 */
    Table goldens; /* from a golden to the first of its cases that was compared, likewise */
    Table rivals;  /* and to one of them that had another picture */
    Outputs *inputs;
    bool knows_all_inputs;
} Acceptance;

static const CaseReport *row_in(const Acceptance *acceptance, const Table *table, uint64_t key) {
    const uint64_t *place = table_find(table, key);
    return place ? &acceptance->checked.cases[*place - 1] : NULL;
}

static bool enter(const Acceptance *acceptance, Table *table, uint64_t key, const CaseReport *row) {
    uint64_t *place = table_at(table, key);
    if (place) *place = (uint64_t)(row - acceptance->checked.cases) + 1;
    return place;
}

static bool index_rows(Acceptance *acceptance, tw_error *error) {
    const GoldenSuite *suite = acceptance->suite;
    bool done = true;
    for (uint32_t i = 0; done && i < acceptance->checked.case_count; i++) {
        const CaseReport *row = &acceptance->checked.cases[i];
        done = enter(acceptance, &acceptance->rows, table_key_of_text(row->name, 0), row);
    }
    for (uint32_t i = 0; done && i < suite->case_count + suite->skipped_count; i++) {
        const uint64_t golden = table_key_of_text(suite->cases[i].golden_key, 0);
        const CaseReport *row = row_in(acceptance, &acceptance->rows, suite->cases[i].name_key),
                         *first = row_in(acceptance, &acceptance->goldens, golden);
        if (row && row->compared && (!first || first->hash != row->hash))
            done =
                enter(acceptance, first ? &acceptance->rivals : &acceptance->goldens, golden, row);
    }
    return done || TW_OUT_OF_MEMORY(error);
}

typedef struct PictureFile {
    uint8_t *bytes; /* to be freed, even after a failure */
    size_t size;
    uint64_t hash;
    uint32_t width;
} PictureFile;

static bool read_picture_file(const char *path, PictureFile *file, tw_error *error) {
    tw_pixels picture = {0};
    const bool read = file_read(path, &file->bytes, &file->size, error) &&
                      picture_decode_deep(file->bytes, file->size, &picture, error) &&
                      picture_hash(&picture, &file->hash, error);
    file->width = picture.width;
    picture_free(&picture);
    if (!read) tw_error_prefix(error, "%s", path);
    return read;
}

/* Only the file that the check compared with may be replaced. If it has no record of cameras, it
   may yet be the texture of a case, which takes loading the models to learn. */
static bool check_replaceable(Acceptance *acceptance, const GoldenCase *test, const CaseReport *row,
                              const PictureFile *golden, tw_error *error) {
    const GoldenSuite *suite = acceptance->suite;
    REQUIRE(row->comparison.match != MATCH_NO_EXPECTED && golden->hash == row->expected_hash,
            "%s has changed since the check; check again, or use --update", test->golden);
    if (!acceptance->knows_all_inputs &&
        !png_find_text(golden->bytes, golden->size, CAMERAS_KEYWORD, &(size_t){0})) {
        inputs_spare_models(suite->cases, suite->case_count + suite->skipped_count,
                            acceptance->inputs);
        acceptance->knows_all_inputs = true;
    }
    return outputs_check(acceptance->inputs, error) &&
           inputs_check_golden(test, acceptance->inputs, error);
}

static bool accept_picture(Acceptance *acceptance, const GoldenCase *test, const CaseReport *row,
                           bool *written, tw_error *error) {
    const uint64_t key = table_key_of_text(test->golden_key, 0);
    const CaseReport *rival = row_in(acceptance, &acceptance->rivals, key);
    REQUIRE(!rival, "'%s' and '%s' share the golden %s but render different pictures",
            row_in(acceptance, &acceptance->goldens, key)->name, rival->name, test->golden);
    const char *path = row->pictures[ROLE_ACTUAL].path;
    const bool is_missing = access(test->golden, F_OK) != 0 && errno == ENOENT;
    PictureFile actual = {0}, golden = {0};
    bool done =
        read_picture_file(path, &actual, error) &&
        (actual.hash == row->hash ||
         TW_FAIL(error, TW_ERROR_INVALID, "%s is not the picture that was checked", path)) &&
        (is_missing || read_picture_file(test->golden, &golden, error));
    *written = done && (golden.hash != actual.hash || golden.width != actual.width);
    if (*written) {
        file_make_folders(test->golden, 0777);
        done = (is_missing || check_replaceable(acceptance, test, row, &golden, error)) &&
               document_save_bytes(actual.bytes, actual.size, test->golden, error);
    }
    free(actual.bytes);
    free(golden.bytes);
    return done;
}

/* What no picture can put right stays a failure. */
static void accept_case(Acceptance *acceptance, Report *report, const GoldenCase *test,
                        const CaseReport *checked) {
    CaseReport *row = report_add_case(report, test->name, test->golden);
    if (!row) return;
    row->line = test->section->line;
    const bool has_picture =
        checked->outcome == OUTCOME_FAILED && checked->pictures[ROLE_ACTUAL].path;
    bool written = false, is_over_budget = false;
    for (uint32_t i = 0; i < checked->budget_count; i++) is_over_budget |= !checked->budgets[i].met;
    tw_error error;
    char text[sizeof error.message + PATH_MAX];
    if (!has_picture) {
        row->outcome = OUTCOME_FAILED;
        snprintf(text, sizeof text, "there is no picture to accept: %s", checked->message);
    } else if (!accept_picture(acceptance, test, checked, &written, &error)) {
        row->outcome = OUTCOME_ERROR;
        snprintf(text, sizeof text, "%s", error.message);
    } else {
        row->outcome = is_over_budget ? OUTCOME_FAILED : written ? OUTCOME_UPDATED : OUTCOME_PASSED;
        snprintf(text, sizeof text, "%s %s%s", written ? "wrote" : "kept", test->golden,
                 is_over_budget ? ", but a budget is still broken" : "");
    }
    row->message = report_keep(report, text);
}

static bool accept_all(Acceptance *acceptance, Report *report, const char *folder,
                       tw_error *error) {
    const GoldenSuite *suite = acceptance->suite;
    REQUIRE(
        report_folder_has_index(folder),
        "%s has no results; a check that fails leaves them, and --results DIR names their folder",
        folder);
    if (!report_folder_read(&acceptance->checked, folder, error) || !index_rows(acceptance, error))
        return false;
    for (uint32_t i = 0; i < suite->case_count; i++) {
        const CaseReport *checked = row_in(acceptance, &acceptance->rows, suite->cases[i].name_key);
        if (checked && checked->outcome >= OUTCOME_FAILED)
            accept_case(acceptance, report, &suite->cases[i], checked);
    }
    if (report->out_of_memory) return TW_OUT_OF_MEMORY(error);
    REQUIRE(report->case_count, "none of the chosen cases has failed in %s", folder);
    return true;
}

bool accept_results(Report *report, const GoldenSuite *suite, const char *folder, Outputs *inputs,
                    tw_error *error) {
    Acceptance acceptance = {suite, .inputs = inputs};
    const bool done = accept_all(&acceptance, report, folder, error);
    report_free(&acceptance.checked);
    free(acceptance.rows.entries);
    free(acceptance.goldens.entries);
    free(acceptance.rivals.entries);
    return done;
}
