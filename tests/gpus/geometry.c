/* Tessellation, amplification, views, stream output, lines and points. */
#include "tests/gpus/probes.h"

enum { VERTEX_FLOATS = 4 + VARYING_COUNT, LEVEL_ATTRIBUTE = 4 + VARYING_UV };

static void level_from_u(const tw_vertex_batch *batch) {
    TW_EACH_LANE (i, batch) batch->out[0][i] = batch->attribute[LEVEL_ATTRIBUTE][i];
}

/* Bends every edge, so that patches which cut one differently would part. */
static void bend(const tw_vertex_batch *batch) {
    TW_EACH_LANE (i, batch) {
        float x = batch->attribute[0][i], y = batch->attribute[1][i];
        batch->out[0][i] = x + 0.15F * y * y;
        batch->out[1][i] = y + 0.15F * x * x;
        batch->out[2][i] = 0.5F;
        batch->out[3][i] = 1;
    }
}

static void write_facing(const tw_fragment_batch *batch) {
    TW_EACH_LANE (i, batch) batch->out[0][0][i] = batch->facing[i];
}

/* Front faces add 1 and back faces take 1, so a surface without cracks leaves 1 even if it folds.
 */
START_TEST(patches_at_mixed_levels_leave_no_crack) {
    enum { CELLS = 4 };
    TestRandom random = {(uint64_t)_i};
    Corner grid[CELLS + 1][CELLS + 1], corners[CELLS * CELLS * 6], *next = corners;
    for (int y = 0; y <= CELLS; y++) {
        for (int x = 0; x <= CELLS; x++) {
            grid[y][x] = (Corner){.x = x * 26 - 20, .y = y * 26 - 20};
            const int most = 1 << random_below(&random, 8);
            grid[y][x].u = (float)random_between(&random, 0, most);
            if (!x || !y) continue;
            const Corner cell[] = {grid[y - 1][x - 1], grid[y][x - 1],     grid[y][x],
                                   grid[y - 1][x],     grid[y - 1][x - 1], grid[y][x]};
            memcpy(next, cell, sizeof cell);
            next += 6;
        }
    }
    Rig *rig =
        rig_create((RigDesc){.backend = (tw_backend)_i, .samples = 16, .format = TW_FORMAT_R32F});
    tw_pipeline pipeline = adding_pipeline();
    pipeline.shader.tessellation = level_from_u;
    pipeline.shader.position = bend;
    pipeline.shader.fragment = write_facing;
    pipeline.tessellation_level = TW_MAX_TESSELLATION;
    rig_triangles(rig, pipeline, corners, COUNT_OF(corners));
    rig_run(rig);
    assert_counter(rig, PATCHES_IN, 2 * CELLS * CELLS);
    ck_assert_uint_gt(RIG_COUNTER(rig, TRIANGLES_IN), 1000);
    ck_assert_float_eq(texture_float(rig->target, 0, 0), 1);
    ck_assert_uint_eq(rig_count_pixels(rig, rig_pixel(rig, 0, 0)), 4096);
    rig_destroy(rig);
}
END_TEST

START_TEST(a_level_squares_the_triangles_and_bifrost_stores_them) {
    static const uint32_t levels[] = {1, 2, 7, 15, 64};
    for (int i = 0; i < COUNT_OF(levels); i++) {
        const uint32_t level = levels[i], vertices = (level + 1) * (level + 2) / 2;
        Rig *rig = rig_create((RigDesc){.backend = (tw_backend)_i});
        tw_pipeline pipeline = color_pipeline();
        pipeline.tessellation_level = level;
        add_wedge(rig, pipeline, 0, 0, 64, 0.5, RED);
        rig_run(rig);
        assert_counter(rig, TRIANGLES_IN, level * level);
        if (level < 64) { /* a patch then fits one cluster */
            assert_counter(rig, POSITIONS_SHADED, vertices);
            assert_counter(rig, AMPLIFIED_BYTES_STORED,
                           _i == TW_BACKEND_BIFROST ? vertices * 48 : 0);
        }
        rig_destroy(rig);
    }
}
END_TEST

