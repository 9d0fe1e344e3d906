#include "app/golden/check.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/golden/culprits.h"
#include "app/run/auxiliary.h"
#include "images/image.h"
#include "images/png_write.h"

typedef struct Golden {
    tw_pixels picture; /* empty if there is none */
    uint8_t *file;
    const char *record; /* of its cameras, within the file; or NULL */
    size_t record_length;
    ShaderRecord shaders;
    FittedCamera camera;
    bool camera_is_own;
} Golden;

typedef struct Check {
    Checker *checker;
    Session *session;
    const GoldenCase *test;
    const Options *options;
    const Results *results;
    CaseResult *result;
    tw_error *error;
    Golden golden;
    tw_pixels actual;    /* the session's own picture, or `auxiliary` */
    tw_pixels auxiliary; /* decoded from the very file that `render` would write */
} Check;

static bool keep(const Check *check, Blob *blob, const void *bytes, size_t size) {
    return results_add(check->results, blob, bytes, size, check->error);
}

static bool keep_text(const Check *check, Blob *blob, const char *text) {
    return keep(check, blob, text, strlen(text) + 1);
}

static bool keep_warnings(const Check *check) {
    Document *loading = &check->checker->warnings, all;
    const char *own = check->test->section->warning;
    if (!loading->stream) return true;
    bool kept = document_open(&all, check->error) && document_flush(loading, check->error);
    if (kept) {
        if (own) fwrite(own, 1, strlen(own) + 1, all.stream);
        fwrite(loading->text, 1, loading->size, all.stream);
        kept = document_flush(&all, check->error) &&
               keep(check, &check->result->warnings, all.text, all.size);
    }
    document_close(&all);
    return kept;
}

/* Only depth has 16 bits, and that is gray. The caller frees `*png`, even after a failure. */
static bool encode(const Check *check, const tw_pixels *picture, uint8_t **png, size_t *size) {
    const PngOptions options = {picture_is_deep(picture), .threads = check->checker->threads};
    *png = NULL;
    if (!options.gray16) return png_encode_with(picture, options, png, size, check->error);
    tw_pixels grays;
    if (!picture_create(&grays, picture->width, picture->height, 2, check->error)) return false;
    const uint16_t(*deep)[4] = picture->data;
    uint16_t *gray = grays.data;
    for (size_t i = 0; i < (size_t)picture->width * picture->height; i++)
        gray[i] = htobe16(deep[i][0]);
    const bool encoded = png_encode_with(&grays, options, png, size, check->error);
    free(grays.data);
    return encoded;
}

/* An actual picture records its camera or its shaders, so that it can become the golden. Under
   --update the cameras of all the cases that share the golden are added later. */
static uint8_t *annotate(const Check *check, const uint8_t *png, size_t *size) {
    const Player *player = &check->session->player;
    if (!player_has_model(player))
        return shaders_annotate(&capture_copies_contents(player->capture)->list, png, size);
    if (check->options->golden.update) return cameras_annotate(cameras_load(NULL, 0), png, size);
    json_t *record = cameras_load(check->golden.record, check->golden.record_length);
    return cameras_annotate(cameras_set(record, check->test->name, &check->result->camera), png,
                            size);
}

static bool keep_picture(const Check *check, PictureRole role, const tw_pixels *picture) {
    uint8_t *png;
    size_t size;
    bool kept = encode(check, picture, &png, &size);
    if (kept && role == ROLE_ACTUAL) {
        uint8_t *annotated = annotate(check, png, &size);
        free(png);
        png = annotated;
        kept = png || TW_OUT_OF_MEMORY(check->error);
    }
    kept = kept && keep(check, &check->result->pictures[role], png, size);
    free(png);
    return kept;
}

static bool keep_culprits(const Check *check, const tw_pixels *changes) {
    Culprits found;
    check->checker->drawn = NULL;
    if (!culprits_find(&found, check->session, changes, check->golden.shaders, check->error))
        return false;
    KeptCulprit kept[MOST_CULPRITS] = {0};
    for (uint32_t i = 0; i < found.count; i++) {
        const Culprit *culprit = &found.listed[i];
        kept[i].figures = *culprit;
        if (!keep_text(check, &kept[i].name, culprit->name) ||
            !keep_text(check, &kept[i].material, culprit->material) ||
            !keep_text(check, &kept[i].pass_name, culprit->pass_name))
            return false;
    }
    check->result->unlisted_culprits = found.unlisted;
    return keep(check, &check->result->culprits, kept, found.count * sizeof *kept);
}

