/* The fragment budget and the tile maps show each backend's order. */
#include <stdlib.h>

#include "tests/gpus/probes.h"

enum { SIDE = 128, LAYERS = 4, TILE = 16 * 16 };

/* A pixel counts its layers. Cache tiles are 64x64, and bins 64 wide. */
static Rig *stack_layers(tw_backend backend, uint32_t samples) {
    Rig *rig = rig_create((RigDesc){.backend = backend,
                                    .threads = 2,
                                    .width = SIDE,
                                    .height = SIDE,
                                    .samples = samples,
                                    .format = TW_FORMAT_R32F});
    rig_set(rig, TW_SETTING_CACHE_TILE_KIB, "32");
    tw_pipeline pipeline = adding_pipeline();
    pipeline.sample_shading = true;
    Corner corners[LAYERS * 3];
    for (int i = 0; i < LAYERS * 3; i++)
        corners[i] =
            (Corner){.x = (i % 3 == 2) * 2 * SIDE, .y = (i % 3 == 1) * 2 * SIDE, .color = RED};
    rig_triangles(rig, pipeline, corners, LAYERS * 3);
    return rig;
}

/* Each digit is the layers on one tile. */
static const char *const MIDWAY[TW_BACKEND_COUNT][8] = {
    [TW_BACKEND_IMMEDIATE] = {"32223222", "23222322", "22322232", "22232223", "32223222",
                              "23222322", "22322232", "22232223"},
    [TW_BACKEND_PASCAL] = {"44442111", "44441211", "44441121", "44441112", "00000000", "00000000",
                           "00000000", "00000000"},
    [TW_BACKEND_VEGA] = {"44442222", "44442222", "44442222", "44442222", "44441111", "44441111",
                         "44441111", "44441111"},
    [TW_BACKEND_BIFROST] = {"44444444", "44444420", "44440000", "44440000", "00000000", "00000000",
                            "00000000", "00000000"},
};

static uint32_t layers_midway(int backend, uint32_t x, uint32_t y) {
    return (uint32_t)(MIDWAY[backend][y / 16][x / 16] - '0');
}

START_TEST(a_budget_stops_each_backend_in_its_own_shape) {
    Rig *rig = stack_layers((tw_backend)_i, 1);
    uint32_t budget = 0, wrong = 0;
    for (uint32_t i = 0; i < SIDE * SIDE; i++) budget += layers_midway(_i, i % SIDE, i / SIDE);
    rig->settings.value[TW_SETTING_FRAGMENT_BUDGET] = budget;
    rig_run(rig);
    assert_counter(rig, FRAGMENTS_SHADED, budget);
    for (uint32_t i = 0; i < SIDE * SIDE; i++)
        wrong += texture_float(rig->target, i % SIDE, i / SIDE) !=
                 (float)layers_midway(_i, i % SIDE, i / SIDE);
    ck_assert_uint_eq(wrong, 0);
    rig_destroy(rig);
}
END_TEST

START_TEST(a_budget_is_exact) {
    static const uint32_t budgets[] = {1, 7, 1001, 33333};
    for (uint32_t samples = 1; samples <= 4; samples *= 4) {
        Rig *rig = stack_layers((tw_backend)_i, samples);
        for (int b = 0; b < COUNT_OF(budgets); b++) {
            rig->settings.value[TW_SETTING_FRAGMENT_BUDGET] = budgets[b];
            rig_run(rig);
            float sum = 0;
            for (uint32_t i = 0; i < SIDE * SIDE; i++)
                sum += texture_float(rig->target, i % SIDE, i / SIDE);
            ck_assert_float_eq(sum * (float)samples, (float)budgets[b]);
            assert_counter(rig, FRAGMENTS_SHADED, budgets[b]);
        }
        rig_destroy(rig);
    }
}
END_TEST

START_TEST(maps_say_when_and_where_a_tile_was_shaded) {
    /* Tiles' worth of fragments by the end of the first tile, and the last tile's labels. */
    static const struct {
        uint32_t first_done, engine, batch, bin;
    } expected[TW_BACKEND_COUNT] = {
        [TW_BACKEND_IMMEDIATE] = {3 * 64 + 1, 1, 0, 0},
        [TW_BACKEND_PASCAL] = {2 * 64 + 16 + 1, 1, 2, 4},
        [TW_BACKEND_VEGA] = {2 * 64 + 32 + 1, 0, 2, 2},
        [TW_BACKEND_BIFROST] = {LAYERS, 0, 0, 0},
    };
    Rig *rig = stack_layers((tw_backend)_i, 1);
    rig_set(rig, TW_SETTING_BATCH_PRIMITIVES, "2");
    rig->pass.in_order = true;
    tw_tile_counters *tiles = run_with_tiles(rig);
    ck_assert_uint_eq(tiles[0].value[TW_COUNTER_SHADED_AT], expected[_i].first_done * TILE);
    ck_assert_uint_eq(tiles[63].value[TW_COUNTER_ENGINE], expected[_i].engine);
    ck_assert_uint_eq(tiles[63].value[TW_COUNTER_BATCH], expected[_i].batch);
    ck_assert_uint_eq(tiles[63].value[TW_COUNTER_BIN], expected[_i].bin);
    uint32_t last = 0;
    for (int i = 0; i < 64; i++) {
        ck_assert_uint_eq(tiles[i].value[TW_COUNTER_FRAGMENTS_SHADED], LAYERS * TILE);
        if (tiles[i].value[TW_COUNTER_SHADED_AT] > last)
            last = tiles[i].value[TW_COUNTER_SHADED_AT];
    }
    ck_assert_uint_eq(last, LAYERS * SIDE * SIDE);
    free(tiles);
    rig_destroy(rig);
}
END_TEST

void add_tests(TCase *tests) {
    add_backend_test(tests, a_budget_stops_each_backend_in_its_own_shape);
    add_backend_test(tests, a_budget_is_exact);
    add_backend_test(tests, maps_say_when_and_where_a_tile_was_shaded);
}
