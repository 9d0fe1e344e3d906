/* Bins, batch breaks, deferred pixel shading, the primitive shader, HTILE and wavefronts. */
#include "tests/gpus/probes.h"

static Rig *vega(uint32_t samples) {
    return rig_create((RigDesc){.backend = TW_BACKEND_VEGA, .samples = samples});
}

static const struct {
    const char *table;
    CellCase cell;
} BINS[] = {
    {"vega", {1, TW_FORMAT_RGBA8, 1, false, false, 64, 512}},
    {"vega", {1, TW_FORMAT_RGBA8, 1, true, false, 64, 512}},
    {"vega", {4, TW_FORMAT_RGBA8, 1, false, false, 32, 256}},
    {"vega", {8, TW_FORMAT_RGBA8, 1, false, false, 16, 128}},
    {"vega", {1, TW_FORMAT_RGBA16F, 1, false, false, 32, 512}},
    {"vega", {1, TW_FORMAT_RGBA8, 4, false, false, 32, 256}},
    {"vega", {1, TW_FORMAT_RGBA16F, 4, false, false, 32, 128}},
    {"vega", {4, TW_FORMAT_RGBA16F, 1, false, false, 32, 256}},
    {"vega", {4, TW_FORMAT_RGBA16F, 1, false, true, 32, 128}},
    {"rdna4", {1, TW_FORMAT_RGBA8, 1, false, false, 256, 128}},
    {"rdna4", {4, TW_FORMAT_RGBA8, 1, false, false, 128, 128}},
};

START_TEST(bins_follow_the_tables) {
    assert_cell_size(TW_BACKEND_VEGA, TW_SETTING_BIN_TABLE, BINS[_i].table, BINS[_i].cell);
}
END_TEST

/* For 12 draws of 5 triangles. A triangle takes 160 bytes and 6 sixteenths of a parameter line. */
static const struct {
    tw_setting setting;
    uint32_t limit;
    tw_counter cause;
    uint32_t breaks;
} BREAKS[] = {
    {TW_SETTING_BATCH_PRIMITIVES, 0, TW_COUNTER_BREAKS_PRIMITIVES, 0},
    {TW_SETTING_BATCH_PRIMITIVES, 1, TW_COUNTER_BREAKS_PRIMITIVES, 59},
    {TW_SETTING_BATCH_PRIMITIVES, 7, TW_COUNTER_BREAKS_PRIMITIVES, 8},
    {TW_SETTING_BATCH_BUFFER_KIB, 1, TW_COUNTER_BREAKS_BUFFER_FULL, 9},
    {TW_SETTING_BATCH_PARAMETER_LINES, 3, TW_COUNTER_BREAKS_PARAMETER_CACHE, 7},
    {TW_SETTING_BATCH_CONTEXT_STATES, 1, TW_COUNTER_BREAKS_CONTEXT_STATE, 5},
    {TW_SETTING_BATCH_CONTEXT_STATES, 4, TW_COUNTER_BREAKS_CONTEXT_STATE, 1},
    {TW_SETTING_BATCH_PERSISTENT_STATES, 1, TW_COUNTER_BREAKS_PERSISTENT_STATE, 3},
    {TW_SETTING_BATCH_VERTEX_GROUPS, 5, TW_COUNTER_BREAKS_VERTEX_GROUPS, 2},
};

START_TEST(each_limit_breaks_batches) {
    Rig *rig = vega(1);
    for (uint32_t i = 0; i < 12; i++) {
        tw_draw *draw = add_specks(rig, color_pipeline(), i * 5, 5);
        draw->pipeline = &rig->pipelines[i - i % 2];
        draw->uniforms = &rig->draws[i / 3];
    }
    rig->settings.value[BREAKS[_i].setting] = BREAKS[_i].limit;
    rig_run(rig);
    ck_assert_uint_eq(rig->counters.value[BREAKS[_i].cause], BREAKS[_i].breaks);
    assert_counter(rig, BREAKS_EVENT, 1);
    assert_counter(rig, BATCHES, BREAKS[_i].breaks + 1);
    ck_assert_uint_eq(rig_count_pixels(rig, WHITE_PIXEL), 60);
    rig_destroy(rig);
}
END_TEST

/* The front end runs thousands of draws at a time, and batches must not notice. */
START_TEST(batches_span_waves_of_geometry) {
    Rig *rig = rig_create((RigDesc){.backend = _i ? TW_BACKEND_PASCAL : TW_BACKEND_VEGA,
                                    .threads = 2,
                                    .format = TW_FORMAT_R32F});
    add_specks(rig, adding_pipeline(), 0, 1)->instance_count = 10000;
    rig_set(rig, TW_SETTING_BATCH_PRIMITIVES, "777");
    rig_run(rig);
    assert_counter(rig, BATCHES, 13);
    ck_assert_float_eq(texture_float(rig->target, 0, 0), 10000);
    rig_destroy(rig);
}
END_TEST

