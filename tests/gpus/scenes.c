/* The mechanisms on whole scenes, through the scene renderer. */
#include <math.h>
#include <stdlib.h>

#include "renderer/renderer.h"
#include "scenes/load.h"
#include "tests/frames.h"
#include "tests/gpus/probes.h"

enum { MOST_FRAMES = 8 };

typedef struct Stage {
    tw_context *context;
    Scene scene;
    RenderOptions options;
    GpuOptions gpu;
    Renderer *renderer;
    double seconds_a_frame;
    /* Of the last sequence. */
    uint64_t hashes[MOST_FRAMES];
    tw_counters counters[MOST_FRAMES];
    FrameResult last;
} Stage;

#define FRAME_COUNTER(stage, frame, id) ((stage).counters[frame].value[TW_COUNTER_##id])

static void stage_open(Stage *stage, const char *name, uint32_t width, uint32_t height) {
    *stage = (Stage){.context = tw_context_create(&(tw_context_desc){.threads = 2}, NULL),
                     .gpu = unmodeled_gpu(TW_BACKEND_BIFROST),
                     .options = {.width = width,
                                 .height = height,
                                 .background = {0, 0, 0, 255},
                                 .lighting = LIGHTING_SUN}};
    tw_error error;
    ck_assert_msg(scene_load(&stage->scene, name, NULL, NULL, &error), "%s", error.message);
}

static void stage_close(Stage *stage) {
    renderer_destroy(stage->renderer);
    scene_free(&stage->scene);
    tw_context_destroy(stage->context);
}

/* Renders a sequence into a new swap chain. */
static void play(Stage *stage, uint32_t frames) {
    tw_error error;
    renderer_destroy(stage->renderer);
    stage->renderer =
        renderer_create(stage->context, &stage->scene, &stage->options, &stage->gpu, &error);
    ck_assert_msg(stage->renderer, "%s", error.message);
    scene_pose(&stage->scene, 0);
    Camera fitted;
    ck_assert(camera_fit(&(CameraRequest){0}, &stage->scene, render_options_aspect(&stage->options),
                         &fitted, NULL));
    const SceneBox bounds = scene_bounds(&stage->scene);
    const Camera camera = camera_for_frame(&fitted, 0, &bounds);
    for (uint32_t taken = 0, submitted = 0; taken < frames; taken++) {
        while (submitted < frames && submitted <= taken + renderer_latency(&stage->gpu)) {
            scene_pose(&stage->scene, submitted++ * stage->seconds_a_frame);
            ck_assert_msg(runner_play(renderer_aim(stage->renderer, &camera), NULL, &error), "%s",
                          error.message);
        }
        runner_take(renderer_aim(stage->renderer, &camera), &stage->last);
        stage->hashes[taken] = pixels_hash(stage->last.whole.pixels);
        stage->counters[taken] = stage->last.whole.counters;
    }
}

static void assert_same_frames_with(Stage *stage, uint32_t frames, tw_setting setting,
                                    uint32_t value) {
    const Stage before = *stage;
    stage->gpu.settings.value[setting] = value;
    play(stage, frames);
    ck_assert_mem_eq(stage->hashes, before.hashes, frames * sizeof *before.hashes);
}

static void assert_same_picture_everywhere(Stage *stage) {
    uint64_t hashes[TW_BACKEND_COUNT];
    for (tw_backend backend = 0; backend < TW_BACKEND_COUNT; backend++) {
        stage->gpu.backend = backend;
        play(stage, 1);
        hashes[backend] = stage->hashes[0];
        ck_assert_uint_eq(hashes[backend], hashes[0]);
    }
}

START_TEST(a_scene_from_its_buffers_is_the_same_picture) {
    Stage stage;
    stage_open(&stage, "builtin:atrium", 160, 90);
    stage.gpu.backend = TESTED_BACKEND;
    play(&stage, 2);
    const uint64_t baked = FRAME_COUNTER(stage, 0, POSITIONS_SHADED);
    assert_same_frames_with(&stage, 2, TW_SETTING_VERTEX_FETCH, 1);
    /* Clusters end at other places, which shows that the buffers were used. */
    ck_assert_uint_ne(FRAME_COUNTER(stage, 0, POSITIONS_SHADED), baked);
    stage_close(&stage);
}
END_TEST

