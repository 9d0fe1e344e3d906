/* Vulkan's rectangular and Bresenham lines, and triangles drawn as lines or points. */
#include <math.h>

#include "tests/core/harness.h"

enum { SIZE = 32 };

typedef struct Segment {
    double from[2], to[2];
} Segment;

/* Each fragment adds 1 to red, so a pixel counts its share of covered samples. */
static tw_pipeline counting(tw_line_mode mode, float width) {
    tw_pipeline pipeline = color_pipeline();
    pipeline.blend = TW_BLEND_ADD;
    pipeline.depth_test = TW_COMPARE_ALWAYS;
    pipeline.line_mode = mode;
    pipeline.stroke_width = width;
    return pipeline;
}

static Rig *float_rig(tw_backend backend, uint32_t samples) {
    Rig *rig = rig_create((RigDesc){backend, .width = SIZE, .height = SIZE, .samples = samples,
                                    .format = TW_FORMAT_R32F});
    rig->pass.colors[0].resolve = TW_RESOLVE_AVERAGE;
    return rig;
}

/* Red runs from `first_red` to 1, and w from 1 to `last_w`. */
static void draw_line(Rig *rig, tw_pipeline pipeline, Segment line, float first_red, float last_w) {
    float vertices[2][4 + VARYING_COUNT] = {{0, 0, 0.5F, 1, first_red},
                                            {0, 0, last_w / 2, last_w, 1}};
    for (int k = 0; k < 2; k++) {
        vertices[0][k] = (float)(2 * line.from[k] / SIZE - 1);
        vertices[1][k] = (float)(2 * line.to[k] / SIZE - 1) * last_w;
    }
    rig_clear(rig);
    rig_mesh(rig, pipeline,
             (tw_mesh_desc){.topology = TW_LINES,
                            .vertex_count = 2,
                            .attributes = {{vertices[0], 4 + VARYING_COUNT, 0}}});
    rig_run(rig);
}

static Segment random_segment(TestRandom *random, double steps) {
    const double reach = random_below(random, 3) ? SIZE : 2;
    Segment line;
    for (int k = 0; k < 2; k++) {
        line.from[k] = floor(random_between(random, 0, SIZE) * steps) / steps;
        line.to[k] = line.from[k] + floor(random_between(random, -reach, reach) * steps) / steps;
    }
    return line;
}

/* The share of the way along the line at which a point lies, and how far to its side. */
static double share_along(Segment line, double x, double y, double *aside) {
    const double dx = line.to[0] - line.from[0], dy = line.to[1] - line.from[1];
    x -= line.from[0];
    y -= line.from[1];
    *aside = fabs(x * dy - y * dx) / hypot(dx, dy);
    return (x * dx + y * dy) / (dx * dx + dy * dy);
}

START_TEST(a_rectangular_line_covers_its_rectangle_and_mixes_along_it) {
    TestRandom random = {(uint64_t)_i};
    Rig *rig = float_rig(TESTED_BACKEND, 1);
    uint32_t covered = 0;
    for (int round = 0; round < 200; round++) {
        const Segment line = random_segment(&random, 256);
        const float width = (float)random_between(&random, 1, 9);
        const double length = hypot(line.to[0] - line.from[0], line.to[1] - line.from[1]);
        draw_line(rig, counting(TW_LINE_RECTANGLE, width), line, 0.5F, 2);
        for (uint32_t i = 0; i < SIZE * SIZE; i++) {
            const uint32_t x = i % SIZE, y = i / SIZE;
            double aside;
            const double t = share_along(line, x + 0.5, y + 0.5, &aside),
                         margin = fmin(width / 2 - aside, fmin(t, 1 - t) * length),
                         mixed = ((1 - t) * 0.5 + t / 2) / (1 - t + t / 2);
            /* Snapping moves the corners by up to this. */
            if (fabs(margin) < 1.0 / 256) continue;
            const float found = texture_float(rig->target, x, y);
            EXPECT(margin > 0 ? fabs(found - mixed) < 0.005 / length : found == 0,
                   "round %d: pixel %u,%u is %g", round, x, y, found);
            covered += margin > 0;
        }
    }
    ck_assert_uint_gt(covered, 5000);
    rig_destroy(rig);
}
END_TEST

