/* Tile memory, polygon lists, forward pixel kill, pixel local storage and the frame pipeline. */
#include <malloc.h>
#include <stdlib.h>

#include "tests/gpus/probes.h"

static Rig *bifrost(uint32_t side, uint32_t samples) {
    return rig_create((RigDesc){
        .backend = TW_BACKEND_BIFROST, .width = side, .height = side, .samples = samples});
}

static const struct {
    uint32_t samples, attachments;
    const char *budget;
    uint32_t pixels;
} TILES[] = {{1, 1, "4096", 256}, {4, 1, "4096", 256}, {8, 1, "4096", 128},
             {16, 1, "4096", 64}, {1, 4, "4096", 256}, {4, 4, "4096", 64},
             {16, 4, "4096", 16}, {16, 4, "256", 16},  {8, 1, "8192", 256}};

START_TEST(the_tile_shrinks_to_fit) {
    Rig *rig = bifrost(64, TILES[_i].samples);
    rig_set(rig, TW_SETTING_TILE_BUDGET, TILES[_i].budget);
    for (uint32_t i = 1; i < TILES[_i].attachments; i++)
        rig->pass.colors[i].format = TW_FORMAT_RGBA8;
    rig->pass.stencil.enabled = true; /* neither it nor depth counts */
    add_cover(rig, color_pipeline(), 0.5, RED);
    rig_run(rig);
    assert_counter(rig, TILES_WRITTEN, 4096 / TILES[_i].pixels);
    ck_assert_uint_eq(rig_count_pixels(rig, RED_PIXEL), 4096);
    rig->pass.colors[0].store = TW_STORE_DISCARD;
    rig_run(rig);
    assert_counter(rig, TILES_WRITTEN, 0);
    assert_counter(rig, PIXELS_COVERED, 4096);
    rig_destroy(rig);
}
END_TEST

/* One triangle lies within a tile, and the other's box spans 7x7 tiles. */
START_TEST(a_triangle_goes_to_the_level_that_suits_it) {
    static const struct {
        const char *levels;
        uint32_t entries, label, reads;
    } cases[] = {{"255", 1 + 4, 3, 1 + 4 * 16},
                 {"1", 1 + 49, 1, 1 + 49},
                 {"3", 1 + 16, 2, 1 + 16 * 4},
                 {"0x28", 1 + 1, 4, 64 + 64}};
    Rig *rig = bifrost(128, 1);
    rig_set(rig, TW_SETTING_TILER_LEVELS, cases[_i].levels);
    add_wedge(rig, color_pipeline(), 114, 114, 8, 0.5, RED);
    add_wedge(rig, color_pipeline(), 0, 0, 100, 0.5, RED);
    tw_tile_counters *tiles = run_with_tiles(rig);
    assert_counter(rig, TILE_LIST_ENTRIES, cases[_i].entries);
    assert_counter(rig, TILE_LIST_BYTES, 4 * cases[_i].entries);
    assert_counter(rig, TILE_LIST_READS, cases[_i].reads);
    assert_counter(rig, TILE_LIST_BYTES_FLAT, 4 * (1 + 49));
    assert_counter(rig, GEOMETRY_BYTES_STORED, 6 * 48);
    ck_assert_uint_eq(tiles[0].value[TW_COUNTER_TILER_LEVEL], cases[_i].label);
    free(tiles);
    rig_destroy(rig);
}
END_TEST

/* The kill queue, quad by quad. */
typedef struct Fifo {
    struct {
        uint32_t place;
        bool may_die, dead;
    } quads[64 * RIG_MAX_DRAWS];
    uint32_t first, end, length, killed;
} Fifo;

static void fifo_push(Fifo *fifo, uint32_t place, bool kills, bool may_die) {
    for (uint32_t i = fifo->first; kills && i < fifo->end; i++) {
        if (fifo->quads[i].place != place || !fifo->quads[i].may_die || fifo->quads[i].dead)
            continue;
        fifo->quads[i].dead = true;
        fifo->killed++;
    }
    fifo->quads[fifo->end].place = place;
    fifo->quads[fifo->end++].may_die = may_die;
    if (fifo->end - fifo->first > fifo->length) fifo->first++;
}

static uint32_t overlap(uint32_t quad_start, uint32_t start, uint32_t length) {
    return (uint32_t)(quad_start - start < length) + (quad_start + 1 - start < length);
}

/* A tile's quads are rasterized in Z order. */
static void fifo_draw(Fifo *fifo, const tw_draw *draw) {
    const bool late_z = draw->pipeline->alpha_mode, opaque = !late_z && !draw->pipeline->blend;
    for (uint32_t place = 0; place < 64; place++) {
        uint32_t x = (place & 1) | (place >> 1 & 2) | (place >> 2 & 4);
        uint32_t y = (place >> 1 & 1) | (place >> 2 & 2) | (place >> 3 & 4);
        uint32_t pixels = overlap(2 * x, draw->scissor.x, draw->scissor.width) *
                          overlap(2 * y, draw->scissor.y, draw->scissor.height);
        if (pixels) fifo_push(fifo, place, opaque && pixels == 4, !late_z);
    }
}

