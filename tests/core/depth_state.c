/* Depth bias, clamp, range and direction, float viewports, and occlusion queries. */
#include <math.h>

#include "tests/core/harness.h"

enum { SIZE = 64 };

static const Area WHOLE = {0, 0, SIZE, SIZE};
static const Color RED = {1, 0, 0, 1}, GREEN = {0, 1, 0, 1};

static void shade_z(const tw_fragment_batch *batch) {
    TW_EACH_LANE (i, batch) batch->out[0][0][i] = batch->z[i];
}

/* Its target gets the z that a shader sees. */
static Rig *rig_with_depth(tw_backend backend, tw_pipeline *pipeline) {
    Rig *rig = rig_create((RigDesc){backend, .format = TW_FORMAT_R32F});
    rig->pass.depth.texture =
        rig_texture(rig, (tw_texture_desc){SIZE, SIZE, .format = TW_FORMAT_R32F});
    *pipeline = color_pipeline();
    pipeline->shader.fragment = shade_z;
    pipeline->needs_z = true;
    return rig;
}

/* It covers the screen, and its depth runs from `left` to `right` across it. */
static tw_draw *draw_ramp(Rig *rig, tw_pipeline pipeline, double left, double right) {
    const Corner corners[3] = {{0, 0, .z = left}, {SIZE, 0, .z = right}, {0, 1e4, .z = left}};
    return rig_triangles(rig, pipeline, corners, 3);
}

static void expect_depth(const Rig *rig, uint32_t x, double expected) {
    ck_assert_double_eq_tol(texture_float(rig->pass.depth.texture, x, 0), expected, 3e-7);
    ck_assert_double_eq_tol(texture_float(rig->target, x, 0), expected, 3e-7);
}

START_TEST(bias_follows_the_slope_the_last_bit_and_the_clamp) {
    /* The slope is 1/256, and the greatest depth is 0.625, whose last bit is 2^-24. */
    static const struct {
        tw_depth_bias bias;
        double added;
    } cases[] = {
        {{1024, 0, 0}, 0x1p-14}, {{0, -2, 0}, -2.0 / 256}, {{1024, 2, 0}, 0x1p-14 + 2.0 / 256},
        {{0, 8, 0.01F}, 0.01},   {{0, -8, -0.01F}, -0.01}, {{0, -8, 0.01F}, -8.0 / 256},
        {{0, -1000, 0}, -1}};
    for (size_t i = 0; i < 2 * sizeof cases / sizeof *cases; i++) {
        tw_pipeline pipeline;
        Rig *rig = rig_with_depth(TESTED_BACKEND, &pipeline);
        rig->pass.depth.reversed = i % 2;
        pipeline.depth_test = TW_COMPARE_ALWAYS;
        pipeline.depth_bias = cases[i / 2].bias;
        draw_ramp(rig, pipeline, 0.375, 0.625);
        rig_run(rig);
        expect_depth(rig, 10, fmax(0.375 + 10.5 / 256 + cases[i / 2].added, 0));
        rig_destroy(rig);
    }
}
END_TEST

START_TEST(a_clamp_keeps_what_clipping_would_cut_and_bends_nothing) {
    tw_pipeline pipeline;
    Rig *rig = rig_with_depth(TESTED_BACKEND, &pipeline);
    pipeline.depth_clamp = true;
    draw_ramp(rig, pipeline, -0.5, 1.5)->float_viewport =
        &(tw_viewport){0, 0, SIZE, SIZE, 0.25F, 0.75F};
    rig_run(rig);
    for (uint32_t x = 0; x < SIZE; x++)
        expect_depth(rig, x, 0.25 + 0.5 * fmin(fmax((x + 0.5) / 32 - 0.5, 0), 1));
    rig_destroy(rig);
}
END_TEST

START_TEST(a_clamp_still_cuts_off_what_is_behind_the_eye) {
    /* A floor below the eye, from far ahead to behind it. */
    const float floor[3][10] = {{-900, 1, 0, 100}, {900, 1, 0, 100}, {0, 1, -5, -100}};
    Rig *rig = rig_create((RigDesc){.backend = TESTED_BACKEND});
    tw_pipeline pipeline = color_pipeline();
    pipeline.depth_clamp = true;
    uint64_t passed = 0;
    rig_mesh(rig, pipeline, (tw_mesh_desc){.vertex_count = 3, .attributes = {{floor[0], 10, 0}}})
        ->samples_passed = &passed;
    rig_run(rig);
    ck_assert_uint_eq(passed, SIZE * SIZE / 2);
    rig_destroy(rig);
}
END_TEST

