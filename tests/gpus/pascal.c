/* Cache tiles, the bin buffer, raster engines and ZCULL. */
#include <stdlib.h>

#include "tests/gpus/probes.h"

static Rig *pascal(uint32_t width, uint32_t height) {
    return rig_create((RigDesc){.backend = TW_BACKEND_PASCAL, .width = width, .height = height});
}

static const struct {
    const char *kib;
    CellCase cell;
} CACHE_TILES[] = {
    {"512", {1, TW_FORMAT_RGBA8, 1, false, false, 256, 256}},
    {"512", {4, TW_FORMAT_RGBA8, 1, false, false, 128, 128}},
    {"512", {8, TW_FORMAT_RGBA8, 1, false, false, 128, 64}},
    {"512", {16, TW_FORMAT_RGBA8, 1, false, false, 64, 64}},
    {"512", {1, TW_FORMAT_RGBA16F, 1, false, false, 256, 128}},
    {"512", {1, TW_FORMAT_RGBA16F, 2, false, false, 128, 128}},
    {"1024", {1, TW_FORMAT_RGBA8, 1, false, false, 512, 256}},
    {"2", {16, TW_FORMAT_RGBA16F, 4, true, false, 16, 16}},
};

START_TEST(cache_tiles_fit_the_budget) {
    assert_cell_size(TW_BACKEND_PASCAL, TW_SETTING_CACHE_TILE_KIB, CACHE_TILES[_i].kib,
                     CACHE_TILES[_i].cell);
}
END_TEST

/* A triangle takes 16 bytes, and a vertex 16 and its varyings in fours. */
START_TEST(fatter_vertices_shorten_batches) {
    static const struct {
        uint32_t varyings, triangles_in_4_kib;
    } cases[] = {{8, 25}, {16, 16}, {32, 9}};
    Rig *rig = pascal(64, 64);
    rig_set(rig, TW_SETTING_BIN_BUFFER_KIB, "4");
    tw_pipeline pipeline = color_pipeline();
    pipeline.varying_count = cases[_i].varyings;
    add_specks(rig, pipeline, 0, 250);
    rig_run(rig);
    assert_counter(rig, BREAKS_BUFFER_FULL, 249 / cases[_i].triangles_in_4_kib);
    assert_counter(rig, BREAKS_EVENT, 1);
    assert_counter(rig, BATCHES, 249 / cases[_i].triangles_in_4_kib + 1);
    rig_destroy(rig);
}
END_TEST

START_TEST(barriers_flush_and_state_changes_do_not) {
    Rig *rig = pascal(64, 64);
    for (uint32_t i = 0; i < 6; i++)
        add_specks(rig, color_pipeline(), i * 5, 5)->begins_step = i == 4;
    rig_run(rig);
    assert_counter(rig, BATCHES, 2);
    assert_counter(rig, BREAKS_EVENT, 2);
    rig_set(rig, TW_SETTING_BATCH_PRIMITIVES, "8");
    rig_run(rig);
    assert_counter(rig, BATCHES, 5);
    assert_counter(rig, BREAKS_PRIMITIVES, 3);
    rig_set(rig, TW_SETTING_TILED_CACHING, "off");
    rig_run(rig);
    assert_counter(rig, BATCHES, 0);
    const tw_counters unbinned = rig->counters;
    rig->pass.backend = TW_BACKEND_IMMEDIATE;
    rig_run(rig);
    assert_same_counters(&rig->counters, &unbinned, "immediate");
    rig_destroy(rig);
}
END_TEST

START_TEST(patterns_deal_tiles_to_engines) {
    static const char *const names[] = {"checkerboard", "stripes", "quadrants"};
    Rig *rig = pascal(128, 128);
    rig_set(rig, TW_SETTING_RASTER_PATTERN, names[_i]);
    tw_draw *draw = add_cover(rig, color_pipeline(), 0.5, RED);
    tw_tile_counters *tiles = run_with_tiles(rig);
    for (uint32_t i = 0; i < 64; i++) {
        uint32_t x = i % 8, y = i / 8, engines[] = {(x + 3 * y) % 4, x % 4, x / 4 * 2 + y / 4};
        ck_assert_uint_eq(tiles[i].value[TW_COUNTER_ENGINE], engines[_i] + 1);
    }
    free(tiles);
    assert_counter(rig, ENGINE3_QUADS, 1024);
    assert_counter(rig, ENGINE_IMBALANCE, 0);
    /* One column of tiles goes to four engines, to one, and to two. */
    draw->scissor = (tw_rect){0, 0, 16, 128};
    rig_run(rig);
    assert_counter(rig, ENGINE_IMBALANCE, ((uint32_t[]){0, 300, 100})[_i]);
    rig_destroy(rig);
}
END_TEST

