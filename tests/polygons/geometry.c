/* Triangulation, and faces back to back. */
#include <math.h>
#include <stdlib.h>

#include "scenes/geometry/polygon.h"
#include "scenes/geometry/sides.h"
#include "tests/support.h"

enum { MOST_CORNERS = 400, SIDE = 9 };

typedef struct Polygon {
    int points[MOST_CORNERS][2];
    uint32_t count;
} Polygon;

static void add_point(Polygon *polygon, int x, int y) {
    ck_assert_uint_lt(polygon->count, MOST_CORNERS);
    polygon->points[polygon->count][0] = x;
    polygon->points[polygon->count++][1] = y;
}

static int twice_area(const int *a, const int *b, const int *c) {
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

/* Cutting off corners keeps the sum of signed areas. So the triangles fill exactly a
   counter-clockwise outline if none of them is turned over. This tries every first corner, each in
   another plane and at another scale. */
static void expect_filled(const Polygon *polygon) {
    const uint32_t count = polygon->count;
    int area = 0;
    for (uint32_t i = 2; i < count; i++)
        area += twice_area(polygon->points[0], polygon->points[i - 1], polygon->points[i]);
    for (uint32_t first = 0; first < count; first++) {
        float positions[MOST_CORNERS][3] = {0};
        uint32_t vertices[MOST_CORNERS], triangles[MOST_CORNERS][3];
        for (uint32_t i = 0; i < count; i++) {
            const float scale = ldexpf(first % 2 ? -1 : 1, (int)(first % 5) * 10 - 20);
            positions[i][first % 3] = (float)polygon->points[i][0] * scale;
            positions[i][(first + 1) % 3] = (float)polygon->points[i][1] * fabsf(scale);
            vertices[i] = (first + i) % count;
        }
        ck_assert(geometry_triangulate(*positions, vertices, count, *triangles, NULL));
        int covered = 0;
        for (uint32_t i = 0; i < count - 2; i++) {
            covered += abs(twice_area(polygon->points[vertices[triangles[i][0]]],
                                      polygon->points[vertices[triangles[i][1]]],
                                      polygon->points[vertices[triangles[i][2]]]));
        }
        ck_assert_int_eq(covered, area);
    }
}

START_TEST(awkward_outlines_are_filled) {
    static const Polygon outlines[] = {
        /* A dart whose wing is obtuse. */
        {{{0, 0}, {10, 0}, {30, 9}, {9, 1}}, 4},
        /* A square with a slit to a hole. */
        {{{0, 0}, {4, 0}, {4, 4}, {0, 4}, {0, 0}, {1, 1}, {1, 3}, {3, 3}, {3, 1}, {1, 1}}, 10},
        /* An L with repeated corners and a spike. */
        {{{0, 0}, {0, 0}, {2, 0}, {5, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 1}, {1, 2}, {0, 2}}, 10},
        /* Two triangles, joined by a bent path of no width. */
        {{{0, 0}, {2, 0}, {2, 2}, {6, 2}, {6, 6}, {8, 8}, {6, 8}, {6, 6}, {6, 2}, {2, 2}}, 10},
    };
    expect_filled(&outlines[_i]);
}
END_TEST

/* The outer outline of some random cells, with every grid point on it. It has stairs, corners in
   line, and places where it touches itself. */
static Polygon random_cells(TestRandom *random) {
    bool filled[SIDE + 2][SIDE + 2] = {[1][1] = true};
    for (int y = 1; y <= SIDE; y++) {
        for (int x = 1; x <= SIDE; x++) filled[y][x] |= random_below(random, 10) < 7;
    }
    static const int steps[4][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    static const int cell_on_left[4][2] = {{0, 0}, {-1, 0}, {-1, -1}, {0, -1}};
    const bool joins_diagonals = random_below(random, 2);
    Polygon polygon = {0};
    int x = 1, y = 1, heading = 0;
    do {
        add_point(&polygon, x, y);
        x += steps[heading][0];
        y += steps[heading][1];
        const int right = (heading + 3) % 4;
        const bool ahead = filled[y + cell_on_left[heading][1]][x + cell_on_left[heading][0]];
        const bool beyond = filled[y + cell_on_left[right][1]][x + cell_on_left[right][0]];
        heading = beyond && (ahead || joins_diagonals) ? right : (heading + !ahead) % 4;
    } while (x != 1 || y != 1);
    return polygon;
}

START_TEST(random_outlines_are_filled) {
    TestRandom random = {20};
    for (int i = 0; i < 200; i++) {
        const Polygon polygon = random_cells(&random);
        expect_filled(&polygon);
    }
}
END_TEST

START_TEST(any_corners_give_triangles_of_those_corners) {
    TestRandom random = {21};
    for (uint32_t count = 3; count < 60; count++) {
        float positions[60 * 3];
        uint32_t vertices[60], triangles[60 * 3];
        for (uint32_t i = 0; i < count * 3; i++)
            positions[i] = random_below(&random, 99) ? (float)random_below(&random, 5) : NAN;
        for (uint32_t i = 0; i < count; i++) vertices[i] = i;
        ck_assert(geometry_triangulate(positions, vertices, count, triangles, NULL));
        uint64_t used = 0;
        for (uint32_t i = 0; i < (count - 2) * 3; i++) used |= UINT64_C(1) << triangles[i];
        ck_assert_uint_eq(used, (UINT64_C(1) << count) - 1);
    }
}
END_TEST

START_TEST(only_reversed_twins_of_another_look_are_backed) {
    static const float positions[] = {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0, -0.0F, 0, 0, 0, 0, 1};
    static const struct {
        uint32_t vertices[4], count, look;
        bool backed;
    } faces[] = {
        {{0, 1, 2, 3}, 4, 1, true}, {{2, 1, 4, 3}, 4, 2, true}, {{0, 1, 5}, 3, 1, false},
        {{5, 1, 0}, 3, 1, false},   {{1, 2, 5}, 3, 1, false},   {{2, 5, 1}, 3, 2, false},
        {{2, 1, 0}, 3, 2, false},
    };
    enum { COUNT = sizeof faces / sizeof *faces };
    FaceKey keys[COUNT];
    for (int i = 0; i < COUNT; i++) {
        keys[i] = (FaceKey){geometry_outline_key(positions, faces[i].vertices, faces[i].count),
                            faces[i].look};
    }
    bool backed[COUNT];
    ck_assert(geometry_find_backed_faces(keys, COUNT, backed));
    for (int i = 0; i < COUNT; i++) ck_assert_int_eq(backed[i], faces[i].backed);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, awkward_outlines_are_filled, 0, 4);
    tcase_add_test(tests, random_outlines_are_filled);
    tcase_add_test(tests, any_corners_give_triangles_of_those_corners);
    tcase_add_test(tests, only_reversed_twins_of_another_look_are_backed);
}
