/* The tools on a frame source that is no scene: many passes, of several sizes and formats. */
#include "runner/runner.h"

#include "app/inspect/observation.h"
#include "app/inspect/probe.h"
#include "app/inspect/replay.h"
#include "app/profile/frame_figures.h"
#include "tests/core/harness.h"
#include "tests/frames.h"

enum { PASSES = 40, PICTURE = 48 };

/* Each pass fills a target of its own with half gray, and the last one's is the picture. */
typedef struct Source {
    Rig *rigs[PASSES];
    PassRunner *runner;
} Source;

static uint32_t side_of(uint32_t pass) {
    return pass + 1 == PASSES ? PICTURE : 4 + 2 * pass;
}

static bool play(void *self, PassRunner *runner, tw_error *error) {
    const Source *source = self;
    bool done = runner_begin_frame(runner, source->rigs[PASSES - 1]->target, 1,
                                   (AuxiliaryImages){0}, error);
    for (uint32_t i = 0; done && i < PASSES; i++) {
        const bool last = i + 1 == PASSES;
        done = runner_submit(
            runner,
            (PassInfo){last ? "final" : "early", .role = last ? PASS_ON_PICTURE : PASS_OFF_PICTURE},
            source->rigs[i]->pass, error);
    }
    return done;
}

static DrawName name(const void *self, const tw_draw *draw, uint32_t instance) {
    (void)self;
    (void)draw;
    (void)instance;
    return (DrawName){.object = "cover", .material_number = 7};
}

static void source_open(Source *source, GpuOptions gpu) {
    static const tw_format formats[] = {TW_FORMAT_RGBA16F, TW_FORMAT_RGB10_A2, TW_FORMAT_R32F,
                                        TW_FORMAT_RGBA8_SRGB};
    for (uint32_t i = 0; i < PASSES; i++) {
        const uint32_t side = side_of(i);
        source->rigs[i] =
            rig_create((RigDesc){.width = side, .height = side, .format = formats[i % 4]});
        rig_rectangle(source->rigs[i], color_pipeline(), (Area){0, 0, side, side}, 0.5,
                      (Color){0.5F, 0.5F, 0.5F, 1});
    }
    source->runner =
        runner_create(source->rigs[0]->context, (FrameSource){source, play, name}, NULL);
    ck_assert(source->runner && runner_configure(source->runner, &gpu, NULL));
}

static void source_close(Source *source) {
    runner_destroy(source->runner);
    for (uint32_t i = 0; i < PASSES; i++) rig_destroy(source->rigs[i]);
}

static FrameResult draw(const Source *source, const Watch *watch) {
    tw_error error;
    FrameResult frame;
    EXPECT(runner_play(source->runner, watch, &error), "%s", error.message);
    runner_take(source->runner, &frame);
    return frame;
}

START_TEST(every_pass_has_its_own_result) {
    Source source;
    source_open(&source, unmodeled_gpu(TESTED_BACKEND));
    const FrameResult frame = draw(&source, NULL);
    ck_assert_uint_eq(frame.pass_count, PASSES);
    uint64_t total = 0;
    for (uint32_t i = 0; i < PASSES; i++) {
        const uint64_t pixels = (uint64_t)side_of(i) * side_of(i);
        ck_assert_uint_eq(frame.passes[i].width, side_of(i));
        ck_assert_uint_eq(frame.passes[i].counters.value[TW_COUNTER_FRAGMENTS_SHADED], pixels);
        total += pixels;
    }
    ck_assert_str_eq(frame.passes[PASSES - 1].label, "final");
    ck_assert_uint_eq(frame.whole.counters.value[TW_COUNTER_FRAGMENTS_SHADED], total);
    tw_error error;
    expect_rule(runner_play(source.runner, &(Watch){.pass = PASSES + 1}, &error), &error,
                "the frame has 40");
    source_close(&source);
}
END_TEST

START_TEST(any_pass_can_be_inspected) {
    Source source;
    source_open(&source, unmodeled_gpu(TESTED_BACKEND));
    Observation observation = {0};
    for (uint32_t number = 0; number <= PASSES; number++) {
        const uint32_t index = number ? number - 1 : PASSES - 1, side = side_of(index);
        const Watch watch = {
            number, .count_tiles = true,
            .observer = observation_start(
                &observation, (ObservationRequest){.shading = true, .probe = true}, source.runner)};
        const FrameResult frame = draw(&source, &watch);
        const PassResult *watched = frame_watched(&frame);
        ck_assert(observation_end(&observation, NULL));
        ck_assert(watched->pixels.width == side && observation.width == side);
        const ShadingBlock *last =
            &observation.shading[observation_block(&observation, side - 1, side - 1)];
        ck_assert_uint_eq(last->shaded[place_in_block(side - 1, side - 1)], 1);
        const uint32_t in_tile = side < COUNTED_TILE ? side : COUNTED_TILE;
        ck_assert_uint_eq(watched->tiles->value[TW_COUNTER_FRAGMENTS_SHADED],
                          (uint64_t)in_tile * in_tile);
        ck_assert(
            pixels_near(*(const uint32_t *)watched->pixels.data, RGBA(188, 188, 188, 255), 1));
        ck_assert_uint_eq(observation.probe.events->place.pass, index);
        ck_assert_str_eq(object_names(&observation.probe.events->name).material, "material 7");
    }
    observation_free(&observation);
    source_close(&source);
}
END_TEST

START_TEST(any_pass_can_be_replayed) {
    enum { NUMBER = 7, SIDE = 16 };
    Source source;
    source_open(&source, unmodeled_gpu(TESTED_BACKEND));
    Replay replay = {0};
    PassResult stopped;
    ck_assert(replay_record(&replay, source.runner, (ShownImage){NUMBER, 0}, NULL));
    ck_assert(replay.finished.width == SIDE && replay.length == SIDE * SIDE);
    const uint32_t position = replay_step_at(&replay, replay.length / 2)->end;
    ck_assert(replay_stop_at(source.runner, (ShownImage){NUMBER, 0}, position, &stopped, NULL));
    ck_assert_uint_eq(stopped.counters.value[TW_COUNTER_FRAGMENTS_SHADED], position);
    replay_free(&replay);
    source_close(&source);
}
END_TEST

START_TEST(every_pass_has_its_own_bound) {
    GpuOptions gpu = {.name = "vega64"};
    ck_assert(tw_gpu_load(&gpu.preset, gpu.name, NULL));
    gpu.settings = gpu.preset.settings;
    Source source;
    source_open(&source, gpu);
    const FrameResult frame = draw(&source, NULL);
    FrameFigures measured;
    figures_of_frame(&measured, &gpu, &frame);
    double total = 0;
    for (uint32_t i = 0; i < PASSES; i++) total += pass_bound_of(&gpu, &frame, i).figure.value;
    ck_assert_double_gt(total, 0);
    ck_assert_double_eq_tol(figures_get(&measured, "least_ms"), total, 1e-12);
    ck_assert_str_eq(pass_bound_of(&gpu, &frame, PASSES - 1).figure.name, "pass40_least_ms");
    source_close(&source);
}
END_TEST

void add_tests(TCase *tests) {
    add_backend_test(tests, every_pass_has_its_own_result);
    add_backend_test(tests, any_pass_can_be_inspected);
    add_backend_test(tests, any_pass_can_be_replayed);
    tcase_add_test(tests, every_pass_has_its_own_bound);
}