START_TEST(opaque_pixels_are_shaded_once_in_any_order) {
    TestRandom random = {(uint64_t)_i};
    Rig *rig = vega(1);
    for (int i = 0; i < 40; i++) {
        tw_pipeline pipeline = color_pipeline();
        pipeline.alpha_mode = i % 4 ? TW_ALPHA_IGNORED : TW_ALPHA_TEST;
        double x = random_between(&random, -10, 50), y = random_between(&random, -10, 50);
        add_wedge(rig, pipeline, x, y, 30, random_between(&random, 0, 1), RED);
    }
    rig_run(rig);
    assert_counter(rig, PIXELS_COVERED, rig_count_pixels(rig, RED_PIXEL));
    assert_counter(rig, FRAGMENTS_SHADED, RIG_COUNTER(rig, PIXELS_COVERED));
    const uint64_t passed =
        RIG_COUNTER(rig, FRAGMENTS_SHADED) + RIG_COUNTER(rig, FRAGMENTS_DEFERRED_AWAY);
    rig_set(rig, TW_SETTING_DEFERRED_SHADING, "off");
    rig_run(rig);
    assert_counter(rig, FRAGMENTS_SHADED, passed);
    ck_assert_uint_gt(passed, RIG_COUNTER(rig, PIXELS_COVERED));
    rig_destroy(rig);
}
END_TEST

START_TEST(deferral_ends_with_the_batch_and_skips_blending) {
    const uint32_t samples = _i ? 4 : 1, layer = 4096 * samples;
    Rig *rig = vega(samples);
    for (int i = 0; i < 5; i++) {
        tw_pipeline pipeline = i < 4 ? color_pipeline() : adding_pipeline();
        pipeline.sample_shading = true;
        add_cover(rig, pipeline, 0.9 - 0.1 * i, i < 4 ? RED : GREEN);
    }
    static const struct {
        const char *deferral, *batch;
        uint32_t shaded, not_deferred;
    } runs[] = {{"on", "pass", 2, 1}, {"on", "2", 3, 1}, {"off", "pass", 5, 0}};
    for (int i = 0; i < COUNT_OF(runs); i++) {
        rig_set(rig, TW_SETTING_DEFERRED_SHADING, runs[i].deferral);
        rig_set(rig, TW_SETTING_BATCH_PRIMITIVES, runs[i].batch);
        rig_run(rig);
        assert_counter(rig, FRAGMENTS_SHADED, runs[i].shaded * layer);
        assert_counter(rig, FRAGMENTS_DEFERRED_AWAY, (5 - runs[i].shaded) * layer);
        assert_counter(rig, FRAGMENTS_NOT_DEFERRED, runs[i].not_deferred * layer);
        ck_assert_uint_eq(rig_count_pixels(rig, RGBA(255, 255, 0, 255)), 4096);
    }
    rig_destroy(rig);
}
END_TEST

/* 400 layers of 256 blocks are more than the queue holds. */
START_TEST(a_bin_may_overflow_the_queue) {
    Rig *rig = rig_create((RigDesc){.backend = TW_BACKEND_VEGA, .format = TW_FORMAT_R32F});
    tw_pipeline pipeline = adding_pipeline();
    if (_i) pipeline.blend = TW_BLEND_NONE;
    add_cover(rig, pipeline, 0.5, RED)->instance_count = 400;
    rig_run(rig);
    assert_counter(rig, FRAGMENTS_SHADED, _i ? 4096 : 400 * 4096);
    assert_counter(rig, FRAGMENTS_DEFERRED_AWAY, _i ? 399 * 4096 : 0);
    assert_counter(rig, FRAGMENTS_NOT_DEFERRED, _i ? 0 : 400 * 4096);
    ck_assert_float_eq(texture_float(rig->target, 63, 63), _i ? 1 : 400);
    ck_assert_uint_eq(rig_count_pixels(rig, rig_pixel(rig, 63, 63)), 4096);
    rig_destroy(rig);
}
END_TEST

START_TEST(varyings_wait_for_culling) {
    static const struct {
        tw_backend backend;
        uint32_t primitive_shader, varyings;
    } cases[] = {{TW_BACKEND_VEGA, true, 3 * 32},
                 {TW_BACKEND_VEGA, false, 3 * 64},
                 {TW_BACKEND_BIFROST, false, 3 * 32},
                 {TW_BACKEND_PASCAL, true, 3 * 64}};
    Rig *rig = rig_create((RigDesc){.backend = cases[_i].backend, .height = 8});
    rig->settings.value[TW_SETTING_PRIMITIVE_SHADER] = cases[_i].primitive_shader;
    add_specks(rig, color_pipeline(), 0, 64);
    rig_run(rig);
    assert_counter(rig, TRIANGLES_IN, 64);
    assert_counter(rig, TRIANGLES_VISIBLE, 32);
    assert_counter(rig, POSITIONS_SHADED, 3 * 64);
    assert_counter(rig, VARYINGS_SHADED, cases[_i].varyings);
    rig_destroy(rig);
}
END_TEST