static const uint32_t QUEUES[] = {1, 2, 5, 16, 63, 64, 128, 1024, 16384};

START_TEST(forward_pixel_kill_matches_a_literal_queue) {
    TestRandom random = {(uint64_t)_i};
    Fifo fifo = {.length = QUEUES[_i]};
    Rig *rig = bifrost(16, _i % 2 ? 4 : 1);
    rig->settings.value[TW_SETTING_KILL_QUEUE] = fifo.length;
    for (int i = 0; i < 250; i++) {
        tw_pipeline pipeline = adding_pipeline();
        if (random_below(&random, 5)) pipeline.blend = TW_BLEND_NONE;
        if (!random_below(&random, 5)) pipeline.alpha_mode = TW_ALPHA_TEST;
        tw_draw *draw = add_cover(rig, pipeline, 0.5, (Color){(float)i / 512, 0, 0, 1});
        uint32_t reach = i % 50 < 25 ? 3 : 16;
        draw->scissor.x = random_below(&random, reach / 2);
        draw->scissor.y = random_below(&random, reach / 2);
        draw->scissor.width = 1 + random_below(&random, reach);
        draw->scissor.height = 1 + random_below(&random, reach);
        fifo_draw(&fifo, draw);
    }
    rig_run(rig);
    ck_assert_uint_gt(fifo.killed, 0);
    assert_counter(rig, QUADS_RASTERIZED, fifo.end);
    assert_counter(rig, QUADS_FORWARD_KILLED, fifo.killed);
    assert_counter(rig, QUADS_SHADED, fifo.end - fifo.killed);
    assert_counter(rig, WARPS, fifo.end - fifo.killed);
    const uint64_t picture = rig_hash(rig);
    rig_set(rig, TW_SETTING_FORWARD_PIXEL_KILL, "off");
    rig_run(rig);
    assert_counter(rig, QUADS_SHADED, fifo.end);
    ck_assert_uint_eq(rig_hash(rig), picture);
    rig_destroy(rig);
}
END_TEST

/* Quads come left, right, right, so a queue of two never holds a left one's killer. */
START_TEST(the_bound_holds_when_a_tile_overflows_the_host_queue) {
    enum { ROUNDS = 30000 };
    Rig *rig = bifrost(16, 1);
    rig_set(rig, TW_SETTING_KILL_QUEUE, "2");
    Corner corners[9];
    for (int i = 0; i < 9; i++)
        corners[i] = (Corner){.x = i % 3 < 2 ? 2 : i < 3 ? -6 : 10, .y = (int[]){-3, 5, 1}[i % 3]};
    tw_pipeline pipeline = color_pipeline();
    pipeline.depth_test = TW_COMPARE_ALWAYS;
    tw_draw *draw = rig_triangles(rig, pipeline, corners, 9);
    draw->scissor = (tw_rect){0, 0, 4, 2};
    draw->instance_count = ROUNDS;
    rig_run(rig);
    assert_counter(rig, QUADS_RASTERIZED, 3 * ROUNDS);
    /* The last right one is shaded too, and so is one at the overflow. */
    assert_counter(rig, QUADS_SHADED, ROUNDS + 2);
    rig_destroy(rig);
}
END_TEST

static void store_locals(const tw_fragment_batch *batch) {
    for (int local = 0; local < TW_MAX_LOCALS; local++) {
        TW_EACH_LANE (i, batch)
            batch->out[TW_SLOT_LOCAL + local][0][i] = batch->x[i] * (float)(local + 1);
    }
}

static void sum_locals(const tw_fragment_batch *batch) {
    tw_lanes(*locals)[4] = batch->stored + TW_SLOT_LOCAL;
    TW_EACH_LANE (i, batch)
        batch->out[0][0][i] = locals[0][0][i] + locals[1][0][i] + locals[2][0][i] + locals[3][0][i];
}

static void add_local_steps(Rig *rig, double side) {
    for (int i = 0; i < TW_MAX_LOCALS; i++) rig->pass.locals[i] = TW_FORMAT_R32F;
    tw_pipeline store = color_pipeline(), sum = color_pipeline();
    store.shader.fragment = store_locals;
    sum.shader.fragment = sum_locals;
    store.writes = sum.reads = 15 << TW_SLOT_LOCAL;
    add_wedge(rig, store, 0, 0, side, 0.5, RED);
    add_wedge(rig, sum, 0, 0, side, 0.25, RED)->begins_step = true;
}

START_TEST(local_storage_lasts_from_step_to_step) {
    Rig *rig = rig_create((RigDesc){.backend = (tw_backend)_i, .format = TW_FORMAT_R32F});
    add_local_steps(rig, 128);
    for (int on = 0; on < 2; on++) {
        rig_set(rig, TW_SETTING_PLS, on ? "on" : "off");
        rig_run(rig);
        for (uint32_t x = 0; x < 64; x++)
            ck_assert_float_eq(texture_float(rig->target, x, x), (float)(10 * x + 5));
        /* Depth and 16 bytes, out and back. */
        assert_counter(rig, TILE_SPILL_BYTES, _i == TW_BACKEND_BIFROST && !on ? 4096 * 20 * 2 : 0);
    }
    rig->pass.samples = 4;
    ck_assert(!tw_pass_run(rig->context, &rig->pass, NULL));
    rig_destroy(rig);
}
END_TEST

