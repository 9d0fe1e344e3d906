/* Varyings and depth against the same planes solved in doubles, clipped triangles included. */
#include <math.h>

#include "tests/core/harness.h"

enum { SIZE = 64, FLOATS = 4 + VARYING_COUNT, ROUNDS = 150 };

typedef struct Expected {
    double value, depth;
    double least_weight; /* negative outside the triangle */
} Expected;

/* The weights whose mix of the clip-space corners lies under a point of the screen. */
static Expected solve(float corners[3][FLOATS], double x, double y) {
    double across[3], down[3], weights[3], sum = 0, value = 0, z = 0, w = 0;
    for (int k = 0; k < 3; k++) {
        across[k] = corners[k][0] - (2 * x / SIZE - 1) * corners[k][3];
        down[k] = corners[k][1] - (2 * y / SIZE - 1) * corners[k][3];
    }
    for (int k = 0; k < 3; k++) {
        int next = (k + 1) % 3, last = (k + 2) % 3;
        sum += weights[k] = across[next] * down[last] - across[last] * down[next];
    }
    for (int k = 0; k < 3; k++) {
        weights[k] /= sum;
        value += weights[k] * corners[k][4];
        z += weights[k] * corners[k][2];
        w += weights[k] * corners[k][3];
    }
    return (Expected){value, z / w, w > 0 ? fmin(fmin(weights[0], weights[1]), weights[2]) : -1};
}

/* The range of each result within `radius` pixels, which is how far snapping may move a point. */
static void solve_around(float corners[3][FLOATS], double x, double y, double radius, Expected *low,
                         Expected *high) {
    *low = *high = solve(corners, x, y);
    for (int k = 0; k < 4; k++) {
        Expected e = solve(corners, x + (k & 1 ? radius : -radius), y + (k & 2 ? radius : -radius));
        *low = (Expected){fmin(low->value, e.value), fmin(low->depth, e.depth),
                          fmin(low->least_weight, e.least_weight)};
        *high = (Expected){fmax(high->value, e.value), fmax(high->depth, e.depth),
                           fmax(high->least_weight, e.least_weight)};
    }
}

static bool lies_in(double value, double low, double high, double slack) {
    return value >= low - slack && value <= high + slack;
}

/* Returns how many pixels the triangle surely covers. */
static uint32_t check_triangle(Rig *rig, float corners[3][FLOATS], double radius, double slack) {
    rig_clear(rig);
    rig_mesh(rig, color_pipeline(),
             (tw_mesh_desc){.vertex_count = 3, .attributes = {{corners[0], FLOATS, 0}}});
    rig_run(rig);
    uint32_t inside = 0;
    for (uint32_t i = 0; i < SIZE * SIZE; i++) {
        uint32_t x = i % SIZE, y = i / SIZE;
        Expected low, high;
        solve_around(corners, x + 0.5, y + 0.5, radius, &low, &high);
        double value = texture_float(rig->target, x, y);
        double depth = texture_float(rig->pass.depth.texture, x, y);
        if (high.least_weight < -1e-9 || high.depth < -slack || low.depth > 1 + slack)
            EXPECT(value == 0, "pixel %u,%u lies outside, but is drawn", x, y);
        if (low.least_weight < 1e-9 || low.depth < slack || high.depth > 1 - slack) continue;
        EXPECT(lies_in(value, low.value, high.value, slack), "pixel %u,%u has %.9g, not %.9g", x, y,
               value, low.value);
        EXPECT(lies_in(depth, low.depth, high.depth, slack), "pixel %u,%u has depth %.9g, not %.9g",
               x, y, depth, low.depth);
        inside++;
    }
    return inside;
}

static Rig *create_rig(tw_backend backend, bool reversed) {
    Rig *rig = rig_create((RigDesc){backend, .format = TW_FORMAT_R32F});
    rig->pass.depth.texture =
        rig_texture(rig, (tw_texture_desc){SIZE, SIZE, .format = TW_FORMAT_R32F});
    rig->pass.depth.reversed = reversed;
    return rig;
}

START_TEST(snapped_triangles_interpolate_to_float_precision) {
    TestRandom random = {(uint64_t)_i};
    Rig *rig = create_rig(TESTED_BACKEND, _i % 2);
    uint32_t checked = 0;
    for (int round = 0; round < ROUNDS; round++) {
        float corners[3][FLOATS] = {0};
        const double reach = round % 3 ? 1.5 : 400;
        for (int k = 0; k < 3; k++) {
            float w = corners[k][3] = ldexpf(1, (int)random_below(&random, 9) - 4);
            for (int axis = 0; axis < 2; axis++) {
                double subpixels = floor(random_between(&random, -reach, reach) * SIZE * 128);
                corners[k][axis] = (float)(subpixels / (SIZE * 128)) * w;
            }
            corners[k][2] = (float)random_between(&random, 0, 1) * w;
            corners[k][4] = (float)random_between(&random, 1, 2);
        }
        checked += check_triangle(rig, corners, 0, 2e-6);
    }
    ck_assert_uint_gt(checked, 50000);
    rig_destroy(rig);
}
END_TEST

START_TEST(clipped_triangles_keep_their_planes) {
    TestRandom random = {(uint64_t)_i + 10};
    Rig *rig = create_rig(TESTED_BACKEND, _i % 2);
    uint64_t checked = 0, clipped = 0;
    for (int round = 0; round < ROUNDS; round++) {
        float corners[3][FLOATS] = {0};
        const double near = round % 2 ? 0.5 : 0.001, far = 6;
        for (int k = 0; k < 3; k++) {
            corners[k][0] = (float)random_between(&random, -6, 6);
            corners[k][1] = (float)random_between(&random, -6, 6);
            corners[k][3] = (float)random_between(&random, -4, 9);
            corners[k][2] = (float)((corners[k][3] - near) * far / (far - near));
            corners[k][4] = (float)random_between(&random, 1, 2);
        }
        checked += check_triangle(rig, corners, 1.0 / 256, 4e-6);
        clipped += RIG_COUNTER(rig, TRIANGLES_CLIPPED);
    }
    ck_assert_uint_gt(checked, 20000);
    ck_assert_uint_gt(clipped, ROUNDS / 2);
    rig_destroy(rig);
}
END_TEST

START_TEST(each_depth_test_passes_what_it_names) {
    for (tw_compare compare = TW_COMPARE_LESS; compare <= TW_COMPARE_NEVER; compare++) {
        for (int reversed = 0; reversed < 2; reversed++) {
            Rig *rig = create_rig(TESTED_BACKEND, reversed);
            tw_pipeline pipeline = color_pipeline();
            rig_rectangle(rig, pipeline, (Area){0, 0, SIZE, SIZE}, 0.5, (Color){.r = 1});
            pipeline.depth_test = compare;
            for (int k = 0; k < 3; k++) {
                double z = 0.5 + (k - 1) * (reversed ? -0.25 : 0.25);
                rig_rectangle(rig, pipeline, (Area){k * 16, 0, k * 16 + 16, 16}, z,
                              (Color){.r = 2});
            }
            rig_run(rig);
            for (uint32_t k = 0; k < 3; k++)
                ck_assert_float_eq(texture_float(rig->target, k * 16 + 3, 9),
                                   compare >> k & 1 ? 2 : 1);
            rig_destroy(rig);
        }
    }
}
END_TEST

void add_tests(TCase *tests) {
    add_backend_test(tests, snapped_triangles_interpolate_to_float_precision);
    add_backend_test(tests, clipped_triangles_keep_their_planes);
    add_backend_test(tests, each_depth_test_passes_what_it_names);
}
