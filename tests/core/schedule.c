/* The backends are real: a shader logs its own calls, and their number and order must match the
   backend's counters and the schedule that its header describes. */
#include <stdlib.h>

#include "tests/core/harness.h"

enum { WIDTH = 200, HEIGHT = 560, COLUMNS = (WIDTH + 15) / 16, TILES = COLUMNS * HEIGHT / 16 };
enum { TRIANGLES = 600, BATCH = 50, HIDDEN_TRIANGLES = 70, MAX_QUADS = 1 << 18 };

typedef struct ShadedQuad {
    uint32_t call, triangle, x, y, live;
} ShadedQuad;

typedef struct Log {
    uint64_t positions, varyings, alpha_quads, fragments;
    uint32_t quads_before_last_vertex, calls, quad_count;
    ShadedQuad quads[MAX_QUADS];
    tw_tile_counters tiles[TILES];
    Rig *rig;
} Log;

static void log_position(const tw_vertex_batch *batch) {
    Log *log = (Log *)batch->uniforms;
    log->positions += batch->count;
    log->quads_before_last_vertex = log->quad_count;
    color_pipeline().shader.position(batch);
}

static void log_varyings(const tw_vertex_batch *batch) {
    Log *log = (Log *)batch->uniforms;
    log->varyings += batch->count;
    log->quads_before_last_vertex = log->quad_count;
    color_pipeline().shader.varyings(batch);
}

static void log_alpha(const tw_fragment_batch *batch) {
    ((Log *)batch->uniforms)->alpha_quads += batch->count / 4;
    color_pipeline().shader.alpha(batch);
}

static void log_fragment(const tw_fragment_batch *batch) {
    Log *log = (Log *)batch->uniforms;
    for (uint32_t lane = 0; lane < batch->count; lane += 4) {
        EXPECT(log->quad_count < MAX_QUADS, "the log is full");
        log->quads[log->quad_count++] =
            (ShadedQuad){log->calls, (uint32_t)batch->varying[VARYING_UV][lane],
                         (uint32_t)batch->x[lane], (uint32_t)batch->y[lane], batch->live[lane / 4]};
        log->fragments += (uint32_t)__builtin_popcount(batch->live[lane / 4]);
    }
    log->calls++;
    color_pipeline().shader.fragment(batch);
}

/* Visible triangles, each nearer than the last and with its number in U; half are cut-outs. Each
   draw ends with back faces, which are culled. */
static Log *create_log(tw_backend backend) {
    enum { VISIBLE = TRIANGLES / 2, CORNERS = (VISIBLE + HIDDEN_TRIANGLES) * 3 };
    Log *log = calloc(1, sizeof *log);
    ck_assert_ptr_nonnull(log);
    log->rig = rig_create((RigDesc){backend, .width = WIDTH, .height = HEIGHT});
    log->rig->pass.tile_counters = log->tiles;
    log->rig->pass.in_order = true;
    tw_pipeline pipeline = color_pipeline();
    pipeline.shader = (tw_shader){.position = log_position,
                                  .varyings = log_varyings,
                                  .alpha = log_alpha,
                                  .fragment = log_fragment};
    pipeline.cull = TW_CULL_BACK;
    TestRandom random = {1};
    for (uint32_t draw = 0; draw < 2; draw++) {
        Corner corners[CORNERS];
        for (uint32_t t = 0; t < CORNERS / 3; t++) {
            Corner corner = {.z = 0.9 - (draw * VISIBLE + t) * 0.001,
                             .u = (float)(draw * VISIBLE + t)};
            corner.x = random_between(&random, 0, WIDTH - 5);
            corner.y = random_between(&random, 0, HEIGHT - 5);
            for (uint32_t k = 0; k < 3; k++) corners[t * 3 + k] = corner;
            corners[t * 3].color.a = 2;
            corners[t * 3 + (t < VISIBLE ? 1 : 2)].y += random_between(&random, 4, 70);
            corners[t * 3 + (t < VISIBLE ? 2 : 1)].x += random_between(&random, 4, 70);
        }
        pipeline.alpha_mode = draw ? TW_ALPHA_IGNORED : TW_ALPHA_TEST;
        rig_triangles(log->rig, pipeline, corners, CORNERS)->uniforms = log;
    }
    return log;
}