/* The specification's rule, with its perturbation. */
static bool exits_diamond(Segment line, double x, double y) {
    double enters = 0, leaves = INFINITY;
    for (int side = 0; side < 4; side++) {
        const double sx = side & 1 ? 1 : -1, sy = side & 2 ? 1 : -1;
        const double room = 0.5 - sx * (line.from[0] - 0x1p-20 - x) -
                            sy * (line.from[1] - 0x1p-40 - y),
                     speed = sx * (line.to[0] - line.from[0]) + sy * (line.to[1] - line.from[1]);
        if (speed == 0 && room <= 0) return false;
        if (speed > 0) leaves = fmin(leaves, room / speed);
        if (speed < 0) enters = fmax(enters, room / speed);
    }
    return enters < leaves && leaves <= 1;
}

/* Whether the line passes a column's center so near the edge of two rows that snapping its moved
   ends may take it across. Slopes in eighths are not rounded, so their ties are exact. */
static bool is_near_tie(Segment line, int major, double center) {
    const double slope =
                     (line.to[!major] - line.from[!major]) / (line.to[major] - line.from[major]),
                 place = line.from[!major] + (center - line.from[major]) * slope;
    return slope * 8 != floor(slope * 8) && fabs(place - rint(place)) <= 1.0 / 512;
}

START_TEST(a_bresenham_line_follows_the_diamond_exit_rule_in_every_sample) {
    TestRandom random = {(uint64_t)_i + 10};
    uint32_t covered = 0;
    for (uint32_t samples = 1; samples <= 16; samples *= 4) {
        Rig *rig = float_rig(TESTED_BACKEND, samples);
        for (int round = 0; round < 600; round++) {
            Segment line = random_segment(&random, round % 3 == 0 ? 256 : round % 3 * 2);
            const int width = round % 4 ? 1 : 1 + (int)random_below(&random, 6);
            draw_line(rig, counting(TW_LINE_BRESENHAM, (float)width + 0.3F), line, 1, 3);
            const int major = fabs(line.to[0] - line.from[0]) < fabs(line.to[1] - line.from[1]);
            line.from[!major] -= (width - 1) / 2.0;
            line.to[!major] -= (width - 1) / 2.0;
            for (uint32_t i = 0; i < SIZE * SIZE; i++) {
                const uint32_t x = i % SIZE, y = i / SIZE;
                bool expected = false;
                for (int k = 0; k < width; k++)
                    expected |= exits_diamond(line, x + 0.5 - k * major, y + 0.5 - k * !major);
                EXPECT(texture_float(rig->target, x, y) == (float)expected ||
                           is_near_tie(line, major, (major ? y : x) + 0.5),
                       "%g,%g to %g,%g, width %d: pixel %u,%u is not %d", line.from[0],
                       line.from[1], line.to[0], line.to[1], width, x, y, expected);
                covered += expected;
            }
        }
        rig_destroy(rig);
    }
    ck_assert_uint_gt(covered, 10000);
}
END_TEST

START_TEST(a_bresenham_line_mixes_with_perspective_between_its_true_ends) {
    Rig *rig = float_rig(TESTED_BACKEND, 1);
    draw_line(rig, counting(TW_LINE_BRESENHAM, 3), (Segment){{28.5, 4.5}, {2.5, 4.5}}, 0.5F, 4);
    for (uint32_t x = 3; x <= 28; x++) {
        const double t = (28.0 - x) / 26;
        ck_assert_double_eq_tol(texture_float(rig->target, x, 5),
                                ((1 - t) * 0.5 + t / 4) / (1 - t + t / 4), 1e-6);
    }
    rig_destroy(rig);
}
END_TEST

/* It is counter-clockwise, and its depth rises by 1/64 a pixel across. */
static const Corner TRIANGLE[3] = {{4.5, 4.5, 0.25, .color = {.r = 1}},
                                   {4.5, 20.5, 0.25, .color = {.r = 2}},
                                   {20.5, 4.5, 0.5, .color = {.r = 3}}};

static void shade_signed(const tw_fragment_batch *batch) {
    TW_EACH_LANE (i, batch) batch->out[0][0][i] = batch->varying[0][i] * batch->facing[i];
}