START_TEST(a_still_scene_is_written_once_to_each_swap_image) {
    Stage stage;
    stage_open(&stage, "builtin:chart", 120, 70);
    stage.options.samples = _i ? 4 : 1;
    for (uint32_t images = 1; images <= 4; images++) {
        stage.gpu.settings.value[TW_SETTING_SWAP_IMAGES] = images;
        play(&stage, 6);
        for (uint32_t frame = 0; frame < 6; frame++) {
            ck_assert_uint_eq(FRAME_COUNTER(stage, frame, TILES_WRITTEN), frame < images ? 40 : 0);
            ck_assert_uint_eq(FRAME_COUNTER(stage, frame, TILES_ELIMINATED),
                              frame < images ? 0 : 40);
            ck_assert_uint_eq(stage.hashes[frame], stage.hashes[0]);
        }
    }
    stage_close(&stage);
}
END_TEST

START_TEST(the_game_eliminates_nine_tiles_in_ten) {
    Stage stage;
    stage_open(&stage, "builtin:game", 640, 360);
    stage.options.samples = _i ? 4 : 1;
    stage.seconds_a_frame = 1.0 / 60;
    play(&stage, 4);
    ck_assert_uint_ne(stage.hashes[3], stage.hashes[1]);
    for (int frame = 2; frame < 4; frame++)
        ck_assert_uint_gt(FRAME_COUNTER(stage, frame, TILES_ELIMINATED),
                          9 * FRAME_COUNTER(stage, frame, TILES_WRITTEN));
    assert_same_frames_with(&stage, 4, TW_SETTING_TRANSACTION_ELIMINATION, 0);
    ck_assert_uint_eq(FRAME_COUNTER(stage, 3, TILES_ELIMINATED), 0);
    stage_close(&stage);
}
END_TEST

START_TEST(the_frame_pipeline_adds_latency_and_changes_nothing) {
    Stage stage;
    stage_open(&stage, "builtin:game", 160, 90);
    stage.seconds_a_frame = 0.2;
    stage.gpu.settings.value[TW_SETTING_SWAP_IMAGES] = (uint32_t)_i;
    ck_assert_uint_eq(renderer_latency(&stage.gpu), _i > 1);
    play(&stage, 5);
    const Stage overlapped = stage;
    assert_same_frames_with(&stage, 5, TW_SETTING_FRAME_PIPELINE, 0);
    ck_assert_uint_eq(renderer_latency(&stage.gpu), 0);
    for (int frame = 0; frame < 5; frame++)
        assert_same_counters(&stage.counters[frame], &overlapped.counters[frame],
                             "without overlap");
    stage_close(&stage);
}
END_TEST

START_TEST(every_sample_count_gives_one_picture) {
    Stage stage;
    stage_open(&stage, "builtin:chart", 100, 60);
    for (uint32_t samples = 4; samples <= 16; samples *= 2) {
        const uint64_t with_fewer = stage.hashes[0];
        stage.options.samples = samples;
        assert_same_picture_everywhere(&stage);
        ck_assert_uint_ne(stage.hashes[0], with_fewer);
    }
    stage_close(&stage);
}
END_TEST

enum { LIT_WIDTH = 160, LIT_HEIGHT = 90 };
typedef uint8_t LitPicture[LIT_HEIGHT][LIT_WIDTH * 4];

static void keep_picture(const Stage *stage, LitPicture picture) {
    for (size_t y = 0; y < LIT_HEIGHT; y++)
        memcpy(picture[y],
               (char *)stage->last.whole.pixels.data + y * stage->last.whole.pixels.row_bytes,
               sizeof picture[y]);
}

/* Between a kept picture and the last frame, over red, green and blue. */
static double decibels_from(const Stage *stage, LitPicture kept) {
    LitPicture now;
    keep_picture(stage, now);
    double sum = 0;
    for (int y = 0; y < LIT_HEIGHT; y++) {
        for (int i = 0; i < LIT_WIDTH * 4; i++)
            sum += i % 4 < 3 ? pow(now[y][i] - kept[y][i], 2) : 0;
    }
    return 10 * log10(255.0 * 255 * 3 * LIT_WIDTH * LIT_HEIGHT / sum);
}

