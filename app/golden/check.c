#include "app/golden/check.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/run/auxiliary.h"
#include "images/image.h"
#include "images/png_write.h"

typedef struct Check {
    Checker *checker;
    Session *session;
    const GoldenCase *test;
    const Results *results;
    CaseResult *result;
    tw_error *error;
} Check;

typedef struct Golden {
    tw_pixels picture; /* empty if there is none */
    FittedCamera camera;
    bool camera_is_own;
} Golden;

static bool keep_warnings(const Check *check) {
    Document *loading = &check->checker->warnings, all;
    const char *own = check->test->warning;
    if (!loading->stream) return true;
    bool kept = document_open(&all, check->error) && document_flush(loading, check->error);
    if (kept) {
        if (own) fwrite(own, 1, strlen(own) + 1, all.stream);
        fwrite(loading->text, 1, loading->size, all.stream);
        kept =
            document_flush(&all, check->error) &&
            results_add(check->results, &check->result->warnings, all.text, all.size, check->error);
    }
    document_close(&all);
    return kept;
}

static bool keep_picture(const Check *check, Blob *blob, const tw_pixels *picture) {
    uint8_t *png;
    size_t size;
    bool kept = png_encode_with(picture, (PngOptions){.threads = check->checker->threads}, &png,
                                &size, check->error) &&
                results_add(check->results, blob, png, size, check->error);
    free(png);
    return kept;
}

static bool keep_name(const Check *check, Blob *blob, const char *name) {
    return !name || results_add(check->results, blob, name, strlen(name) + 1, check->error);
}

static bool name_changed_object(const Check *check, ChangedObject *changed, uint32_t object) {
    changed->object = object;
    if (!object) return true;
    const DrawName name = renderer_name(check->session->source.renderer, object);
    return keep_name(check, &changed->node_name, name.object) &&
           keep_name(check, &changed->material_name, name.material);
}

static bool rank_changed_objects(const Check *check, uint64_t *pixels, size_t count) {
    CaseResult *result = check->result;
    for (size_t i = 0; i < count; i++) result->object_count += pixels[i] > 0;
    while (result->changed_count < MAX_CHANGED_OBJECTS &&
           result->changed_count < result->object_count) {
        uint32_t most = 0;
        for (uint32_t i = 1; i < count; i++) most = pixels[i] > pixels[most] ? i : most;
        ChangedObject *changed = &result->changed_objects[result->changed_count];
        changed->pixels = pixels[most];
        pixels[most] = 0;
        if (!name_changed_object(check, changed, most)) return false;
        result->changed_count++;
    }
    return true;
}

/* `changes` is a picture from picture_mark_changes. */
static bool find_changed_objects(const Check *check, const tw_pixels *changes) {
    if (!player_has_model(&check->session->player)) return true;
    if (!session_add_auxiliary(check->session, check->error)) return false;
    const tw_pixels *image = &check->session->frame.auxiliary.objects;
    size_t count = auxiliary_object_count(&check->session->player.scene) + 1;
    uint64_t *pixels = calloc(count, sizeof *pixels);
    if (!pixels) return TW_OUT_OF_MEMORY(check->error);
    for (uint32_t y = 0; y < image->height; y++) {
        const uint32_t *objects = (const uint32_t *)picture_row(image, y);
        for (uint32_t x = 0; x < image->width; x++) {
            pixels[objects[x]] += picture_is_marked(changes, x, y);
        }
    }
    bool ranked = rank_changed_objects(check, pixels, count);
    free(pixels);
    return ranked;
}

static bool explain_changes(const Check *check, const tw_pixels *actual, const tw_pixels *golden) {
    tw_pixels changes;
    bool done = picture_mark_changes(golden, actual, check->test->options.tolerance, &changes,
                                     check->error) &&
                keep_picture(check, &check->result->changes, &changes) &&
                find_changed_objects(check, &changes);
    free(changes.data);
    return done;
}

static Match compare(const Check *check, const tw_pixels *actual, const tw_pixels *golden) {
    CaseResult *result = check->result;
    result->golden_width = golden->width;
    result->golden_height = golden->height;
    if (!golden->data) return MATCH_NO_GOLDEN;
    if (golden->width != actual->width || golden->height != actual->height) return MATCH_OTHER_SIZE;
    result->difference = picture_compare(golden, actual, check->test->options.tolerance);
    return result->difference.pixels > check->test->tolerated_pixels ? MATCH_DIFFERS : MATCH_SAME;
}

static bool decode_golden(const Check *check, const uint8_t *bytes, size_t size, Golden *golden,
                          tw_error *error) {
    size_t length = 0;
    const char *record = png_find_text(bytes, size, CAMERAS_KEYWORD, &length);
    return (!record ||
            (cameras_find(record, length, check->results->suite, check->test->name, &golden->camera,
                          &golden->camera_is_own, error) &&
             results_add(check->results, &check->result->cameras, record, length, error))) &&
           picture_decode(bytes, size, &golden->picture, error);
}

/* Leaves `golden` empty if there is none, or if --update is to replace a spoiled one. */
static bool read_golden(const Check *check, Golden *golden) {
    const char *path = check->test->golden;
    if (access(path, F_OK) != 0 && errno == ENOENT) return true;
    uint8_t *bytes;
    size_t size;
    tw_error error;
    const bool readable = file_read(path, &bytes, &size, &error),
               sound = readable && decode_golden(check, bytes, size, golden, &error);
    free(bytes);
    if (sound) return true;
    *golden = (Golden){0};
    if (check->test->options.golden.update && readable && error.status == TW_ERROR_INVALID)
        return true;
    return TW_FAIL(check->error, error.status, "%s: %s", path, error.message);
}

