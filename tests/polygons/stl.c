/* STL files, in text and binary. */
#include <string.h>

#include "tests/polygons/models.h"

#define FACET \
    "facet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 0 " \
    "1\nendloop\nendfacet\n"

static const char *const spellings[] = {
    "solid a\n" FACET "endsolid a\n",
    "solid vertex\n" FACET "end solid vertex",
    "solid\r\n" FACET "ENDSOLID_part\r\n\x1A",
    "solid a facet normal 0 0 0 outer loop vertex 0 0 0 vertex 1 0 0 vertex 0 0 1 endloop endfacet "
    "endsolid",
    "SOLID\nFACET NORMAL nan nan nan\nVERTEX 0 0 0\nVERTEX 1,0 0 0\nVERTEX 0 0 1\nEND FACET\nEND\n",
    "solid none\nendsolid\n" FACET "endsolid\n",
};

START_TEST(every_spelling_gives_the_same_triangle) {
    const Scene *scene = load_without_warnings(write_text("a.stl", spellings[_i]));
    ck_assert(scene->primitive_count == 1 && scene->primitives->triangle_count == 1);
    static const float corners[9] = {0, 0, 0, 1, 0, 0, 0, 0, 1};
    for (int i = 0; i < 9; i++) ck_assert(scene->primitives->positions[i] == corners[i]);
    ck_assert(scene_vector(scene->primitives->normals, 0).y == -1);
    ck_assert_int_eq(scene->up, SCENE_UP_Z);
}
END_TEST

static const char *const errors[][2] = {
    {"solid a\n" FACET "facet normal", "truncated"},
    {"solid a\n" FACET "endsolid\nsolid b\nvertex 0 0 0\n", "truncated"},
    {"solid a\nvertex 0 0", "line 2: truncated"},
    {"solid a\nvertex 0 0 x\n" FACET, "line 2: \"x\" is not a number"},
    {"solid a\nvertex 0 0 0\n" FACET "endsolid\n", "line 3: a facet has 1 vertices"},
    {"solid a\nendsolid\n", "no triangles"},
};

START_TEST(bad_models_are_errors) {
    expect_error(write_text("a.stl", errors[_i][0]), errors[_i][1]);
}
END_TEST

START_TEST(a_file_that_ends_after_a_facet_is_drawn_with_a_warning) {
    const Loaded *loaded = load(write_text("a.stl", "solid a\n" FACET));
    expect_warning(loaded, "no endsolid, so it may be truncated");
    ck_assert_uint_eq(loaded->scene.primitives->triangle_count, 1);
}
END_TEST

/* A square of two facets in the XY plane. */
static TestPath write_binary(const char header[16], uint8_t count, const uint16_t spare[2],
                             size_t size) {
    static const float corners[2][9] = {{0, 0, 0, 1, 0, 0, 0, 1, 0}, {1, 0, 0, 1, 1, 0, 0, 1, 0}};
    uint8_t file[200] = {[80] = count};
    memcpy(file, header, 16);
    for (size_t i = 0; i < 2; i++) {
        memcpy(file + 96 + i * 50, corners[i], sizeof corners[i]);
        memcpy(file + 132 + i * 50, &spare[i], sizeof spare[i]);
    }
    return write_scratch("a.STL", file, size);
}

START_TEST(a_binary_file_may_begin_with_solid_and_may_lack_its_count) {
    static const char header[16] = "solid part";
    const Scene *scene = load_without_warnings(write_binary(header, 2, (uint16_t[2]){0}, 185));
    ck_assert(scene->primitives->vertex_count == 4 && !scene->primitives->colors);
    ck_assert_int_eq(scene->up, SCENE_UP_UNSTATED);
    ck_assert_uint_eq(load_without_warnings(write_binary(header, 0, (uint16_t[2]){0}, 184))
                          ->primitives->triangle_count,
                      2);
    expect_warning(load(write_binary(header, 1, (uint16_t[2]){0}, 184)), "beyond the count");
    expect_error(write_binary(header, 2, (uint16_t[2]){0}, 183), "1 of 2 triangles");
}
END_TEST

static const struct {
    char header[16];
    uint16_t spare[2];
    int colors[2][3];
} painted[] = {
    {"VisCAM", {0xFC00, 0x001F}, {{255, 0, 0}, {203, 203, 203}}},
    {"COLOR=\x10\x20\x30\xFF", {0x001F, 0xFFFF}, {{255, 0, 0}, {16, 32, 48}}},
    {"COLOR=\x10\x20\x30\xFF", {0, 0}, {{16, 32, 48}, {16, 32, 48}}},
};

START_TEST(both_conventions_give_their_colors) {
    const Scene *scene =
        load_without_warnings(write_binary(painted[_i].header, 2, painted[_i].spare, 184));
    for (uint32_t corner = 0; corner < 6; corner++) {
        const int *color = painted[_i].colors[corner / 3];
        expect_color(scene->primitives, corner, color[0], color[1], color[2]);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, every_spelling_gives_the_same_triangle, 0, COUNT_OF(spellings));
    tcase_add_loop_test(tests, bad_models_are_errors, 0, COUNT_OF(errors));
    tcase_add_test(tests, a_file_that_ends_after_a_facet_is_drawn_with_a_warning);
    tcase_add_test(tests, a_binary_file_may_begin_with_solid_and_may_lack_its_count);
    tcase_add_loop_test(tests, both_conventions_give_their_colors, 0, COUNT_OF(painted));
}
