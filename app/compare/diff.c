#include "app/compare/diff.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/compare/report_folder.h"
#include "app/files/pattern.h"
#include "base/clock.h"
#include "base/require.h"
#include "images/png_write.h"

static bool keep_png(Report *report, const tw_pixels *pixels, ReportPicture *picture,
                     tw_error *error) {
    uint8_t *png;
    size_t size;
    if (!png_encode(pixels, &png, &size, error)) return false;
    uint8_t *kept = pool_allocate(&report->pool, size);
    if (kept) *picture = (ReportPicture){memcpy(kept, png, size), .size = size};
    free(png);
    return kept || TW_OUT_OF_MEMORY(error);
}

/* A NULL path leaves the picture empty. A browser may not know a format other than PNG, so such a
   picture is shown from a copy. */
static bool read_side(Report *report, const char *path, tw_pixels *pixels, uint64_t *hash,
                      ReportPicture *shown, tw_error *error) {
    if (!path) return true;
    uint8_t *bytes;
    size_t size;
    *shown = (ReportPicture){.path = path};
    const bool read =
        file_read(path, &bytes, &size, error) && picture_decode_deep(bytes, size, pixels, error) &&
        picture_hash(pixels, hash, error) &&
        (strncmp((const char *)bytes, "\x89PNG", 4) == 0 || keep_png(report, pixels, shown, error));
    free(bytes);
    if (!read) tw_error_prefix(error, "%s", path);
    return read;
}

/* Either of the pair's paths may be NULL. */
static bool compare_pair(Report *report, CaseReport *test, const DiffRequest *pair,
                         ChangesWanted wanted, tw_error *error) {
    const FileSink inputs = outputs_sparing(pair->outputs);
    file_note(&inputs, pair->expected, "an expected picture");
    file_note(&inputs, pair->actual, "an actual picture");
    file_note(&inputs, pair->match.mask, "the mask");
    const double start = clock_milliseconds();
    tw_pixels expected = {0}, actual = {0}, changes = {0};
    ReportPicture shown[ROLE_COUNT] = {0};
    test->compared =
        read_side(report, pair->expected, &expected, &test->expected_hash, &shown[ROLE_EXPECTED],
                  error) &&
        read_side(report, pair->actual, &actual, &test->hash, &shown[ROLE_ACTUAL], error) &&
        comparison_make(&test->comparison, &expected, &actual, &pair->match, wanted, &changes,
                        error) &&
        (!changes.data || keep_png(report, &changes, &shown[ROLE_DIFFERENCE], error));
    const bool differs = test->compared && test->comparison.match != MATCH_SAME;
    if (differs || changes.data) memcpy(test->pictures, shown, sizeof shown);
    if (differs) {
        test->outcome = OUTCOME_FAILED;
        test->message = !expected.data ? "new: there is no expected picture"
                        : !actual.data
                            ? "missing: there is no actual picture"
                            : report_keep(report, comparison_describe(&test->comparison).text);
    }
    picture_free(&expected);
    picture_free(&actual);
    free(changes.data);
    test->seconds = (clock_milliseconds() - start) / 1e3;
    return test->compared;
}

bool diff_files(Report *report, const DiffRequest *request, tw_error *error) {
    CaseReport *test = report_add_case(report, basename(request->actual), request->expected);
    return test ? compare_pair(report, test, request, CHANGES_ALWAYS, error)
                : TW_OUT_OF_MEMORY(error);
}

static const char *path_in(Report *report, const char *folder, const char *name) {
    size_t length = strlen(folder);
    while (length && folder[length - 1] == '/') length--;
    const char *path = pool_print(&report->pool, "%.*s/%s", (int)length, folder, name);
    report->out_of_memory |= !path;
    return path ? path : "";
}

static void add_pair(Report *report, const DiffRequest *folders, const char *name, bool is_expected,
                     bool is_actual) {
    DiffRequest pair = *folders;
    pair.expected = path_in(report, folders->expected, name);
    pair.actual = path_in(report, folders->actual, name);
    /* An earlier run may have left its results inside one of the folders. */
    if (report_folder_holds(pair.expected) || report_folder_holds(pair.actual)) return;
    CaseReport *test = report_add_case(report, name, pair.expected);
    if (!test) return;
    test->index = report->case_count - 1;
    if (!is_expected) pair.expected = NULL;
    if (!is_actual) pair.actual = NULL;
    if (pair.match.mask && file_is_folder(pair.match.mask)) {
        pair.match.mask = path_in(report, pair.match.mask, name);
        if (access(pair.match.mask, F_OK) != 0) pair.match.mask = NULL;
    }
    tw_error error;
    if (compare_pair(report, test, &pair, CHANGES_ON_FAILURE, &error)) return;
    test->outcome = OUTCOME_ERROR;
    test->message = report_keep(report, error.message);
}

bool diff_folders(Report *report, const DiffRequest *request, tw_error *error) {
    static const char pictures[] = "**/*.png";
    PathList expected = {0}, actual = {0};
    const bool found = pattern_find(request->expected, pictures, &report->pool, &expected, error) &&
                       pattern_find(request->actual, pictures, &report->pool, &actual, error);
    /* Both lists are sorted, so they are walked in step. */
    for (uint32_t e = 0, a = 0; found && (e < expected.count || a < actual.count);) {
        const int order = e == expected.count ? 1
                          : a == actual.count ? -1
                                              : strcmp(expected.paths[e], actual.paths[a]);
        add_pair(report, request, order <= 0 ? expected.paths[e] : actual.paths[a], order <= 0,
                 order >= 0);
        e += order <= 0;
        a += order >= 0;
    }
    free(expected.paths);
    free(actual.paths);
    if (!found) return false;
    if (report->out_of_memory) return TW_OUT_OF_MEMORY(error);
    REQUIRE(report->case_count, "neither %s nor %s holds a PNG", request->expected,
            request->actual);
    return true;
}