START_TEST(outlines_and_corners_have_their_triangles_face_and_flat_varyings) {
    Rig *rig = float_rig(TESTED_BACKEND, 1);
    for (uint32_t state = 0; state < 8 * 3; state++) {
        const bool points = state & 1;
        tw_pipeline pipeline = counting(TW_LINE_BRESENHAM, 1);
        pipeline.shader.fragment = shade_signed;
        pipeline.flat_varyings = 1;
        pipeline.polygon_mode = points ? TW_POLYGON_POINT : TW_POLYGON_LINE;
        pipeline.clockwise_front = state & 2;
        pipeline.last_provokes = state & 4;
        pipeline.cull = state / 8;
        rig_clear(rig);
        rig_triangles(rig, pipeline, TRIANGLE, 3);
        rig_run(rig);
        const bool culled =
            pipeline.cull == (pipeline.clockwise_front ? TW_CULL_BACK : TW_CULL_FRONT);
        const float value =
            (pipeline.last_provokes ? 3.0F : 1.0F) * (pipeline.clockwise_front ? -1.0F : 1.0F);
        const uint32_t pixels = culled ? 0 : points ? 3 : 48;
        ck_assert_uint_eq(rig_count_pixels(rig, tw_bits_of(value)), pixels);
        ck_assert_uint_eq(rig_count_pixels(rig, 0), SIZE * SIZE - pixels);
        ck_assert_float_eq(texture_float(rig->target, 20, 4), culled ? 0 : value);
        ck_assert_uint_eq(RIG_COUNTER(rig, TRIANGLES_VISIBLE), !culled);
    }
    rig_destroy(rig);
}
END_TEST

START_TEST(outlines_and_corners_have_their_triangles_depth_bias) {
    Rig *rig = float_rig(TESTED_BACKEND, 1);
    tw_texture *depth = rig->pass.depth.texture =
        rig_texture(rig, (tw_texture_desc){SIZE, SIZE, .format = TW_FORMAT_R32F});
    for (tw_polygon_mode mode = TW_POLYGON_FILL; mode <= TW_POLYGON_POINT; mode++) {
        for (int round = 0; round < 4; round++) {
            tw_pipeline pipeline = counting(TW_LINE_BRESENHAM, 1);
            pipeline.polygon_mode = mode;
            pipeline.depth_bias =
                (tw_depth_bias){.constant = 1 << 14, .slope = round < 2 ? 2 : -100};
            rig->pass.depth.reversed = round % 2;
            rig_clear(rig);
            rig_triangles(rig, pipeline, TRIANGLE, 3);
            rig_run(rig);
            ck_assert_double_eq_tol(texture_float(depth, 4, 4),
                                    round < 2 ? 0.25 + 2.0 / 64 + 0x1p-10 : 0, 1e-7);
        }
    }
    rig_destroy(rig);
}
END_TEST

START_TEST(a_clipped_outline_has_only_its_own_edges) {
    Rig *rig = float_rig(TESTED_BACKEND, 1);
    Corner corners[3] = {TRIANGLE[0], TRIANGLE[1], TRIANGLE[2]};
    corners[2].z = -0.25;
    tw_pipeline pipeline = counting(TW_LINE_BRESENHAM, 1);
    pipeline.cull = TW_CULL_BACK;
    pipeline.polygon_mode = TW_POLYGON_LINE;
    rig_triangles(rig, pipeline, corners, 3);
    rig_run(rig);
    ck_assert_uint_eq(SIZE * SIZE - rig_count_pixels(rig, 0), 16 + 8 + 8);
    rig->pipelines[0].polygon_mode = TW_POLYGON_POINT;
    rig_run(rig);
    ck_assert_uint_eq(SIZE * SIZE - rig_count_pixels(rig, 0), 2);
    rig_destroy(rig);
}
END_TEST

/* The clusters are full, and have the most varyings, so they are stored in parts. */
START_TEST(many_outlines_give_one_picture_everywhere) {
    uint64_t first = 0;
    for (tw_backend backend = 0; backend < TW_BACKEND_COUNT; backend++) {
        EACH_ISA(isa) {
            Rig *rig = rig_create((RigDesc){backend, isa, .threads = 1 + isa % 2, .samples = 4});
            TestRandom random = {7};
            for (tw_line_mode mode = 0; mode <= TW_LINE_BRESENHAM; mode++) {
                tw_pipeline pipeline = color_pipeline();
                pipeline.polygon_mode = TW_POLYGON_LINE;
                pipeline.line_mode = mode;
                pipeline.varying_count = TW_MAX_VARYINGS;
                pipeline.tessellation_level = 16;
                rig_random_triangles(rig, pipeline, 6, 90, &random);
            }
            rig_run(rig);
            ck_assert_uint_gt(RIG_COUNTER(rig, PIXELS_COVERED), 2000);
            if (!first) first = rig_hash(rig);
            ck_assert_uint_eq(rig_hash(rig), first);
            rig_destroy(rig);
        }
    }
}
END_TEST