static void run(Log *log) {
    const Rig *rig = log->rig;
    rig_run(log->rig);
    ck_assert_uint_eq(RIG_COUNTER(rig, TRIANGLES_IN), TRIANGLES + 2 * HIDDEN_TRIANGLES);
    ck_assert_uint_eq(RIG_COUNTER(rig, TRIANGLES_VISIBLE), TRIANGLES);
    ck_assert_uint_eq(RIG_COUNTER(rig, POSITIONS_SHADED), log->positions);
    ck_assert_uint_eq(RIG_COUNTER(rig, VARYINGS_SHADED), log->varyings);
    ck_assert_uint_eq(RIG_COUNTER(rig, QUADS_ALPHA_TESTED), log->alpha_quads);
    ck_assert_uint_eq(RIG_COUNTER(rig, QUADS_SHADED), log->quad_count);
    ck_assert_uint_eq(RIG_COUNTER(rig, FRAGMENTS_SHADED), log->fragments);
    ck_assert_uint_gt(log->alpha_quads, 0);
    ck_assert_uint_ge(log->fragments, RIG_COUNTER(rig, PIXELS_COVERED));
}

static void destroy_log(Log *log) {
    rig_destroy(log->rig);
    free(log);
}

static uint32_t tile_of(const ShadedQuad *quad) {
    return quad->y / 16 * COLUMNS + quad->x / 16;
}

static uint32_t label_of(const Log *log, const ShadedQuad *quad, tw_counter map) {
    return log->tiles[tile_of(quad)].value[map];
}

typedef uint32_t (*Key)(const Log *log, const ShadedQuad *quad);

static uint32_t by_tile(const Log *log, const ShadedQuad *quad) {
    (void)log;
    return tile_of(quad);
}

static uint32_t by_engine(const Log *log, const ShadedQuad *quad) {
    return label_of(log, quad, TW_COUNTER_ENGINE);
}

/* Triangles that run side by side are cut into bands of 256 rows, which threads can share. */
static uint32_t by_engine_and_band(const Log *log, const ShadedQuad *quad) {
    return by_engine(log, quad) * HEIGHT / 16 + quad->y / 256;
}

static uint32_t by_bin(const Log *log, const ShadedQuad *quad) {
    return label_of(log, quad, TW_COUNTER_BIN);
}

static uint32_t by_batch_then_bin(const Log *log, const ShadedQuad *quad) {
    return quad->triangle / BATCH * TILES + by_bin(log, quad);
}

static void expect_submission_order_within(const Log *log, Key key) {
    uint32_t latest[TILES] = {0};
    for (const ShadedQuad *quad = log->quads; quad < log->quads + log->quad_count; quad++) {
        EXPECT(quad->triangle >= latest[key(log, quad)], "triangle %u is late", quad->triangle);
        latest[key(log, quad)] = quad->triangle;
    }
}

static void expect_one_a_call(const Log *log, Key key) {
    for (const ShadedQuad *quad = log->quads + 1; quad < log->quads + log->quad_count; quad++)
        EXPECT(quad->call != quad[-1].call || key(log, quad) == key(log, quad - 1), "a mixed call");
}

/* How many times the key changes; with `rising`, it must never fall. */
static uint32_t count_changes(const Log *log, Key key, bool rising) {
    uint32_t changes = 0;
    for (const ShadedQuad *quad = log->quads + 1; quad < log->quads + log->quad_count; quad++) {
        EXPECT(!rising || key(log, quad) >= key(log, quad - 1), "call %u goes back", quad->call);
        changes += key(log, quad) != key(log, quad - 1);
    }
    return changes;
}