START_TEST(deferred_shading_matches_forward) {
    Stage stage;
    stage_open(&stage, "builtin:lights", LIT_WIDTH, LIT_HEIGHT);
    LitPicture forward;
    play(&stage, 1);
    const uint64_t without_lights = stage.hashes[0];
    stage.options.light_count = _i ? 256 : 0;
    play(&stage, 1);
    ck_assert_int_eq(stage.hashes[0] != without_lights, _i);
    keep_picture(&stage, forward);
    stage.options.deferred = true;
    play(&stage, 1);
    ck_assert_double_gt(decibels_from(&stage, forward), 40);
    ck_assert_uint_eq(FRAME_COUNTER(stage, 0, TILE_SPILL_BYTES), 0);
    assert_same_frames_with(&stage, 1, TW_SETTING_PLS, 0);
    ck_assert_uint_eq(FRAME_COUNTER(stage, 0, TILE_SPILL_BYTES), LIT_WIDTH * LIT_HEIGHT * 20 * 4);
    assert_same_picture_everywhere(&stage);
    stage_close(&stage);
}
END_TEST

START_TEST(half_precision_costs_a_little) {
    Stage stage;
    stage_open(&stage, "builtin:lights", LIT_WIDTH, LIT_HEIGHT);
    LitPicture exact;
    play(&stage, 1);
    keep_picture(&stage, exact);
    stage.gpu.settings.value[TW_SETTING_FP16] = 1;
    assert_same_picture_everywhere(&stage);
    ck_assert_double_finite(decibels_from(&stage, exact));
    ck_assert_double_gt(decibels_from(&stage, exact), 40);
    stage_close(&stage);
}
END_TEST

START_TEST(stereo_shades_each_position_once) {
    Stage stage;
    stage_open(&stage, "builtin:lights", 160, 60);
    play(&stage, 1);
    const Stage mono = stage;
    stage.options.stereo = true;
    assert_same_picture_everywhere(&stage);
    ck_assert_uint_eq(FRAME_COUNTER(stage, 0, POSITIONS_SHADED),
                      FRAME_COUNTER(mono, 0, POSITIONS_SHADED));
    ck_assert_uint_ne(stage.hashes[0], mono.hashes[0]);
    stage_close(&stage);
}
END_TEST

START_TEST(most_of_a_desktop_is_not_composed_again) {
    Stage stage;
    stage_open(&stage, "builtin:ui", 320, 180);
    stage.seconds_a_frame = 0.1;
    play(&stage, 4);
    ck_assert_uint_ne(stage.hashes[3], stage.hashes[1]);
    ck_assert_uint_eq(FRAME_COUNTER(stage, 1, TILES_NOT_COMPOSED), 0);
    ck_assert_uint_gt(FRAME_COUNTER(stage, 3, TILES_NOT_COMPOSED), 20 * 12 * 8 / 10);
    const uint64_t fragments = FRAME_COUNTER(stage, 3, FRAGMENTS_SHADED);
    assert_same_frames_with(&stage, 4, TW_SETTING_SMART_COMPOSITION, 0);
    ck_assert_uint_gt(FRAME_COUNTER(stage, 3, FRAGMENTS_SHADED), fragments);
    assert_same_picture_everywhere(&stage);
    stage_close(&stage);
}
END_TEST

START_TEST(declared_occluders_reject_more_and_hide_nothing) {
    Stage stage;
    stage_open(&stage, "builtin:occlusion", 240, 135);
    stage.gpu.backend = TW_BACKEND_VEGA;
    play(&stage, 1);
    const uint64_t quads = FRAME_COUNTER(stage, 0, QUADS_RASTERIZED);
    assert_same_frames_with(&stage, 1, TW_SETTING_HTILE_PRELOAD, 0);
    ck_assert_uint_gt(FRAME_COUNTER(stage, 0, QUADS_RASTERIZED), quads);
    stage_close(&stage);
}
END_TEST