/* A sanitizer replaces the allocator, and then has this function. */
// NOLINTNEXTLINE(bugprone-reserved-identifier)
size_t __sanitizer_get_current_allocated_bytes(void) __attribute__((weak, visibility("default")));

static size_t allocated_bytes(void) {
    if (__sanitizer_get_current_allocated_bytes) return __sanitizer_get_current_allocated_bytes();
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

/* Beyond what a plain pass at one sample has allocated. */
static size_t extra_bytes(tw_backend backend, uint32_t samples, const char *pls) {
    Rig *rig = bifrost(1024, 1);
    add_wedge(rig, color_pipeline(), 0, 0, 40, 0.75, RED);
    rig_run(rig);
    if (pls) add_local_steps(rig, 40);
    if (pls) rig_set(rig, TW_SETTING_PLS, pls);
    rig->pass.backend = backend;
    rig->pass.samples = samples;
    const size_t before = allocated_bytes();
    rig_run(rig);
    const size_t after = allocated_bytes();
    rig_destroy(rig);
    return after > before ? after - before : 0;
}

START_TEST(samples_and_locals_exist_only_in_tile_memory) {
    const size_t pixels = 1024 * 1024;
    ck_assert_uint_lt(extra_bytes(TW_BACKEND_BIFROST, 16, NULL), pixels / 4);
    ck_assert_uint_lt(extra_bytes(TW_BACKEND_BIFROST, 1, "on"), pixels / 4);
    ck_assert_uint_ge(extra_bytes(TW_BACKEND_BIFROST, 1, "off"), pixels * 16);
    ck_assert_uint_ge(extra_bytes(TW_BACKEND_IMMEDIATE, 4, NULL), pixels * 16);
}
END_TEST

START_TEST(tiles_wait_for_the_next_pass) {
    Rig *rig = rig_create((RigDesc){.backend = TW_BACKEND_BIFROST, .threads = 2});
    add_cover(rig, color_pipeline(), 0.5, RED);
    tw_draw *copy = add_cover(rig, texture_pipeline(), 0.5, GREEN);
    rig_bind(rig, copy, rig->target, (tw_sampler){0});
    tw_pass_desc first = rig->pass, second = rig->pass;
    first.draw_count = second.draw_count = 1;
    second.draws = copy;
    second.counters = NULL;
    second.colors[0].texture = rig_texture(rig, (tw_texture_desc){.width = 64, .height = 64});
    ck_assert(tw_pass_submit(rig->context, &first, NULL));
    ck_assert_uint_eq(rig_count_pixels(rig, 0), 4096);
    ck_assert(tw_pass_submit(rig->context, &second, NULL));
    ck_assert_uint_eq(rig_count_pixels(rig, RED_PIXEL), 4096);
    assert_counter(rig, TILES_WRITTEN, 16);
    ck_assert_uint_eq(texture_word(second.colors[0].texture, 63, 63), 0);
    tw_context_finish(rig->context);
    ck_assert_uint_eq(texture_word(second.colors[0].texture, 63, 63), RED_PIXEL);
    rig_destroy(rig);
}
END_TEST

START_TEST(the_patch_test_rejects_what_early_z_otherwise_would) {
    Rig *rig = bifrost(64, 1);
    rig->pass.depth.reversed = _i;
    add_cover(rig, color_pipeline(), 0.5, RED)->scissor = (tw_rect){0, 0, 34, 64};
    add_cover(rig, color_pipeline(), _i ? 0.25 : 0.75, GREEN);
    for (int on = 0; on < 2; on++) {
        rig_set(rig, TW_SETTING_PATCH_DEPTH_TEST, on ? "on" : "off");
        rig_run(rig);
        assert_counter(rig, BLOCKS_REJECTED, on ? 8 * 16 : 0);
        assert_counter(rig, QUADS_EARLY_Z_KILLED, on ? 32 : 17 * 32);
        assert_counter(rig, FRAGMENTS_SHADED, 4096);
        ck_assert_uint_eq(rig_count_pixels(rig, RED_PIXEL), 34 * 64);
    }
    rig_destroy(rig);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, the_patch_test_rejects_what_early_z_otherwise_would, 0, 2);
    tcase_add_loop_test(tests, the_tile_shrinks_to_fit, 0, COUNT_OF(TILES));
    tcase_add_loop_test(tests, a_triangle_goes_to_the_level_that_suits_it, 0, 4);
    tcase_add_loop_test(tests, forward_pixel_kill_matches_a_literal_queue, 0, COUNT_OF(QUEUES));
    tcase_add_test(tests, the_bound_holds_when_a_tile_overflows_the_host_queue);
    add_backend_test(tests, local_storage_lasts_from_step_to_step);
    tcase_add_test(tests, samples_and_locals_exist_only_in_tile_memory);
    tcase_add_test(tests, tiles_wait_for_the_next_pass);
}