/* Makes three copies, each 16 pixels farther down, but claims five. */
static uint32_t copy_downward(const tw_amplification *triangle) {
    for (int copy = 0; copy < 3; copy++) {
        for (int corner = 0; corner < 3; corner++) {
            memcpy(triangle->out[copy][corner], triangle->corners[corner],
                   VERTEX_FLOATS * sizeof(float));
            triangle->out[copy][corner][1] += 0.5F * (float)copy;
        }
    }
    return 5;
}

START_TEST(amplification_stops_at_its_limit) {
    Rig *rig = rig_create((RigDesc){.backend = (tw_backend)_i});
    tw_pipeline pipeline = color_pipeline();
    pipeline.shader.amplify = copy_downward;
    pipeline.amplification_limit = 3;
    add_specks(rig, pipeline, 0, 64);
    rig_run(rig);
    assert_counter(rig, PATCHES_IN, 64);
    assert_counter(rig, TRIANGLES_IN, 192);
    assert_counter(rig, AMPLIFIED_BYTES_STORED, _i == TW_BACKEND_BIFROST ? 192 * 3 * 48 : 0);
    ck_assert_uint_eq(rig_count_pixels(rig, WHITE_PIXEL), 192);
    ck_assert_uint_eq(rig_pixel(rig, 60, 44), WHITE_PIXEL);
    const uint64_t picture = rig_hash(rig);
    rig->pipelines[0].tessellation_level = 3;
    rig_run(rig);
    assert_counter(rig, TRIANGLES_IN, 192 * 9);
    ck_assert_uint_eq(rig_hash(rig), picture);
    rig_destroy(rig);
}
END_TEST

START_TEST(views_share_their_vertex_work) {
    static const tw_view views[] = {
        {{0, 0, 32, 64}, {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}},
        {{32, 0, 32, 64}, {{1, 0, 0, 1.5F}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}}};
    Rig *rig = rig_create((RigDesc){.backend = (tw_backend)_i});
    tw_draw *draw = rig_rectangle(rig, color_pipeline(), (Area){8, 0, 32, 10}, 0.5, RED);
    draw->views = views;
    draw->view_count = 2;
    rig_run(rig);
    assert_counter(rig, POSITIONS_SHADED, 6);
    assert_counter(rig, VARYINGS_SHADED, 6);
    assert_counter(rig, TRIANGLES_VISIBLE, 4);
    for (uint32_t x = 0; x < 64; x++)
        ck_assert_uint_eq(rig_pixel(rig, x, 9), (x >= 4 && x < 16) || x >= 60 ? RED_PIXEL : 0);
    rig_destroy(rig);
}
END_TEST

START_TEST(streamed_out_geometry_draws_the_same_picture) {
    Rig *rig = rig_create((RigDesc){.backend = (tw_backend)_i, .threads = 3, .samples = 4});
    tw_pipeline pipeline = color_pipeline();
    pipeline.shader.position = bend;
    pipeline.tessellation_level = 30;
    const Corner corners[] = {{2, 2, 0, RED, 0, 0, 1},   {9, 80, 0, GREEN, 0, 0, 1},
                              {60, 7, 0, BLUE, 0, 0, 1}, {0, 40, 0, WHITE, 0, 0, 1},
                              {50, 50, 0, RED, 0, 0, 1}, {30, 0, 0, GREEN, 0, 0, 1}};
    tw_draw *draw = rig_triangles(rig, pipeline, corners, 6);
    rig_run(rig);
    const uint64_t picture = rig_hash(rig);
    tw_mesh *buffer = NULL;
    tw_counters counters = {0};
    for (int i = 0; i < 2; i++)
        ck_assert(tw_stream_out(rig->context, draw, &buffer, &counters, NULL));
    ck_assert_uint_eq(counters.value[TW_COUNTER_TRIANGLES_IN], 2 * 1800);
    float first[VERTEX_FLOATS];
    ck_assert_uint_eq(tw_mesh_read(buffer, first, VERTEX_FLOATS), 1800 * 3 * VERTEX_FLOATS);
    ck_assert_float_eq(first[0], -0.9375F + 0.15F * 0.9375F * 0.9375F);
    ck_assert_float_eq(first[4 + VARYING_COLOR], 1);
    rig->pipelines[0] = color_pipeline();
    draw->mesh = buffer;
    rig_run(rig);
    assert_counter(rig, PATCHES_IN, 0);
    ck_assert_uint_eq(rig_hash(rig), picture);
    ck_assert(!tw_stream_out(rig->context, draw, &buffer, NULL, NULL));
    tw_mesh_destroy(buffer);
    rig_destroy(rig);
}
END_TEST