START_TEST(a_tessellated_scene_gives_one_picture) {
    Stage stage;
    stage_open(&stage, "builtin:terrain", 160, 90);
    play(&stage, 1);
    ck_assert_uint_gt(FRAME_COUNTER(stage, 0, AMPLIFIED_BYTES_STORED), 0);
    assert_same_picture_everywhere(&stage);
    stage_close(&stage);
}
END_TEST

START_TEST(only_cut_outs_are_supersampled_when_masked) {
    Stage stage;
    stage_open(&stage, "builtin:foliage", 64, 36);
    stage.options.samples = 4;
    for (SampleShading which = SAMPLE_SHADING_OFF; which <= SAMPLE_SHADING_ALL; which++) {
        const uint64_t before = FRAME_COUNTER(stage, 0, FRAGMENTS_SHADED);
        stage.options.sample_shading = which;
        play(&stage, 1);
        ck_assert_uint_gt(FRAME_COUNTER(stage, 0, FRAGMENTS_SHADED), before);
    }
    stage_close(&stage);
}
END_TEST

START_TEST(the_triangle_experiment_answers_to_its_knobs) {
    Stage stage;
    stage_open(&stage, "builtin:trianglebin:100", 64, 36);
    stage.gpu.backend = TW_BACKEND_PASCAL;
    uint32_t *settings = stage.gpu.settings.value;
    settings[TW_SETTING_BIN_BUFFER_KIB] = 8;
    play(&stage, 1);
    const uint64_t batches = FRAME_COUNTER(stage, 0, BATCHES);
    ck_assert_uint_eq(FRAME_COUNTER(stage, 0, FRAGMENTS_SHADED),
                      100 * FRAME_COUNTER(stage, 0, PIXELS_COVERED));
    assert_same_frames_with(&stage, 1, TW_SETTING_EXTRA_VARYINGS, 24);
    ck_assert_uint_gt(FRAME_COUNTER(stage, 0, BATCHES), 2 * batches);
    settings[TW_SETTING_FRAGMENT_BUDGET] = 12345;
    for (uint32_t format = 0; format < 4; format++) {
        settings[TW_SETTING_PIXEL_FORMAT] = format;
        play(&stage, 1);
        ck_assert_uint_eq(FRAME_COUNTER(stage, 0, FRAGMENTS_SHADED), 12345);
    }
    stage_close(&stage);
}
END_TEST

/* Without a sun, a point light is the first to round a pixel's color, and each backend's batches
   cull different ones. */
START_TEST(half_precision_does_not_depend_on_light_culling) {
    Stage stage;
    stage_open(&stage, "builtin:lights", 160, 96);
    stage.gpu.settings.value[TW_SETTING_FP16] = 1;
    stage.options.lighting = LIGHTING_STUDIO;
    stage.options.light_count = 8;
    assert_same_picture_everywhere(&stage);
    stage_close(&stage);
}
END_TEST

void add_tests(TCase *tests) {
    add_backend_test(tests, a_scene_from_its_buffers_is_the_same_picture);
    tcase_add_test(tests, most_of_a_desktop_is_not_composed_again);
    tcase_add_test(tests, declared_occluders_reject_more_and_hide_nothing);
    tcase_add_test(tests, a_tessellated_scene_gives_one_picture);
    tcase_add_test(tests, only_cut_outs_are_supersampled_when_masked);
    tcase_add_test(tests, the_triangle_experiment_answers_to_its_knobs);
    tcase_add_loop_test(tests, a_still_scene_is_written_once_to_each_swap_image, 0, 2);
    tcase_add_loop_test(tests, the_game_eliminates_nine_tiles_in_ten, 0, 2);
    tcase_add_loop_test(tests, the_frame_pipeline_adds_latency_and_changes_nothing, 1, 4);
    tcase_add_test(tests, every_sample_count_gives_one_picture);
    tcase_add_loop_test(tests, deferred_shading_matches_forward, 0, 2);
    tcase_add_test(tests, half_precision_costs_a_little);
    tcase_add_test(tests, half_precision_does_not_depend_on_light_culling);
    tcase_add_test(tests, stereo_shades_each_position_once);
}