static bool decode_golden(Check *check, size_t size, tw_error *error) {
    Golden *golden = &check->golden;
    golden->record = png_find_text(golden->file, size, CAMERAS_KEYWORD, &golden->record_length);
    golden->shaders = shaders_find(golden->file, size);
    return (!golden->record ||
            cameras_find(golden->record, golden->record_length, check->results->suite,
                         check->test->name, &golden->camera, &golden->camera_is_own, error)) &&
           (check->test->image == IMAGE_DEPTH ? picture_decode_deep : picture_decode)(
               golden->file, size, &golden->picture, error) &&
           picture_hash(&golden->picture, &check->result->golden_hash, error) &&
           results_add(check->results, &check->result->cameras, golden->record,
                       golden->record_length, error);
}

static void free_golden(Golden *golden) {
    picture_free(&golden->picture);
    free(golden->file);
    *golden = (Golden){0};
}

/* Leaves the golden empty if there is none, or if --update is to replace a spoiled one. */
static bool read_golden(Check *check) {
    const char *path = check->test->golden;
    if (access(path, F_OK) != 0 && errno == ENOENT) return true;
    size_t size;
    tw_error error;
    const bool readable = file_read(path, &check->golden.file, &size, &error);
    if (readable && decode_golden(check, size, &error)) return true;
    free_golden(&check->golden);
    if (check->options->golden.update && readable && error.status == TW_ERROR_INVALID) return true;
    return TW_FAIL(check->error, error.status, "%s: %s", path, error.message);
}

static bool measure_budgets(const Check *check) {
    const SuiteSection *section = check->test->section;
    const GpuOptions *gpu = &check->options->run.gpu;
    const FrameResult *frame = &check->session->frame;
    BudgetValue *values = calloc((size_t)section->budget_count + 1, sizeof *values);
    bool done = values || TW_OUT_OF_MEMORY(check->error);
    for (uint32_t i = 0; done && i < section->budget_count; i++) {
        const Budget *budget = &section->budgets[i];
        done = budget_measure(budget, gpu, frame, &values[i].frame, check->error);
        if (done && !player_has_model(&check->session->player))
            budget_blame_pass(budget, gpu, frame, &values[i]);
    }
    done = done && keep(check, &check->result->budget_values, values,
                        section->budget_count * sizeof *values);
    free(values);
    return done;
}

/* Depth that spanned each picture's own range would hide a model that has come closer. So the range
   is fitted once, with room beyond the model, and recorded like the camera. */
static bool make_auxiliary(Check *check, double recorded_far) {
    static const AuxiliaryKind kinds[IMAGE_COUNT] = {[IMAGE_DEPTH] = AUXILIARY_FILE_DEPTH,
                                                     [IMAGE_NORMALS] = AUXILIARY_FILE_NORMALS,
                                                     [IMAGE_IDS] = AUXILIARY_FILE_IDS};
    const FrameResult *frame = &check->session->frame;
    AuxiliaryOptions options = check->options->files.auxiliary;
    options.paths[AUXILIARY_FILE_DEPTH] = "depth.png";
    if (check->test->image == IMAGE_DEPTH && options.far == 0) {
        double near = 0, far = 0;
        auxiliary_depth_range(&frame->auxiliary.depths, &near, &far);
        options.far = recorded_far > 0 ? recorded_far : far > 0 ? 2 * far : 1;
        check->result->camera.depth_far = options.far;
    }
    uint8_t *png;
    size_t size;
    picture_free(&check->auxiliary);
    const bool made =
        auxiliary_encode(kinds[check->test->image], &options, &check->session->player.scene, frame,
                         &png, &size, check->error) &&
        picture_decode_deep(png, size, &check->auxiliary, check->error);
    free(png);
    check->actual = check->auxiliary;
    return made;
}

/* Notes all that depends on the frame alone. */
static bool describe_frame(Check *check, double recorded_far) {
    CaseResult *result = check->result;
    const RunRequest own = case_request(check->test);
    if (check->test->view != VIEW_DEFAULT && !player_has_model(&check->session->player))
        return TW_FAIL(check->error, TW_ERROR_INVALID,
                       "a capture has no views; give it 'views = default'");
    result->camera = fitted_camera_of(&check->session->player, &own);
    check->actual = check->session->frame.whole.pixels;
    return (check->test->image == IMAGE_COLOR || make_auxiliary(check, recorded_far)) &&
           picture_hash(&check->actual, &result->hash, check->error) && measure_budgets(check);
}

