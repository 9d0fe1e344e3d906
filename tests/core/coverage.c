/* Coverage, sample by sample, against edge functions in 64-bit integers. */
#include <math.h>
#include <stdlib.h>

#include "tests/core/harness.h"

enum { SUBPIXELS = 256, GUARD_BAND_PIXELS = 16000, BITS_A_PIXEL = 24 };

/* Vulkan's standard sample locations, in sixteenths from a pixel's corner. Those for n samples
   start at index n. */
static const int64_t LOCATIONS[32][2] = {
    [1] = {8, 8}, [4] = {6, 2}, {14, 6},  {2, 10},  {10, 14}, {9, 5},  {7, 11}, {13, 9},
    {5, 3},       {3, 13},      {1, 7},   {11, 15}, {15, 1},  {9, 9},  {7, 5},  {5, 10},
    {12, 7},      {3, 6},       {10, 13}, {13, 11}, {11, 3},  {6, 14}, {8, 1},  {4, 2},
    {2, 12},      {0, 8},       {15, 4},  {14, 15}, {1, 0}};
static const uint32_t SAMPLE_COUNTS[] = {1, 4, 8, 16};

typedef struct Point {
    int64_t x, y; /* sub-pixels */
} Point;

static int64_t edge_function(Point from, Point to, Point at) {
    return (to.x - from.x) * (at.y - from.y) - (to.y - from.y) * (at.x - from.x);
}

static bool covers(const Point corners[3], Point at) {
    int64_t area = edge_function(corners[0], corners[1], corners[2]);
    for (int k = 0; k < 3; k++) {
        Point from = corners[area > 0 ? k : (k + 1) % 3], to = corners[area > 0 ? (k + 1) % 3 : k];
        bool top_or_left = to.y < from.y || (to.y == from.y && to.x > from.x);
        if (edge_function(from, to, at) < (top_or_left ? 0 : 1)) return false;
    }
    return area != 0;
}

/* For each sample, a bit for each triangle that covers it, or how many do. */
typedef struct Hits {
    uint32_t width, samples;
    bool counted;
    uint32_t *values;
} Hits;

static void record_hits(void *user, const tw_fragment_event *event) {
    Hits *hits = user;
    for (uint32_t s = 0; s < hits->samples; s++) {
        for (uint32_t bit = 0; event->samples[s] >> bit; bit++) {
            if (!(event->samples[s] >> bit & 1)) continue;
            Place place = event_pixel(event, bit);
            hits->values[(place.y * hits->width + place.x) * hits->samples + s] +=
                hits->counted ? 1 : 1U << event->triangle;
        }
    }
}

static Hits run_and_record(Rig *rig, bool counted) {
    Hits hits = {rig->pass.width, rig->pass.samples, counted, NULL};
    hits.values = calloc((size_t)hits.width * rig->pass.height * hits.samples, sizeof(uint32_t));
    ck_assert_ptr_nonnull(hits.values);
    rig->pass.observer = (tw_observer){.fragments = record_hits, .user = &hits};
    rig_run(rig);
    rig->pass.observer = (tw_observer){0};
    return hits;
}

typedef enum Shape { TINY, ON_GRID, SLIVER, MEDIUM, VAST, AT_BAND, SHAPE_COUNT } Shape;

static Point random_step(TestRandom *random, Point from, double pixels) {
    from.x += (int64_t)random_between(random, -pixels * SUBPIXELS, pixels * SUBPIXELS);
    from.y += (int64_t)random_between(random, -pixels * SUBPIXELS, pixels * SUBPIXELS);
    return from;
}

static int64_t within_band(int64_t value, int64_t center) {
    const int64_t most = GUARD_BAND_PIXELS * SUBPIXELS - 1;
    return value > center + most ? center + most : value < center - most ? center - most : value;
}

/* Each has a corner or an edge on the screen. */
static void random_triangle(TestRandom *random, const Rig *rig, Point corners[3]) {
    static const double reaches[SHAPE_COUNT] = {1.5, 6, 3000, 40, 16000, 60000};
    const Shape shape = random_below(random, SHAPE_COUNT);
    const Point center = {rig->pass.width * SUBPIXELS / 2, rig->pass.height * SUBPIXELS / 2};
    Point anchor = {random_below(random, rig->pass.width * SUBPIXELS), 0};
    anchor.y = random_below(random, rig->pass.height * SUBPIXELS);
    for (int k = 0; k < 3; k++) corners[k] = random_step(random, anchor, reaches[shape]);
    if (shape == SLIVER || shape >= VAST)
        corners[1] = (Point){2 * anchor.x - corners[0].x, 2 * anchor.y - corners[0].y};
    if (shape == SLIVER) corners[2] = random_step(random, anchor, 0.7);
    const int64_t grid = shape != ON_GRID ? 1 : random_below(random, 2) ? 128 : 16;
    for (int k = 0; k < 3; k++) {
        corners[k].x = within_band(corners[k].x / grid * grid, center.x);
        corners[k].y = within_band(corners[k].y / grid * grid, center.y);
    }
}

