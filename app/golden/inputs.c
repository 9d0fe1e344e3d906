#include "app/golden/inputs.h"

#include <string.h>
#include <unistd.h>

#include "scenes/load.h"

void inputs_note_named(const GoldenCase *test, const FileSink *sink) {
    const RunRequest request = case_request(test);
    run_request_note_inputs(&request, sink);
    file_note(sink, test->section->options.match.mask, "the mask");
}

void inputs_note_found(const Results *results, const FileSink *sink) {
    for (uint32_t i = 0; i < results->suite->case_count; i++) {
        const Blob inputs = results->cases[i].inputs;
        for (const char *path = results_blob(results, inputs), *end = path + inputs.size;
             path < end;) {
            const char *role = path + strlen(path) + 1;
            file_note(sink, path, role);
            path = role + strlen(role) + 1;
        }
    }
}

bool inputs_check_golden(const GoldenCase *test, const Outputs *reports, tw_error *error) {
    const char *role = file_set_role(&reports->inputs, test->golden);
    return !role || TW_FAIL(error, TW_ERROR_INVALID,
                            "the golden %s is %s; give the case another with 'expected ='",
                            test->golden, role);
}

bool inputs_spare_suite(const GoldenSuite *suite, Outputs *reports, FileSet *goldens,
                        tw_error *error) {
    const FileSink sink = outputs_sparing(reports);
    const GoldenCase *const end = suite->cases + suite->case_count;
    outputs_spare(reports, suite->path, "the suite");
    for (const GoldenCase *test = suite->cases; test < end; test++) inputs_note_named(test, &sink);
    for (const GoldenCase *test = suite->cases; test < end; test++) {
        if (!file_set_add(goldens, test->golden, "a golden")) return TW_OUT_OF_MEMORY(error);
        if (inputs_check_golden(test, reports, error)) continue;
        tw_error_prefix(error, "%s:%u", suite->path, test->section->line);
        return false;
    }
    return true;
}

/* A file that holds a record of cameras is known to be a golden. */
static bool may_replace_stranger(const Results *results, const GoldenCase *test) {
    const CaseResult *result = results_of(results, test);
    return test->section->options.golden.update && result->compared && !result->cameras.size &&
           (result->comparison.match != MATCH_SAME || result_lacks_camera(result)) &&
           access(test->golden, F_OK) == 0;
}

void inputs_spare_models(const GoldenCase *cases, uint32_t count, Outputs *reports) {
    for (uint32_t i = 0; i < count; i++) {
        RunRequest request = case_request(&cases[i]);
        if (!request.scene || (i && cases[i].source == cases[i - 1].source &&
                               cases[i].section == cases[i - 1].section))
            continue;
        request.load.inputs = outputs_sparing(reports);
        Scene scene = {0};
        /* One that fails has still named its files. */
        if (scene_load(&scene, request.scene, &request.load, NULL, NULL)) scene_free(&scene);
    }
}

void inputs_spare_found(const Results *results, Outputs *reports) {
    const GoldenSuite *suite = results->suite;
    /* Loading takes time, so the models of the cases that did not run are opened only if need be.
     */
    bool needs_skipped = false;
    for (uint32_t i = 0; i < suite->case_count; i++)
        needs_skipped |= may_replace_stranger(results, &suite->cases[i]);
    if (needs_skipped)
        inputs_spare_models(suite->cases + suite->case_count, suite->skipped_count, reports);
    const FileSink sink = outputs_sparing(reports);
    inputs_note_found(results, &sink);
    for (uint32_t i = 0; i < suite->case_count; i++) {
        CaseResult *result = &results->cases[i];
        tw_error error;
        if (!inputs_check_golden(&suite->cases[i], reports, &error))
            *result =
                (CaseResult){.error = error, .seconds = result->seconds, .inputs = result->inputs};
    }
}