START_TEST(bifrost_shades_all_geometry_and_then_each_tile_once) {
    Log *log = create_log(TW_BACKEND_BIFROST);
    run(log);
    ck_assert_uint_eq(log->quads_before_last_vertex, 0);
    ck_assert_uint_eq(log->varyings, 3 * TRIANGLES);
    uint32_t shaded_tiles = 0;
    for (int i = 0; i < TILES; i++)
        shaded_tiles += log->tiles[i].value[TW_COUNTER_QUADS_SHADED] > 0;
    ck_assert_uint_eq(count_changes(log, by_tile, false) + 1, shaded_tiles);
    ck_assert_uint_eq(RIG_COUNTER(log->rig, TILES_WRITTEN), TILES);
    ck_assert_uint_gt(RIG_COUNTER(log->rig, QUADS_FORWARD_KILLED), 0);
    expect_one_a_call(log, by_tile);
    expect_submission_order_within(log, by_tile);
    destroy_log(log);
}
END_TEST

static void expect_engines_match_their_counters(const Log *log) {
    uint64_t quads[5] = {0};
    for (uint32_t i = 0; i < log->quad_count; i++) quads[by_engine(log, &log->quads[i])]++;
    const uint64_t counted[5] = {
        0, RIG_COUNTER(log->rig, ENGINE0_QUADS), RIG_COUNTER(log->rig, ENGINE1_QUADS),
        RIG_COUNTER(log->rig, ENGINE2_QUADS), RIG_COUNTER(log->rig, ENGINE3_QUADS)};
    for (int i = 0; i < 5; i++) ck_assert_uint_eq(quads[i], counted[i]);
    expect_one_a_call(log, by_engine);
}

START_TEST(pascal_replays_each_batch_cache_tile_by_cache_tile) {
    Log *log = create_log(TW_BACKEND_PASCAL);
    log->rig->settings.value[TW_SETTING_BATCH_PRIMITIVES] = BATCH;
    rig_set(log->rig, TW_SETTING_CACHE_TILE_KIB, "32"); /* 64x64 pixels of color and depth */
    run(log);
    ck_assert_uint_eq(log->varyings, log->positions);
    ck_assert_uint_eq(RIG_COUNTER(log->rig, BATCHES), TRIANGLES / BATCH);
    for (const ShadedQuad *quad = log->quads; quad < log->quads + log->quad_count; quad++)
        EXPECT(by_bin(log, quad) == quad->y / 64 * 4 + quad->x / 64 + 1, "a wrong cache tile");
    ck_assert_uint_gt(count_changes(log, by_batch_then_bin, true), 10 * TRIANGLES / BATCH);
    expect_engines_match_their_counters(log);
    expect_submission_order_within(log, by_tile);
    destroy_log(log);
}
END_TEST

START_TEST(immediate_keeps_each_engine_in_submission_order) {
    Log *log = create_log(TW_BACKEND_IMMEDIATE);
    run(log);
    ck_assert_uint_eq(log->varyings, log->positions);
    ck_assert_uint_eq(RIG_COUNTER(log->rig, BATCHES), 0);
    ck_assert_uint_gt(log->fragments, 2 * RIG_COUNTER(log->rig, PIXELS_COVERED));
    expect_engines_match_their_counters(log);
    expect_submission_order_within(log, by_engine_and_band);
    uint32_t latest = 0;
    for (const ShadedQuad *quad = log->quads; quad < log->quads + log->quad_count; quad++) {
        EXPECT(quad->triangle + 64 > latest, "triangle %u waits as if binned", quad->triangle);
        if (quad->triangle > latest) latest = quad->triangle;
    }
    destroy_log(log);
}
END_TEST

/* No pixel is shaded twice within `span` triangles. */
static void expect_shaded_once_in(const Log *log, uint32_t span) {
    static uint32_t last_batch[HEIGHT][WIDTH];
    memset(last_batch, 0, sizeof last_batch);
    for (const ShadedQuad *quad = log->quads; quad < log->quads + log->quad_count; quad++) {
        for (uint32_t k = 0; k < 4; k++) {
            if (!(quad->live >> k & 1)) continue;
            uint32_t *last = &last_batch[quad->y + k / 2][quad->x + k % 2];
            EXPECT(*last <= quad->triangle / span, "quad %u,%u is shaded again", quad->x, quad->y);
            *last = quad->triangle / span + 1;
        }
    }
}