enum { POINT_COUNT = 600 };

static void place_with_size(const tw_vertex_batch *batch) {
    TW_EACH_LANE (i, batch) {
        for (int k = 0; k < 4; k++) batch->out[k][i] = batch->attribute[k][i];
        batch->out[TW_OUT_POINT_SIZE][i] = batch->attribute[4 + VARYING_UV][i];
    }
}

/* Many lie on a tie between two pixels, and some outside the view or behind the eye. */
static void add_random_points(Rig *rig, tw_pipeline pipeline, TestRandom *random) {
    float points[POINT_COUNT][4 + VARYING_COUNT] = {0};
    for (float *point = points[0]; point < points[0] + sizeof points / sizeof(float);
         point += 4 + VARYING_COUNT) {
        const bool tied = random_below(random, 2);
        const double w = tied ? 1 : random_between(random, -0.5, 4);
        for (int k = 0; k < 2; k++) {
            const double place = random_between(random, -1.2, 1.2);
            point[k] = (float)((tied ? floor(place * SIZE) / SIZE : place) * w);
        }
        point[2] = (float)(random_between(random, -0.1, 1.1) * w);
        point[3] = (float)w;
        for (int k = 0; k < 4; k++) point[4 + k] = (float)random_between(random, 0, 1);
        point[4 + VARYING_UV] = (float)random_below(random, 16) / 4;
    }
    rig_mesh(
        rig, pipeline,
        (tw_mesh_desc){TW_POINTS, POINT_COUNT, .attributes = {{points[0], 4 + VARYING_COUNT, 0}}});
}

/* A pipeline that needs z has its points drawn as two triangles each. */
START_TEST(a_point_has_the_pixels_and_the_depth_of_its_two_triangles) {
    TestRandom random = {(uint64_t)_i};
    EACH_ISA(isa) {
        Rig *rig = rig_create((RigDesc){TESTED_BACKEND, isa, .width = SIZE, .height = SIZE});
        rig->pass.depth.texture =
            rig_texture(rig, (tw_texture_desc){SIZE, SIZE, .format = TW_FORMAT_R32F});
        for (uint32_t round = 0; round < 32; round++) {
            tw_pipeline pipeline = color_pipeline();
            pipeline.shader.position = place_with_size;
            pipeline.stroke_width = (float)random_between(&random, 0.3, 6);
            pipeline.writes_point_size = round & 1;
            pipeline.depth_clamp = round & 2;
            pipeline.blend = round & 4 ? TW_BLEND_OVER : TW_BLEND_NONE;
            pipeline.alpha_mode = round & 8 ? TW_ALPHA_TEST : 0;
            pipeline.alpha_cutoff = 0.5F;
            rig_clear(rig);
            add_random_points(rig, pipeline, &random);
            if (round & 16) rig->draws[0].scissor = (tw_rect){3, 5, 22, 17};
            uint64_t colors[2], depths[2], visits[2];
            for (int as_triangles = 0; as_triangles < 2; as_triangles++) {
                rig->pipelines[0].needs_z = as_triangles;
                rig_run(rig);
                colors[as_triangles] = rig_hash(rig);
                depths[as_triangles] = pixels_hash(tw_texture_pixels(rig->pass.depth.texture, 0));
                visits[as_triangles] = RIG_COUNTER(rig, TILE_TRIANGLES);
            }
            EXPECT(colors[0] == colors[1] && depths[0] == depths[1], "round %u", round);
            EXPECT(visits[0] > 0 && visits[0] < visits[1], "round %u", round);
        }
        rig_destroy(rig);
    }
}
END_TEST

void add_tests(TCase *tests) {
    add_backend_test(tests, a_point_has_the_pixels_and_the_depth_of_its_two_triangles);
    add_backend_test(tests, a_rectangular_line_covers_its_rectangle_and_mixes_along_it);
    add_backend_test(tests, a_bresenham_line_follows_the_diamond_exit_rule_in_every_sample);
    add_backend_test(tests, a_bresenham_line_mixes_with_perspective_between_its_true_ends);
    add_backend_test(tests, outlines_and_corners_have_their_triangles_face_and_flat_varyings);
    add_backend_test(tests, outlines_and_corners_have_their_triangles_depth_bias);
    add_backend_test(tests, a_clipped_outline_has_only_its_own_edges);
    tcase_add_test(tests, many_outlines_give_one_picture_everywhere);
}