START_TEST(a_viewport_may_be_flipped_fractional_and_outside) {
    Rig *rig = rig_create((RigDesc){.backend = TESTED_BACKEND});
    /* The upper half of clip space, in a viewport that runs up from row 40.25 to row 8.25. */
    rig_rectangle(rig, color_pipeline(), (Area){-100, 0, 200, 32}, 0.5, RED)->float_viewport =
        &(tw_viewport){-10, 40.25F, 30.75F, -32, 0, 1};
    rig_run(rig);
    ck_assert_uint_eq(rig_count_pixels(rig, RGBA(255, 0, 0, 255)), 21 * 16);
    ck_assert(rig_pixel(rig, 0, 24) && rig_pixel(rig, 20, 39));
    rig_destroy(rig);
}
END_TEST

static uint64_t blocks_rejected(tw_backend backend, tw_compare test, bool reversed, double first,
                                double second) {
    Rig *rig = rig_create((RigDesc){.backend = backend});
    tw_pipeline pipeline = color_pipeline();
    pipeline.depth_test = test;
    rig->pass.depth = (tw_depth_attachment){
        .reversed = reversed, .has_clear = true, .clear = first > second ? 0 : 1.0F};
    rig_rectangle(rig, pipeline, WHOLE, first, RED)->begins_step = true;
    rig_rectangle(rig, pipeline, WHOLE, second, GREEN)->begins_step = true;
    rig_run(rig);
    ck_assert_uint_eq(rig_count_pixels(rig, RGBA(255, 0, 0, 255)), SIZE * SIZE);
    const uint64_t rejected = RIG_COUNTER(rig, BLOCKS_REJECTED);
    rig_destroy(rig);
    return rejected;
}

START_TEST(hierarchical_z_works_in_either_direction) {
    const uint64_t usual = blocks_rejected(TESTED_BACKEND, TW_COMPARE_LESS, false, 0.25, 0.75);
    ck_assert(usual >= SIZE * SIZE / 16 || TESTED_BACKEND == TW_BACKEND_BIFROST);
    ck_assert_uint_eq(blocks_rejected(TESTED_BACKEND, TW_COMPARE_LESS_EQUAL, false, 0.25, 0.75),
                      usual);
    ck_assert_uint_eq(blocks_rejected(TESTED_BACKEND, TW_COMPARE_GREATER, false, 0.75, 0.25),
                      usual);
    ck_assert_uint_eq(blocks_rejected(TESTED_BACKEND, TW_COMPARE_GREATER_EQUAL, true, 0.25, 0.75),
                      usual);
}
END_TEST

START_TEST(hierarchical_z_outlasts_a_prepass) {
    tw_pipeline pipeline;
    Rig *rig = rig_with_depth(TESTED_BACKEND, &pipeline);
    rig_rectangle(rig, pipeline, WHOLE, 0.25, RED);
    rig_run(rig);
    rig_clear(rig);
    rig->pass.depth.load = TW_LOAD_KEEP;
    pipeline.depth_test = TW_COMPARE_EQUAL;
    pipeline.depth_read_only = true;
    rig_rectangle(rig, pipeline, WHOLE, 0.75, RED);
    rig_rectangle(rig, pipeline, WHOLE, 0.25, RED);
    rig_run(rig);
    ck_assert_uint_eq(RIG_COUNTER(rig, FRAGMENTS_SHADED), SIZE * SIZE);
    ck_assert(RIG_COUNTER(rig, BLOCKS_REJECTED) >= SIZE * SIZE / 16 ||
              TESTED_BACKEND == TW_BACKEND_BIFROST);
    rig_destroy(rig);
}
END_TEST

START_TEST(a_query_counts_samples_that_are_hidden_later) {
    Rig *rig = rig_create((RigDesc){TESTED_BACKEND, .threads = 3, .samples = 4});
    tw_pipeline depth_only = color_pipeline(), masked = color_pipeline();
    depth_only.shader.fragment = NULL;
    masked.alpha_mode = TW_ALPHA_TO_COVERAGE;
    uint64_t passed[3] = {5};
    rig_rectangle(rig, depth_only, (Area){0, 0, 16, SIZE}, 0.3, RED)->samples_passed = &passed[0];
    rig_rectangle(rig, color_pipeline(), WHOLE, 0.5, RED)->samples_passed = &passed[1];
    rig_rectangle(rig, masked, WHOLE, 0.2, (Color){1, 1, 1, 0.5F})->samples_passed = &passed[2];
    rig_rectangle(rig, color_pipeline(), WHOLE, 0.1, GREEN)->samples_passed = &passed[2];
    rig_run(rig);
    ck_assert_uint_eq(passed[0], 5 + 16 * SIZE * 4);
    ck_assert_uint_eq(passed[1], 48 * SIZE * 4);
    ck_assert_uint_eq(passed[2], SIZE * SIZE * (2 + 4));
    rig_destroy(rig);
}
END_TEST