START_TEST(vega_shades_each_pixel_once_bin_by_bin) {
    Log *log = create_log(TW_BACKEND_VEGA);
    run(log);
    ck_assert_uint_eq(RIG_COUNTER(log->rig, BATCHES), 1);
    ck_assert_uint_eq(log->quads_before_last_vertex, 0);
    ck_assert_uint_eq(log->varyings, 3 * TRIANGLES);
    ck_assert_uint_eq(log->fragments, RIG_COUNTER(log->rig, PIXELS_COVERED));
    ck_assert_uint_eq(count_changes(log, by_bin, true) + 1, 4 * 2); /* bins are 64x512 */
    expect_shaded_once_in(log, TRIANGLES);
    destroy_log(log);
}
END_TEST

START_TEST(vega_with_short_batches_shades_each_pixel_once_a_batch) {
    Log *log = create_log(TW_BACKEND_VEGA);
    log->rig->settings.value[TW_SETTING_BATCH_PRIMITIVES] = BATCH;
    run(log);
    ck_assert_uint_eq(RIG_COUNTER(log->rig, BATCHES), TRIANGLES / BATCH);
    ck_assert_uint_gt(log->fragments, RIG_COUNTER(log->rig, PIXELS_COVERED));
    ck_assert_uint_gt(count_changes(log, by_batch_then_bin, true), 3 * TRIANGLES / BATCH);
    expect_shaded_once_in(log, BATCH);
    destroy_log(log);
}
END_TEST

/* For each tile, a hash of the quads that were shaded there, in their order at each place. */
static void hash_each_tile(const Log *log, uint64_t hashes[TILES]) {
    static uint32_t turns[HEIGHT / 2][WIDTH / 2];
    memset(turns, 0, sizeof turns);
    for (const ShadedQuad *quad = log->quads; quad < log->quads + log->quad_count; quad++) {
        const uint64_t turn = ++turns[quad->y / 2][quad->x / 2];
        hashes[tile_of(quad)] +=
            turn * (quad->triangle * 16 + quad->live) * (quad->y * WIDTH + quad->x + 1);
    }
}

START_TEST(the_hosts_own_order_shades_the_same_quads) {
    uint64_t hashes[2][TILES] = {{0}};
    Log *logs[2];
    for (int i = 0; i < 2; i++) {
        logs[i] = create_log(TESTED_BACKEND);
        logs[i]->rig->pass.in_order = i;
        logs[i]->rig->settings.value[TW_SETTING_BATCH_PRIMITIVES] = BATCH;
        logs[i]->rig->settings.value[TW_SETTING_KILL_QUEUE] = 48;
        /* A cut-out needs late Z, so its tiles would be drawn one by one anyway. */
        logs[i]->rig->pipelines[0].alpha_mode = TW_ALPHA_IGNORED;
        rig_run(logs[i]->rig);
        hash_each_tile(logs[i], hashes[i]);
        for (int t = 0; t < TILES; t++) logs[i]->tiles[t].value[TW_COUNTER_SHADED_AT] = 0;
    }
    ck_assert_mem_eq(hashes[0], hashes[1], sizeof hashes[0]);
    assert_same_counters(&logs[0]->rig->counters, &logs[1]->rig->counters, "in order");
    ck_assert(memcmp(logs[0]->tiles, logs[1]->tiles, sizeof logs[0]->tiles) == 0);
    for (int i = 0; i < 2; i++) destroy_log(logs[i]);
}
END_TEST

void add_tests(TCase *tests) {
    add_backend_test(tests, the_hosts_own_order_shades_the_same_quads);
    tcase_add_test(tests, bifrost_shades_all_geometry_and_then_each_tile_once);
    tcase_add_test(tests, pascal_replays_each_batch_cache_tile_by_cache_tile);
    tcase_add_test(tests, immediate_keeps_each_engine_in_submission_order);
    tcase_add_test(tests, vega_shades_each_pixel_once_bin_by_bin);
    tcase_add_test(tests, vega_with_short_batches_shades_each_pixel_once_a_batch);
}