START_TEST(htile_knows_8x8_pixels_to_14_bits) {
    static const struct {
        const char *htile;
        double gap;
        uint32_t blocks;
    } cases[] = {{"on", 0x1p-12, 8 * 16}, {"on", 0x1p-15, 0}, {"off", 0.25, 0}};
    Rig *rig = vega(1);
    rig_set(rig, TW_SETTING_HTILE, cases[_i].htile);
    add_cover(rig, color_pipeline(), 0.5, RED)->scissor = (tw_rect){0, 0, 36, 64};
    add_cover(rig, color_pipeline(), 0.5 + cases[_i].gap, GREEN);
    rig_run(rig);
    assert_counter(rig, BLOCKS_REJECTED, cases[_i].blocks);
    assert_counter(rig, QUADS_EARLY_Z_KILLED, 4 * (9 * 16 - cases[_i].blocks));
    ck_assert_uint_eq(rig_count_pixels(rig, RED_PIXEL), 36 * 64);
    rig_destroy(rig);
}
END_TEST

START_TEST(a_preloaded_htile_rejects_before_the_occluder_is_drawn) {
    Rig *rig = vega(1);
    rig->pass.depth.reversed = _i;
    float occlusion[64];
    for (int i = 0; i < 64; i++) occlusion[i] = i % 8 < 3 ? 0.5F : (float)!_i;
    add_cover(rig, color_pipeline(), _i ? 0.25 : 0.75, GREEN);
    add_cover(rig, color_pipeline(), 0.5, RED)->scissor = (tw_rect){0, 0, 24, 64};
    rig_run(rig);
    assert_counter(rig, BLOCKS_REJECTED, 0);
    const uint64_t picture = rig_hash(rig);
    rig->pass.depth.occlusion = occlusion;
    rig_run(rig);
    assert_counter(rig, BLOCKS_REJECTED, 6 * 16);
    ck_assert_uint_eq(rig_hash(rig), picture);
    /* A broken promise shows, on Vega alone. */
    rig->pass.draw_count = 1;
    for (tw_backend backend = 0; backend < TW_BACKEND_COUNT; backend++) {
        rig->pass.backend = backend;
        rig_run(rig);
        ck_assert_uint_eq(rig_count_pixels(rig, 0), backend == TW_BACKEND_VEGA ? 24 * 64 : 0);
    }
    rig_destroy(rig);
}
END_TEST

START_TEST(small_triangles_waste_lanes_and_clocks) {
    Rig *rig = vega(1);
    rig_set(rig, TW_SETTING_WAVE_LANES, _i ? "32" : "64");
    add_cover(rig, color_pipeline(), 0.5, RED);
    rig_run(rig);
    assert_counter(rig, WARPS, _i ? 128 : 64);
    assert_counter(rig, WARP_OCCUPANCY, 100);
    assert_counter(rig, ROP_BLOCKS, 256);
    assert_counter(rig, ROP_EFFICIENCY, 100);
    rig_clear(rig);
    add_specks(rig, color_pipeline(), 0, 40);
    rig_run(rig);
    assert_counter(rig, WARPS, _i ? 5 : 3);
    assert_counter(rig, WARP_OCCUPANCY, _i ? 25 : 21);
    assert_counter(rig, ROP_BLOCKS, 40);
    assert_counter(rig, ROP_EFFICIENCY, 6);
    rig_destroy(rig);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, bins_follow_the_tables, 0, COUNT_OF(BINS));
    tcase_add_loop_test(tests, each_limit_breaks_batches, 0, COUNT_OF(BREAKS));
    tcase_add_loop_test(tests, batches_span_waves_of_geometry, 0, 2);
    tcase_add_loop_test(tests, opaque_pixels_are_shaded_once_in_any_order, 0, 4);
    tcase_add_loop_test(tests, deferral_ends_with_the_batch_and_skips_blending, 0, 2);
    tcase_add_loop_test(tests, a_bin_may_overflow_the_queue, 0, 2);
    tcase_add_loop_test(tests, varyings_wait_for_culling, 0, 4);
    tcase_add_loop_test(tests, htile_knows_8x8_pixels_to_14_bits, 0, 3);
    tcase_add_loop_test(tests, a_preloaded_htile_rejects_before_the_occluder_is_drawn, 0, 2);
    tcase_add_loop_test(tests, small_triangles_waste_lanes_and_clocks, 0, 2);
}