static bool measure_budgets(const Check *check, const FrameResult *frame) {
    const GoldenCase *test = check->test;
    double *values = calloc((size_t)test->budget_count + 1, sizeof *values);
    bool done = values || TW_OUT_OF_MEMORY(check->error);
    for (uint32_t i = 0; done && i < test->budget_count; i++)
        done = budget_measure(&test->budgets[i], &test->options.run.gpu, frame, &values[i],
                              check->error);
    done = done && results_add(check->results, &check->result->budget_values, values,
                               test->budget_count * sizeof *values, check->error);
    free(values);
    return done;
}

/* Notes all that depends on the last frame alone. */
static bool describe_frame(const Check *check) {
    CaseResult *result = check->result;
    const FrameResult *frame = &check->session->frame;
    result->width = frame->whole.pixels.width;
    result->height = frame->whole.pixels.height;
    result->camera = fitted_camera_of(&check->session->player, &check->test->options.run);
    return picture_hash(&frame->whole.pixels, &result->hash, check->error) &&
           measure_budgets(check, frame);
}

static bool judge(const Check *check, const tw_pixels *golden) {
    CaseResult *result = check->result;
    const tw_pixels actual = check->session->frame.whole.pixels; /* explaining draws again */
    result->match = compare(check, &actual, golden);
    if (result->match != MATCH_SAME) {
        return keep_picture(check, &result->actual, &actual) &&
               (!golden->data || keep_picture(check, &result->expected, golden)) &&
               (result->match != MATCH_DIFFERS || explain_changes(check, &actual, golden));
    }
    /* The golden's own pixels are written again with the camera, as the two may differ a little. */
    return !check->test->options.golden.update || result->camera_is_recorded ||
           !fitted_camera_exists(&result->camera) || keep_picture(check, &result->expected, golden);
}

void checker_close(Checker *checker) {
    session_close(&checker->session);
    document_close(&checker->warnings);
}

static void keep_warning(void *stream, const char *message) {
    fwrite(message, 1, strlen(message) + 1, stream);
}

static void keep_input(void *checker, const char *path, const char *role) {
    fprintf(((Checker *)checker)->inputs.stream, "%s%c%s%c", path, 0, role, 0);
}

static bool render(const Check *check, RunRequest request) {
    Checker *checker = check->checker;
    if (!request.host.threads) request.host.threads = checker->threads;
    request.load.inputs = (FileSink){keep_input, checker};
    if (!session_can_reuse(check->session, &request)) {
        checker_close(checker);
        if (!document_open(&checker->warnings, check->error)) return false;
        checker->sink = (Warnings){keep_warning, checker->warnings.stream};
        check->session->warnings = &checker->sink;
    }
    Document lines = {0};
    bool done = !check->test->options.files.stats || document_open(&lines, check->error);
    check->session->stats = lines.stream;
    done = done && session_run(check->session, check->test->name, &request, check->error);
    check->session->stats = NULL;
    done = done && (!check->test->options.files.stats ||
                    (document_flush(&lines, check->error) &&
                     results_add(check->results, &check->result->stats, lines.text, lines.size,
                                 check->error)));
    document_close(&lines);
    return done;
}

static bool check_strict(const Check *check) {
    const GoldenCase *test = check->test;
    return !test->options.files.strict || !check->result->warnings.size ||
           TW_FAIL(check->error, TW_ERROR_INVALID, "a warning is an error under strict: %s",
                   test->warning ? test->warning : check->checker->warnings.text);
}

/* A new golden is what `render` would write, so its camera is fitted to the model as it is now. */
static bool refit(const Check *check) {
    CaseResult *result = check->result;
    const FittedCamera recorded = result->camera;
    if (!render(check, check->test->options.run) || !describe_frame(check)) return false;
    result->camera_is_refitted =
        tw_dvec3_length(tw_dvec3_sub(recorded.eye, result->camera.eye)) > 0 ||
        tw_dvec3_length(tw_dvec3_sub(recorded.target, result->camera.target)) > 0;
    return keep_picture(check, &result->actual, &check->session->frame.whole.pixels);
}

static bool check_against(const Check *check, const Golden *golden) {
    CaseResult *result = check->result;
    RunRequest request = check->test->options.run;
    const bool recorded = fitted_camera_apply(&golden->camera, &request);
    result->camera_is_recorded = recorded && golden->camera_is_own;
    const bool rendered = render(check, request);
    return keep_warnings(check) && rendered && check_strict(check) && describe_frame(check) &&
           judge(check, &golden->picture) &&
           (!check->test->options.golden.update || !recorded || result->match == MATCH_SAME ||
            refit(check));
}

void check_case(Checker *checker, const GoldenCase *test, const Results *results) {
    CaseResult *result = results_of(results, test);
    const Check check = {checker, &checker->session, test, results, result, &result->error};
    Document *inputs = &checker->inputs;
    Golden golden = {0};
    if (document_open(inputs, check.error)) {
        /* The scene is loaded even without a readable golden, to learn which files it names. */
        const bool readable = read_golden(&check, &golden),
                   compared = check_against(&check, &golden);
        result->compared =
            document_flush(inputs, check.error) &&
            results_add(results, &result->inputs, inputs->text, inputs->size, check.error) &&
            readable && compared;
    }
    picture_free(&golden.picture);
    document_close(inputs);
}
