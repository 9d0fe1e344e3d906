/* OBJ files as programs and people write them. */
#include <stdio.h>
#include <string.h>

#include "tests/polygons/models.h"

static const Scene *load_obj(const char *text) {
    return load_without_warnings(write_text("a.obj", text));
}

static const char *const spellings[] = {
    "v 0 0 0\nv .5 0 0 # 2\nv 0 1 0#3\nf 1 2 3 # front\n",
    "f 1 2 3\rV\t0 0 0\rv 0,5 0 0\rv 0 1 0",
    "v 0 0 0\nv 1 0 0 2\nv 0 \\\r\n 1 0\nf -3/1/1 -2/2/2 \\\n-1/3/3\n\x1A",
    "# C:\\models\\\nv 0 0 0\nv 5e-1 0 0\nv\u00A00\u00A01 0\nusemtl\nf 1// 2// 3//\n",
};

START_TEST(every_spelling_gives_the_same_triangle) {
    const ScenePrimitive *primitive = load_obj(spellings[_i])->primitives;
    ck_assert_uint_eq(primitive->triangle_count, 1);
    ck_assert_mem_eq(primitive->positions, ((float[]){0, 0, 0, 0.5F, 0, 0, 0, 1, 0}),
                     9 * sizeof(float));
}
END_TEST

START_TEST(a_file_may_end_in_a_zero_byte) {
    static const char text[] = CORNERS "f 1 2 3\n\0\n";
    ck_assert_uint_eq(
        load_without_warnings(write_scratch("a.obj", text, sizeof text))->primitive_count, 1);
    static const char damaged[] = CORNERS "f 1 2 3\n\0f 3 2 1\n";
    expect_error(write_scratch("a.obj", damaged, sizeof damaged), "not text");
}
END_TEST

static const char *const errors[][2] = {
    {CORNERS "f 1 2 3\nf 1 2", "line 5: truncated"},
    {TRIANGLE "f 1/1 2/2 3", "line 8: truncated"},
    {CORNERS "v 1 2", "line 4: truncated"},
    {CORNERS "vt 0 0\n", "truncated"},
    {CORNERS "f 1 2 9\nf 1 2 3\n", "line 4: a face uses vertex 9, but there are 3"},
    {CORNERS "f 1 \\\n2 -4\n", "line 5: \"-4\" is not the number of a vertex"},
    {CORNERS "f 1 2 99999999999999999999999\n", "line 4: a face uses vertex"},
    {CORNERS "v 1 x\x1B 3\nf 1 2 4\n", "line 4: \"x\" is not a number"},
    {CORNERS "vn 1 2\nf 1 2 3\n", "line 4: the line ends where a number should be"},
    {"<html>\n", "not OBJ"},
    {"", "empty"},
};

START_TEST(bad_models_are_errors) {
    expect_error(write_text("a.obj", errors[_i][0]), errors[_i][1]);
}
END_TEST

static const char *const warnings[][2] = {
    {CORNERS, "it has no faces"},
    {TRIANGLE "v1 2 3\n", "line 8: ignoring the unknown statement \"v1\""},
    {TRIANGLE "v 1 x 3\n", "line 8: \"x\" is not a number; no face uses"},
    {TRIANGLE "f 1/1 2/2 3/4\n", "line 8: a face uses texture coordinate 4"},
    {TRIANGLE "cstype bezier\ndeg 2\ncurv 0 1 1 2 3\nend\n", "free-form"},
};

START_TEST(what_is_left_out_is_a_warning) {
    expect_warning(load(write_text("a.obj", warnings[_i][0])), warnings[_i][1]);
}
END_TEST

START_TEST(objects_are_nodes_and_materials_start_where_they_are_named) {
    write_text("m.mtl", "newmtl red\nKd 1 0 0\n");
    const Scene *scene =
        load_obj("mtllib m.mtl\no empty\ng first\n" TRIANGLE "usemtl red\nf 1 2 3\n"
                 "g wire\nl 1 2 3 1\np 1 2\n");
    ck_assert_uint_eq(scene->node_count, 3);
    ck_assert_str_eq(scene->nodes[1].name, "first");
    ck_assert(scene->nodes[1].primitive_count == 2 && scene->nodes[2].primitive_count == 2);
    const ScenePrimitive *primitives = scene->primitives;
    ck_assert_str_eq(scene->materials[primitives[0].material].name, "default");
    ck_assert_str_eq(scene->materials[primitives[1].material].name, "red");
    ck_assert(primitives[2].topology == TW_LINES && primitives[2].triangle_count == 3);
    ck_assert(primitives[3].topology == TW_POINTS && primitives[3].triangle_count == 2);
}
END_TEST

static const char *const colored[] = {
    "v 0 0 0 200 40 40\nv 1 0 0 0 0 0\nv 0 1 0\nf 1 2 3\n",
    "v 0 0 0 .784 .157 .157 0.5\nv 1 0 0 0 0 0 1\nv 0 1 0 1.2 1 1 1\nf 1 2 3\n",
    CORNERS "#MRGB 00C82828ff000000\n#MRGB ffffffff\nf 1 2 3\n",
    CORNERS "f 1 2 3\ng painted\n" CORNERS "#MRGB 00C82828ff000000ffffffff\nf 4 5 6\n",
};