/* Draws one line or point, and returns the pixels covered. */
static uint32_t stroke(Rig *rig, tw_topology topology, Area ends, float width) {
    float vertices[2][VERTEX_FLOATS] = {
        {(float)ends.left / 32 - 1, (float)ends.top / 32 - 1, 0.5F, 1, 1, 0, 0, 1},
        {(float)ends.right / 32 - 1, (float)ends.bottom / 32 - 1, 0.5F, 1, 1, 0, 0, 1}};
    tw_pipeline pipeline = adding_pipeline();
    pipeline.stroke_width = width;
    pipeline.cull = TW_CULL_BACK; /* strokes have no back */
    rig_clear(rig);
    rig_mesh(rig, pipeline,
             (tw_mesh_desc){.topology = topology,
                            .vertex_count = topology == TW_LINES ? 2 : 1,
                            .attributes = {{vertices[0], VERTEX_FLOATS, 0}}});
    rig_run(rig);
    assert_counter(rig, LINES_IN, topology == TW_LINES);
    assert_counter(rig, POINTS_IN, topology == TW_POINTS);
    assert_counter(rig, TRIANGLES_IN, 0);
    assert_counter(rig, FRAGMENTS_SHADED, rig_count_pixels(rig, RED_PIXEL));
    return rig_count_pixels(rig, RED_PIXEL);
}

START_TEST(lines_and_points_cover_their_width) {
    Rig *rig = rig_create((RigDesc){.backend = (tw_backend)_i});
    ck_assert_uint_eq(stroke(rig, TW_LINES, (Area){3, 5.5, 43, 5.5}, 0), 40);
    ck_assert_uint_eq(stroke(rig, TW_LINES, (Area){43, 30, 3, 9}, 1), 40);
    ck_assert_uint_eq(stroke(rig, TW_LINES, (Area){20, 60, 31, 10}, 3), 150);
    ck_assert_uint_eq(stroke(rig, TW_LINES, (Area){-1e5, 8.5, 1e5, 8.5}, 1), 64);
    ck_assert_uint_eq(stroke(rig, TW_LINES, (Area){9, 9, 9, 9}, 4), 0);
    ck_assert_uint_eq(stroke(rig, TW_POINTS, (Area){7.5, 9.5, 0, 0}, 0), 1);
    ck_assert_uint_eq(rig_pixel(rig, 7, 9), RED_PIXEL);
    ck_assert_uint_eq(stroke(rig, TW_POINTS, (Area){16, 32, 0, 0}, 6), 36);
    ck_assert_uint_eq(stroke(rig, TW_POINTS, (Area){1, 63, 0, 0}, 6), 16);
    rig_destroy(rig);
}
END_TEST

void add_tests(TCase *tests) {
    add_backend_test(tests, patches_at_mixed_levels_leave_no_crack);
    add_backend_test(tests, a_level_squares_the_triangles_and_bifrost_stores_them);
    add_backend_test(tests, amplification_stops_at_its_limit);
    add_backend_test(tests, views_share_their_vertex_work);
    add_backend_test(tests, streamed_out_geometry_draws_the_same_picture);
    add_backend_test(tests, lines_and_points_cover_their_width);
}