/* Each triangle adds its own bit to a float, so the picture shows coverage with no observer. */
static void draw_as_bits(Rig *rig, Point triangles[BITS_A_PIXEL][3]) {
    Corner corners[BITS_A_PIXEL * 3];
    for (uint32_t i = 0; i < BITS_A_PIXEL * 3; i++) {
        Point point = triangles[i / 3][i % 3];
        corners[i] = (Corner){(double)point.x / SUBPIXELS, (double)point.y / SUBPIXELS, 0.5,
                              .color = {.r = (float)(1 << i / 3)}};
    }
    tw_pipeline pipeline = color_pipeline();
    pipeline.blend = TW_BLEND_ADD;
    pipeline.depth_test = TW_COMPARE_ALWAYS;
    rig_clear(rig);
    rig_triangles(rig, pipeline, corners, BITS_A_PIXEL * 3);
}

static void check_random_triangles(RigDesc desc, int rounds, TestRandom *random) {
    desc.format = TW_FORMAT_R32F;
    Rig *rig = rig_create(desc);
    rig->pass.colors[0].resolve = TW_RESOLVE_FIRST_SAMPLE;
    for (int round = 0; round < rounds; round++) {
        Point triangles[BITS_A_PIXEL][3];
        for (int t = 0; t < BITS_A_PIXEL; t++) random_triangle(random, rig, triangles[t]);
        draw_as_bits(rig, triangles);
        Hits hits = run_and_record(rig, false);
        rig_run(rig);
        ck_assert_uint_eq(RIG_COUNTER(rig, TRIANGLES_CLIPPED), 0);
        for (uint32_t i = 0; i < desc.width * desc.height * desc.samples; i++) {
            uint32_t s = i % desc.samples, x = i / desc.samples % desc.width;
            uint32_t y = i / desc.samples / desc.width, expected = 0;
            const int64_t *location = LOCATIONS[desc.samples + s];
            Point at = {x * SUBPIXELS + location[0] * 16, y * SUBPIXELS + location[1] * 16};
            for (int t = 0; t < BITS_A_PIXEL; t++)
                expected |= (uint32_t)covers(triangles[t], at) << t;
            EXPECT(hits.values[i] == expected &&
                       (s || texture_float(rig->target, x, y) == (float)expected),
                   "%s, round %d, pixel %u,%u, sample %u of %u: triangles %#x, not %#x",
                   tw_isa_describe(desc.isa).name, round, x, y, s, desc.samples, hits.values[i],
                   expected);
        }
        free(hits.values);
    }
    rig_destroy(rig);
}

START_TEST(random_triangles_match_the_reference) {
    TestRandom random = {(uint64_t)_i};
    EACH_ISA(isa) {
        for (int i = 0; i < 4; i++) {
            RigDesc desc = {TESTED_BACKEND, isa, .width = 64, .height = 32,
                            .samples = SAMPLE_COUNTS[i]};
            check_random_triangles(desc, 32 / (int)desc.samples, &random);
        }
    }
}
END_TEST

START_TEST(the_widest_and_tallest_passes_match_the_reference) {
    TestRandom random = {(uint64_t)_i + 10};
    for (uint32_t samples = 1; samples <= 4; samples += 3) {
        check_random_triangles(
            (RigDesc){TESTED_BACKEND, .width = TW_MAX_SIZE, .height = 4, .samples = samples}, 1,
            &random);
        check_random_triangles(
            (RigDesc){TESTED_BACKEND, .width = 2, .height = TW_MAX_SIZE, .samples = samples}, 1,
            &random);
    }
    check_random_triangles(
        (RigDesc){TESTED_BACKEND, .width = TW_MAX_SIZE, .height = 1, .samples = 16}, 1, &random);
}
END_TEST

/* Every sample is hit once by the rig's one draw. */
static void expect_watertight(Rig *rig, int round) {
    Hits hits = run_and_record(rig, true);
    for (uint32_t i = 0; i < hits.width * rig->pass.height * hits.samples; i++) {
        EXPECT(hits.values[i] == 1, "round %d: pixel %u,%u has a sample hit %u times", round,
               i / hits.samples % hits.width, i / hits.samples / hits.width, hits.values[i]);
    }
    free(hits.values);
    rig_clear(rig);
}