START_TEST(vertex_colors_are_read_in_every_form) {
    const Scene *scene = load_obj(colored[_i]);
    expect_color(&scene->primitives[scene->primitive_count - 1], 0, 200, 40, 40);
    expect_color(&scene->primitives[scene->primitive_count - 1], 1, 0, 0, 0);
}
END_TEST

START_TEST(black_is_a_color_unless_the_whole_file_has_it) {
    ck_assert_ptr_null(
        load_obj("v 0 0 0 0 0 0\nv 1 0 0 0 0 0\nv 0 1 0 0 0 0\nf 1 2 3\n")->primitives->colors);
    const Scene *scene = load_obj("v 0 0 0 0 0 0\nv 1 0 0 0 0 0\nv 0 1 0 0 0 0\nv 1 1 0 1 0 0\n"
                                  "g tire\nf 1 2 3\ng body\nf 2 4 3\n");
    expect_color(scene->primitives, 0, 0, 0, 0);
}
END_TEST

/* Two triangles that share an edge have four vertices if it is smooth, and otherwise six. */
static const struct {
    const char *height, *first, *second;
    uint32_t vertices;
} edges[] = {
    {"1 1 0.2", "", "", 4},     {"0.5 0.5 1", "", "", 6},    {"1 1 0.2", "s off", "", 6},
    {"1 1 0.2", "s 0", "", 6},  {"0.5 0.5 1", "s 7", "", 4}, {"1 1 0.2", "s 1", "s 2", 6},
    {"0 0 0.01", "s 1", "", 6},
};

START_TEST(missing_normals_follow_smoothing_groups_or_else_creases) {
    char text[256];
    snprintf(text, sizeof text, CORNERS "v %s\n%s\nf 1 2 3\n%s\nf 3 2 4\n", edges[_i].height,
             edges[_i].first, edges[_i].second);
    ck_assert_uint_eq(load_obj(text)->primitives->vertex_count, edges[_i].vertices);
}
END_TEST

START_TEST(faces_back_to_back_show_only_their_fronts) {
    write_text("m.mtl", "newmtl red\nKd 1 0 0\nnewmtl blue\nKd 0 0 1\n");
    const Scene *scene =
        load_obj("mtllib m.mtl\n" CORNERS "v 1 1 0\nv 0 0 1\nusemtl red\nf 1 2 4 3\n"
                 "f 1 2 5\nf 5 2 1\ng back\nusemtl blue\nf 3 4 2 1\n");
    ck_assert_uint_eq(scene->primitive_count, 3);
    for (uint32_t i = 0; i < 3; i++) {
        ck_assert_uint_eq(scene->primitives[i].triangle_count, 2);
        ck_assert_int_eq(scene->materials[scene->primitives[i].material].double_sided, i == 0);
    }
}
END_TEST

START_TEST(survey_coordinates_keep_their_millimeters) {
    const Scene *scene =
        load_obj("v 512345.001 5412345.002 7\nv 512346 5412345 7\nv 512345 5412346 7\nf 1 2 3\n");
    const tw_dvec3 first =
        tw_dmat4_point(&scene->nodes->world, scene_vector(scene->primitives->positions, 0));
    ck_assert_double_eq_tol(first.x, 512345.001, 1e-6);
    ck_assert_double_eq_tol(first.y, 5412345.002, 1e-6);
    scene = load_obj("v 100.1 100 100\nv 101 100 100\nv 100 101 100\nf 1 2 3\n");
    ck_assert(scene->primitives->positions[0] == 100.1F);
}
END_TEST

START_TEST(a_face_has_a_limit_and_so_has_the_whole) {
    FILE *file = fopen(scratch_path("a.obj").text, "we");
    ck_assert_ptr_nonnull(file);
    fputs(CORNERS "f", file);
    for (int i = 0; i < 11000; i++) fputs(" 1 2 3", file);
    ck_assert_int_eq(fclose(file), 0);
    expect_error(scratch_path("a.obj"), "33000 corners, and the limit is 32768");
    Scene scene;
    tw_error error;
    ck_assert(!scene_load(&scene, scratch_path("a.obj").text, &(LoadOptions){.allowance = 0.001},
                          NULL, &error));
    ck_assert_ptr_nonnull(strstr(error.message, "MiB of polygons"));
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, every_spelling_gives_the_same_triangle, 0, COUNT_OF(spellings));
    tcase_add_test(tests, a_file_may_end_in_a_zero_byte);
    tcase_add_loop_test(tests, bad_models_are_errors, 0, COUNT_OF(errors));
    tcase_add_loop_test(tests, what_is_left_out_is_a_warning, 0, COUNT_OF(warnings));
    tcase_add_test(tests, objects_are_nodes_and_materials_start_where_they_are_named);
    tcase_add_loop_test(tests, vertex_colors_are_read_in_every_form, 0, COUNT_OF(colored));
    tcase_add_test(tests, black_is_a_color_unless_the_whole_file_has_it);
    tcase_add_loop_test(tests, missing_normals_follow_smoothing_groups_or_else_creases, 0,
                        COUNT_OF(edges));
    tcase_add_test(tests, faces_back_to_back_show_only_their_fronts);
    tcase_add_test(tests, survey_coordinates_keep_their_millimeters);
    tcase_add_test(tests, a_face_has_a_limit_and_so_has_the_whole);
}