static void expect_refusal(Rig *rig, const char *rule) {
    tw_error error;
    expect_rule(tw_pass_run(rig->context, &rig->pass, &error), &error, rule);
}

START_TEST(bad_state_is_refused) {
    Rig *rig = rig_create((RigDesc){0});
    tw_draw *draw = rig_rectangle(rig, color_pipeline(), WHOLE, 0.5, RED);
    draw->float_viewport = &(tw_viewport){0, 0, NAN, 1, 0, 1};
    expect_refusal(rig, "a viewport's width");
    draw->float_viewport = &(tw_viewport){0, 0, 1, 1, 0, 2};
    expect_refusal(rig, "a viewport's depths");
    rig->pipelines->targets[0].alpha.op = TW_BLEND_OP_MAX + 1;
    expect_refusal(rig, "target 0");
    rig->pipelines->depth_bias.slope = INFINITY;
    expect_refusal(rig, "depth bias");
    rig->pass.depth.clear = 0.5F;
    expect_refusal(rig, "has_clear");
    rig_destroy(rig);
}
END_TEST

START_TEST(a_depth_of_zero_is_stored_without_a_sign) {
    tw_pipeline pipeline;
    Rig *rig = rig_with_depth(TW_BACKEND_VEGA, &pipeline);
    rig->pass.depth.has_clear = true;
    pipeline.depth_test = TW_COMPARE_GREATER_EQUAL;
    rig_rectangle(rig, pipeline, WHOLE, 0, RED);
    rig_run(rig);
    ck_assert_uint_eq(RIG_COUNTER(rig, PIXELS_COVERED), SIZE * SIZE);
    ck_assert_uint_eq(texture_word(rig->pass.depth.texture, 5, 9), 0);
    rig_destroy(rig);
}
END_TEST

START_TEST(a_pass_without_depth_draws_the_same_with_stencil_or_no_attachment) {
    Rig *rig = rig_create((RigDesc){TESTED_BACKEND, .samples = 4});
    tw_pipeline pipeline = color_pipeline();
    pipeline.depth_test = TW_COMPARE_ALWAYS;
    pipeline.depth_read_only = true;
    pipeline.stencil_front =
        (tw_stencil_face){TW_COMPARE_GREATER, .on_pass = TW_STENCIL_INCREMENT, .reference = 3};
    uint64_t passed[2] = {0}, hashes[2];
    rig_random_triangles(rig, pipeline, 60, 30, &(TestRandom){1});
    rig->pass.stencil.clear = 1;
    for (int round = 0; round < 6; round++) {
        const bool absent = rig->pass.depth.absent = round % 2;
        rig->pass.stencil.enabled = round / 2 == 1;
        if (round == 4) {
            rig->pass.colors[0].texture = NULL;
            rig->pipelines[0].writes = TW_WRITES_NOTHING;
        }
        rig->draws[0].samples_passed = &passed[absent];
        rig_run(rig);
        hashes[absent] = rig_hash(rig);
        if (absent) ck_assert(hashes[0] == hashes[1] && passed[0] == passed[1] && passed[0]);
    }
    rig_destroy(rig);
}
END_TEST

void add_tests(TCase *tests) {
    add_backend_test(tests, a_pass_without_depth_draws_the_same_with_stencil_or_no_attachment);
    tcase_add_test(tests, a_depth_of_zero_is_stored_without_a_sign);
    add_backend_test(tests, bias_follows_the_slope_the_last_bit_and_the_clamp);
    add_backend_test(tests, a_clamp_keeps_what_clipping_would_cut_and_bends_nothing);
    add_backend_test(tests, a_clamp_still_cuts_off_what_is_behind_the_eye);
    add_backend_test(tests, a_viewport_may_be_flipped_fractional_and_outside);
    add_backend_test(tests, hierarchical_z_works_in_either_direction);
    add_backend_test(tests, hierarchical_z_outlasts_a_prepass);
    add_backend_test(tests, a_query_counts_samples_that_are_hidden_later);
    tcase_add_test(tests, bad_state_is_refused);
}