enum { CELLS = 8 };

static void draw_grid(Rig *rig, Corner grid[CELLS + 1][CELLS + 1]) {
    static const int steps[6][2] = {{0, 0}, {0, 1}, {1, 1}, {0, 0}, {1, 1}, {1, 0}};
    Corner corners[CELLS * CELLS * 6];
    for (int i = 0; i < CELLS * CELLS * 6; i++)
        corners[i] = grid[i / 6 / CELLS + steps[i % 6][0]][i / 6 % CELLS + steps[i % 6][1]];
    rig_triangles(rig, color_pipeline(), corners, CELLS * CELLS * 6);
}

/* The grid's rim lies anywhere from just off the screen to far past the guard band. */
START_TEST(a_jittered_grid_is_watertight) {
    static const double rims[] = {20, 15900, 16030, 1e5, 1e7};
    TestRandom random = {(uint64_t)_i + 20};
    for (int round = 0; round < 40; round++) {
        Rig *rig = rig_create((RigDesc){TESTED_BACKEND, .width = 61, .height = 47,
                                        .samples = SAMPLE_COUNTS[round % 4]});
        Corner grid[CELLS + 1][CELLS + 1];
        for (int i = 0; i < (CELLS + 1) * (CELLS + 1); i++) {
            const int cell[2] = {i % (CELLS + 1), i / (CELLS + 1)};
            double place[2];
            for (int k = 0; k < 2; k++) {
                place[k] = cell[k] * 8 + random_between(&random, -1.5, 1.5);
                if (round % 3 == 0) place[k] = floor(place[k] * 2) / 2;
            }
            if (cell[0] % CELLS == 0 || cell[1] % CELLS == 0) {
                for (int k = 0; k < 2; k++)
                    place[k] = 32 + (cell[k] - 4) * (8 + rims[round % 5] / 4);
            }
            grid[cell[1]][cell[0]] =
                (Corner){place[0], place[1], 0.5, .w = random_between(&random, 0.5, 4)};
        }
        draw_grid(rig, grid);
        expect_watertight(rig, round);
        rig_destroy(rig);
    }
}
END_TEST

/* An octahedron around the eye: its faces cross the near plane and the guard band every way. */
START_TEST(a_closed_mesh_around_the_eye_is_watertight) {
    static const uint32_t faces[] = {0, 2, 4, 2, 1, 4, 1, 3, 4, 3, 0, 4,
                                     2, 0, 5, 1, 2, 5, 3, 1, 5, 0, 3, 5};
    TestRandom random = {(uint64_t)_i + 30};
    uint64_t clipped = 0;
    for (int round = 0; round < 200; round++) {
        Rig *rig = rig_create((RigDesc){TESTED_BACKEND, .width = 33, .height = 27,
                                        .samples = SAMPLE_COUNTS[round % 2]});
        const double near = pow(10, random_between(&random, -6, -2));
        float vertices[6][4 + VARYING_COUNT] = {0};
        for (int v = 0; v < 6; v++) {
            double point[3], length = pow(10, random_between(&random, 0, 3));
            for (int k = 0; k < 3; k++) point[k] = random_between(&random, -0.3, 0.3);
            point[v / 2] = v % 2 ? -1 : 1;
            if (v < 4 && round % 3 == 0) point[2] *= 0.01;
            vertices[v][0] = (float)(point[0] * length);
            vertices[v][1] = (float)(point[1] * length);
            vertices[v][2] = (float)((point[2] * length - near) / 2);
            vertices[v][3] = (float)(point[2] * length);
        }
        rig_mesh(rig, color_pipeline(),
                 (tw_mesh_desc){.vertex_count = 6,
                                .attributes = {{vertices[0], 4 + VARYING_COUNT, 0}},
                                .indices = faces,
                                .index_count = 24});
        expect_watertight(rig, round);
        clipped += RIG_COUNTER(rig, TRIANGLES_CLIPPED);
        rig_destroy(rig);
    }
    ck_assert_uint_gt(clipped, 400);
}
END_TEST

void add_tests(TCase *tests) {
    add_backend_test(tests, random_triangles_match_the_reference);
    add_backend_test(tests, the_widest_and_tallest_passes_match_the_reference);
    add_backend_test(tests, a_jittered_grid_is_watertight);
    add_backend_test(tests, a_closed_mesh_around_the_eye_is_watertight);
}
