#include "app/golden/check.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "app/auxiliary.h"
#include "app/png.h"

typedef struct Check {
    Checker *checker;
    Stand *stand;
    const GoldenCase *test;
    const Results *results;
    CaseResult *result;
    tw_error *error;
} Check;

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

static bool name_suspect(const Check *check, Suspect *suspect, uint32_t object) {
    suspect->object = object;
    if (!object) return true;
    const Scene *scene = &check->stand->player.scene;
    RenderObject found = renderer_object(check->stand->pipeline.renderer, object);
    uint32_t material = scene->primitives[found.primitive].material;
    return keep_name(check, &suspect->node_name, scene->nodes[found.node].name) &&
           keep_name(check, &suspect->material_name, scene->materials[material].name);
}

static bool rank_suspects(const Check *check, uint64_t *pixels, size_t count) {
    CaseResult *result = check->result;
    for (size_t i = 0; i < count; i++) result->object_count += pixels[i] > 0;
    while (result->suspect_count < MAX_SUSPECTS && result->suspect_count < result->object_count) {
        uint32_t most = 0;
        for (uint32_t i = 1; i < count; i++) most = pixels[i] > pixels[most] ? i : most;
        Suspect *suspect = &result->suspects[result->suspect_count];
        suspect->pixels = pixels[most];
        pixels[most] = 0;
        if (!name_suspect(check, suspect, most)) return false;
        result->suspect_count++;
    }
    return true;
}

/* `changes` is a picture from picture_mark_changes. */
static bool find_suspects(const Check *check, const tw_pixels *changes) {
    if (!stand_add_auxiliary(check->stand, check->error)) return false;
    const tw_pixels *image = &check->stand->frame.objects;
    size_t count = auxiliary_object_count(&check->stand->player.scene) + 1;
    uint64_t *pixels = calloc(count, sizeof *pixels);
    if (!pixels) return TW_OUT_OF_MEMORY(check->error);
    for (uint32_t y = 0; y < image->height; y++) {
        const uint32_t *objects = (const uint32_t *)picture_row(image, y);
        for (uint32_t x = 0; x < image->width; x++) {
            pixels[objects[x]] += picture_is_marked(changes, x, y);
        }
    }
    bool ranked = rank_suspects(check, pixels, count);
    free(pixels);
    return ranked;
}

static bool explain_changes(const Check *check, const tw_pixels *actual, const tw_pixels *golden) {
    tw_pixels changes;
    bool done = picture_mark_changes(golden, actual, check->test->options.tolerance, &changes,
                                     check->error) &&
                keep_picture(check, &check->result->changes, &changes) &&
                find_suspects(check, &changes);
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

/* Leaves `golden` empty if there is none, or if --update is to replace a spoiled one. */
static bool read_golden(const Check *check, tw_pixels *golden) {
    struct stat status;
    *golden = (tw_pixels){0};
    bool exists = stat(check->test->golden, &status) == 0;
    if (!exists && errno == ENOENT) return true;
    tw_error error;
    if (picture_read(check->test->golden, golden, &error)) return true;
    if (check->test->options.golden.update && exists && S_ISREG(status.st_mode) &&
        error.status == TW_ERROR_INVALID) {
        return true;
    }
    *check->error = error;
    return false;
}

static bool judge(const Check *check, const RenderedFrame *frame) {
    CaseResult *result = check->result;
    const tw_pixels *actual = &frame->pixels;
    result->counters = frame->counters;
    result->width = actual->width;
    result->height = actual->height;
    tw_pixels golden;
    if (!picture_hash(actual, &result->hash, check->error) || !read_golden(check, &golden)) {
        return false;
    }
    result->match = compare(check, actual, &golden);
    bool done = result->match == MATCH_SAME ||
                (keep_picture(check, &result->actual, actual) &&
                 (!golden.data || keep_picture(check, &result->expected, &golden)) &&
                 (result->match != MATCH_DIFFERS || explain_changes(check, actual, &golden)));
    picture_free(&golden);
    return done;
}

void checker_close(Checker *checker) {
    stand_close(&checker->stand);
    document_close(&checker->warnings);
}

static void keep_warning(void *stream, const char *message) {
    fwrite(message, 1, strlen(message) + 1, stream);
}

static bool render(const Check *check) {
    Checker *checker = check->checker;
    Options options = check->test->options;
    if (!options.host.threads) options.host.threads = checker->threads;
    if (!stand_can_reuse(check->stand, &options)) {
        checker_close(checker);
        if (!document_open(&checker->warnings, check->error)) return false;
        checker->sink = (SceneWarnings){keep_warning, checker->warnings.stream};
        check->stand->warnings = &checker->sink;
    }
    Document lines = {0};
    bool done = !options.stats || document_open(&lines, check->error);
    check->stand->stats = lines.stream;
    done = done && stand_run(check->stand, check->test->name, &options, check->error);
    check->stand->stats = NULL;
    done = done && (!options.stats || (document_flush(&lines, check->error) &&
                                       results_add(check->results, &check->result->stats,
                                                   lines.text, lines.size, check->error)));
    document_close(&lines);
    return done;
}

void check_case(Checker *checker, const GoldenCase *test, const Results *results) {
    CaseResult *result = results_of(results, test);
    const Check check = {checker, &checker->stand, test, results, result, &result->error};
    const bool rendered = render(&check);
    if (!keep_warnings(&check) || !rendered) return;
    if (test->options.strict && result->warnings.size) {
        tw_error_set(&result->error, TW_ERROR_INVALID, "a warning is an error under strict: %s",
                     test->warning ? test->warning : checker->warnings.text);
        return;
    }
    const RenderedFrame frame = checker->stand.frame; /* judging may draw again */
    result->compared = judge(&check, &frame);
}