static bool judge(const Check *check) {
    CaseResult *result = check->result;
    const tw_pixels *golden = &check->golden.picture;
    MatchOptions match = check->options->match;
    /* A program that presents nothing may leave any alpha beside a color that matters. */
    match.hidden_color |= !player_has_model(&check->session->player);
    tw_pixels changes;
    if (!comparison_make(&result->comparison, golden, &check->actual, &match, CHANGES_ON_FAILURE,
                         &changes, check->error))
        return false;
    if (result->comparison.match == MATCH_SAME) {
        /* The golden's own pixels are written again with the camera, as the two may differ a
         * little. */
        return !check->options->golden.update || result->camera_is_recorded ||
               !fitted_camera_exists(&result->camera) || keep_picture(check, ROLE_EXPECTED, golden);
    }
    /* Finding the culprits draws over the actual picture, so it comes last. */
    const bool kept = keep_picture(check, ROLE_ACTUAL, &check->actual) &&
                      (!golden->data || (keep_picture(check, ROLE_EXPECTED, golden) &&
                                         keep_picture(check, ROLE_DIFFERENCE, &changes))) &&
                      (result->comparison.match != MATCH_DIFFERS || keep_culprits(check, &changes));
    free(changes.data);
    return kept;
}

static bool render(const Check *check, RunRequest request) {
    const bool has_stats = check->options->files.stats;
    Document lines = {0};
    const bool done =
        (!has_stats || document_open(&lines, check->error)) &&
        checker_draw(check->checker, check->test, request, lines.stream, check->error) &&
        (!has_stats || (document_flush(&lines, check->error) &&
                        keep(check, &check->result->stats, lines.text, lines.size)));
    document_close(&lines);
    return done;
}

static bool check_strict(const Check *check) {
    const char *own = check->test->section->warning;
    return !check->options->files.strict || !check->result->warnings.size ||
           TW_FAIL(check->error, TW_ERROR_INVALID, "a warning is an error under strict: %s",
                   own ? own : check->checker->warnings.text);
}

/* A new golden is what `render` would write, so its camera is fitted to the model as it is now. */
static bool refit(Check *check) {
    CaseResult *result = check->result;
    const FittedCamera recorded = result->camera;
    if (!render(check, case_request(check->test)) || !describe_frame(check, 0)) return false;
    result->camera_is_refitted =
        tw_dvec3_length(tw_dvec3_sub(recorded.eye, result->camera.eye)) > 0 ||
        tw_dvec3_length(tw_dvec3_sub(recorded.target, result->camera.target)) > 0;
    return keep_picture(check, ROLE_ACTUAL, &check->actual);
}

static bool check_against_golden(Check *check) {
    CaseResult *result = check->result;
    const FittedCamera *recorded = &check->golden.camera, *used = &result->camera;
    RunRequest request = case_request(check->test);
    const bool is_placed = fitted_camera_apply(recorded, &request),
               rendered = render(check, request);
    if (!keep_warnings(check) || !rendered || !check_strict(check) ||
        !describe_frame(check, recorded->depth_far))
        return false;
    const bool is_ranged = used->depth_far > 0 && recorded->depth_far > 0;
    result->camera_is_recorded = check->golden.camera_is_own &&
                                 (is_placed || !fitted_camera_is_placed(used)) &&
                                 (is_ranged || used->depth_far == 0);
    return judge(check) && (!check->options->golden.update || !(is_placed || is_ranged) ||
                            result->comparison.match == MATCH_SAME || refit(check));
}

void check_case(Checker *checker, const GoldenCase *test, const Results *results) {
    CaseResult *result = results_of(results, test);
    Check check = {checker, &checker->session,      test, &test->section->options, results,
                   result,  .error = &result->error};
    Document *inputs = &checker->inputs;
    if (test->section->program && checker->program.error.status) {
        result->error = checker->program.error;
        keep_text(&check, &result->output, checker->program.output);
        return;
    }
    if (document_open(inputs, check.error)) {
        /* The scene is loaded even without a readable golden, to learn which files it names. */
        const bool readable = read_golden(&check), compared = check_against_golden(&check);
        result->compared = document_flush(inputs, check.error) &&
                           keep(&check, &result->inputs, inputs->text, inputs->size) && readable &&
                           compared;
    }
    free_golden(&check.golden);
    picture_free(&check.auxiliary);
    document_close(inputs);
}