START_TEST(engines_share_in_proportion_to_their_sms) {
    const uint32_t engines = (uint32_t)_i, sms = 2 * engines + 1;
    Rig *rig = pascal(16 * sms, 48);
    rig->settings.value[TW_SETTING_RASTER_ENGINES] = engines;
    rig->settings.value[TW_SETTING_SMS] = sms;
    add_cover(rig, color_pipeline(), 0.5, RED);
    rig_run(rig);
    for (uint32_t engine = 0; engine < TW_MAX_ENGINES; engine++) {
        uint32_t own_sms = engine == 0 ? 3 : engine < engines ? 2 : 0;
        ck_assert_uint_eq(rig->counters.value[TW_COUNTER_ENGINE0_QUADS + 2 * engine],
                          own_sms * 3 * 64);
    }
    assert_counter(rig, ENGINE_IMBALANCE, ((engines - 1) * 100 + sms / 2) / sms);
    rig_destroy(rig);
}
END_TEST

START_TEST(a_triangle_goes_to_each_engine_under_it) {
    Rig *rig = pascal(64, 64);
    add_wedge(rig, color_pipeline(), 2, 2, 8, 0.5, RED);
    add_wedge(rig, color_pipeline(), 28, 2, 10, 0.5, RED);
    rig_run(rig);
    assert_counter(rig, ENGINE0_TRIANGLES, 1);
    assert_counter(rig, ENGINE1_TRIANGLES, 1);
    assert_counter(rig, ENGINE2_TRIANGLES, 1);
    assert_counter(rig, ENGINE3_TRIANGLES, 0);
    assert_counter(rig, TRIANGLES_MULTI_ENGINE, 1);
    rig_destroy(rig);
}
END_TEST

START_TEST(zcull_rejects_what_early_z_otherwise_would) {
    Rig *rig = pascal(64, 64);
    rig->pass.depth.reversed = _i;
    add_cover(rig, color_pipeline(), 0.5, RED)->scissor = (tw_rect){0, 0, 34, 64};
    add_cover(rig, color_pipeline(), _i ? 0.25 : 0.75, GREEN);
    for (int on = 0; on < 2; on++) {
        rig_set(rig, TW_SETTING_ZCULL, on ? "on" : "off");
        rig_run(rig);
        assert_counter(rig, BLOCKS_REJECTED, on ? 8 * 16 : 0);
        assert_counter(rig, QUADS_EARLY_Z_KILLED, on ? 32 : 17 * 32);
        assert_counter(rig, QUADS_RASTERIZED, 1024 + RIG_COUNTER(rig, QUADS_EARLY_Z_KILLED));
        assert_counter(rig, FRAGMENTS_SHADED, 4096);
    }
    rig_destroy(rig);
}
END_TEST

START_TEST(nothing_is_deferred) {
    Rig *rig = pascal(64, 64);
    for (int i = 3; i > 0; i--) add_cover(rig, color_pipeline(), i / 4.0, RED);
    rig_run(rig);
    assert_counter(rig, FRAGMENTS_SHADED, 3 * 4096);
    assert_counter(rig, WARPS, 3 * 1024 / 8);
    assert_counter(rig, WARP_OCCUPANCY, 100);
    rig_destroy(rig);
}
END_TEST

START_TEST(warps_hold_quads_of_eight_triangles) {
    Rig *rig = pascal(64, 64);
    rig_set(rig, TW_SETTING_RASTER_ENGINES, "1");
    add_specks(rig, color_pipeline(), 0, 60);
    rig_run(rig);
    assert_counter(rig, WARPS, 8);
    assert_counter(rig, WARP_LANES, 256);
    assert_counter(rig, WARP_OCCUPANCY, 23);
    rig_destroy(rig);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, cache_tiles_fit_the_budget, 0, COUNT_OF(CACHE_TILES));
    tcase_add_loop_test(tests, fatter_vertices_shorten_batches, 0, 3);
    tcase_add_test(tests, barriers_flush_and_state_changes_do_not);
    tcase_add_loop_test(tests, patterns_deal_tiles_to_engines, 0, 3);
    tcase_add_loop_test(tests, engines_share_in_proportion_to_their_sms, 1, TW_MAX_ENGINES + 1);
    tcase_add_test(tests, a_triangle_goes_to_each_engine_under_it);
    tcase_add_loop_test(tests, zcull_rejects_what_early_z_otherwise_would, 0, 2);
    tcase_add_test(tests, nothing_is_deferred);
    tcase_add_test(tests, warps_hold_quads_of_eight_triangles);
}
