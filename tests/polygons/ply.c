/* PLY files from scanners, mesh editors and survey programs. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/polygons/models.h"

#define VERTICES(count) \
    "ply\nformat ascii 1.0\nelement vertex " #count "\n" \
    "property float x\nproperty float y\nproperty float z\n"
#define FACES(count) "element face " #count "\nproperty list uchar int vertex_indices\n"
#define THREE_POINTS "end_header\n0 0 0\n1 0 0\n0 1 0\n"
#define RGB(type) "property " type " red\nproperty " type " green\nproperty " type " blue\n"

static const Scene *load_ply(const char *text) {
    return load_without_warnings(write_text("a.ply", text));
}

static const char *const errors[][2] = {
    {VERTICES(3) FACES(1) THREE_POINTS "3 0 1", "face 1 of 1: the file is truncated"},
    {VERTICES(3) FACES(1) THREE_POINTS "3 0 1 3\n", "line 13: face 1 of 1: it uses vertex 3"},
    {VERTICES(3) FACES(1) THREE_POINTS "300 0 1 2\n", "\"300\" does not fit the type uchar"},
    {VERTICES(2) "end_header\n0 0\n1 1 1\n", "line 8: vertex 1 of 2: it has fewer values"},
    {VERTICES(4000000000) "end_header\n0 0 0\n", "truncated"},
    {VERTICES(3), "truncated"},
    {VERTICES(-1) "end_header\n", "line 3: \"-1\" is not a count"},
    {VERTICES(1) "property real w\nend_header\n0 0 0 0\n", "line 7: \"real\" is not a type"},
    {VERTICES(1) "element_face 1\nend_header\n0 0 0\n", "line 7: \"element_face\""},
    {VERTICES(3) "element face 1\nproperty int id\n" THREE_POINTS "1\n", "no vertex_indices"},
    {"solid\n", "not PLY"},
};

START_TEST(bad_models_are_errors) {
    expect_error(write_text("a.ply", errors[_i][0]), errors[_i][1]);
}
END_TEST

START_TEST(what_the_header_does_not_list_is_a_warning) {
    const Loaded *loaded =
        load(write_text("a.ply", VERTICES(2) "end_header\n0 0 0 9\n1 2 3 9\n4 5 6\n"));
    expect_warning(loaded, "line 8: ignoring the values");
    expect_warning(loaded, "ignoring the rows");
    ck_assert(loaded->scene.primitives->positions[3] == 1);
}
END_TEST

START_TEST(strips_keep_their_winding) {
    const ScenePrimitive *primitive =
        load_ply(
            VERTICES(5) "element tristrips 1\nproperty list int int vertex_indices\n" THREE_POINTS
                        "1 1 0\n0 2 0\n9 0 1 2 3 4 -1 0 1 2\n")
            ->primitives;
    ck_assert_uint_eq(primitive->triangle_count, 4);
    ck_assert_uint_eq(primitive->vertex_count, 5);
    for (uint32_t i = 0; i < 5; i++) ck_assert(scene_vector(primitive->normals, i).z == 1);
}
END_TEST

static const char *const colors[][2] = {
    {RGB("uchar"), "200 40 40"},
    {RGB("char"), "-56 40 40"},
    {RGB("uint16"), "200 40 40"},
    {RGB("ushort"), "51400 10280 10280"},
    {RGB("int"), "200 40 40"},
    {RGB("float"), "200 40 40"},
    {RGB("double"), "0.784 0.157 0.157"},
    {"property uchar diffuse_blue\nproperty uchar diffuse_green\nproperty uchar diffuse_red\n",
     "40 40 200"},
    {"property uchar R\nproperty uchar G\nproperty uchar B\nproperty uchar alpha\n", "200 40 40 0"},
    {"property uint rgba\n", "4291307560"},
};

START_TEST(colors_of_every_name_and_range_are_read_on_vertices_and_faces) {
    char text[1024];
    snprintf(text, sizeof text, VERTICES(1) "%send_header\n0 0 0 %s\n", colors[_i][0],
             colors[_i][1]);
    expect_color(load_ply(text)->primitives, 0, 200, 40, 40);
    snprintf(text, sizeof text, VERTICES(3) FACES(1) "%s" THREE_POINTS "3 0 1 2 %s\n",
             colors[_i][0], colors[_i][1]);
    expect_color(load_ply(text)->primitives, 2, 200, 40, 40);
}
END_TEST

START_TEST(painted_faces_show_through_vertices_that_are_all_white) {
#define PAINTED(last_color) \
    VERTICES(3) \
    RGB("uchar") \
    FACES(1) \
    RGB("uchar") \
    "end_header\n0 0 0 255 255 255\n1 0 0 255 255 255\n0 1 0 " last_color "\n3 0 1 2 200 40 40\n"
    expect_color(load_ply(PAINTED("255 255 255"))->primitives, 2, 200, 40, 40);
    expect_color(load_ply(PAINTED("255 0 255"))->primitives, 2, 255, 0, 255);
}
END_TEST

START_TEST(a_cloud_may_declare_a_list_of_corners_that_it_lacks) {
    const ScenePrimitive *primitive =
        load_ply(VERTICES(3) "property list uchar uint vertex_indices\n" THREE_POINTS)->primitives;
    ck_assert(primitive->topology == TW_POINTS && primitive->vertex_count == 3);
    ck_assert(primitive->positions[7] == 1);
}
END_TEST

START_TEST(splats_are_colored_points_that_are_not_lit) {
    const Loaded *loaded = load(write_text(
        "a.ply", VERTICES(1) "property float nx\nproperty float ny\nproperty float nz\n"
                             "property float f_dc_0\nproperty float f_dc_1\nproperty float f_dc_2\n"
                             "end_header\n0 0 0 0 0 0 99 1.008 -9\n"));
    expect_warning(loaded, "splats as points");
    expect_color(loaded->scene.primitives, 0, 255, 200, 0);
    ck_assert(!loaded->scene.primitives->lit_points);
}
END_TEST

START_TEST(each_face_has_its_own_uvs_and_texture) {
    write_opaque_tga("a b.tga");
    write_tga("c.tga", (uint8_t[]){255, 255}, 2);
    const Scene *scene =
        load_ply(VERTICES(3) "comment TextureFile a b.tga \ncomment TextureFile c.tga\n" FACES(
            4) "property list uchar float texcoord\nproperty int texnumber\n" RGB("uchar")
                     THREE_POINTS "3 0 1 2 6 0 0 1 0 0 1 1 9 9 9\n3 0 1 2 6 0 0 1 0 0 1 0 9 9 9\n"
                                  "3 0 1 2 6 .5 .25 1 0 0 1 1 9 9 9\n3 0 1 2 0 -1 9 9 9\n");
    ck_assert_uint_eq(scene->primitive_count, 3);
    const ScenePrimitive *second = &scene->primitives[1];
    ck_assert_str_eq(scene->images[scene->materials[second->material].maps->image].name, "c.tga");
    ck_assert(second->triangle_count == 2 && second->vertex_count == 4 && !second->colors);
    const float *uv = second->uvs[0] + (size_t)second->indices[3] * 2;
    ck_assert(uv[0] == 0.5F && uv[1] == 0.75F);
    expect_color(&scene->primitives[2], 0, 9, 9, 9);
}
END_TEST

/* The first byte of its data is a line feed, and its header has the line ends of Windows. */
START_TEST(binary_files_of_both_byte_orders_keep_their_doubles) {
    char *bytes;
    size_t size;
    FILE *file = open_memstream(&bytes, &size);
    fprintf(file,
            "ply\r\nformat binary_%s_endian 1.0\r\nelement face 1\r\nproperty uchar flags\r\n"
            "property list short uint vertex_index\r\nelement vertex 3\r\nproperty double x\r\n"
            "property short y\r\nproperty float z\r\nend_header\r\n\n",
            _i ? "big" : "little");
    put_bytes(file, &(int16_t){3}, 2, _i);
    for (uint32_t i = 0; i < 3; i++) put_bytes(file, &i, 4, _i);
    for (int i = 0; i < 3; i++) {
        put_bytes(file, &(double){5412345.001 + i % 2}, 8, _i);
        put_bytes(file, &(int16_t){(int16_t)(i / 2 - 300)}, 2, _i);
        put_bytes(file, &(float){0.25F}, 4, _i);
    }
    ck_assert_int_eq(fclose(file), 0);
    const Scene *scene = load_without_warnings(write_scratch("a.ply", bytes, size));
    const tw_dvec3 first =
        tw_dmat4_point(&scene->nodes->world, scene_vector(scene->primitives->positions, 0));
    ck_assert_double_eq_tol(first.x, 5412345.001, 1e-6);
    ck_assert(first.y == -300 && first.z == 0.25);
    expect_error(write_scratch("a.ply", bytes, size - 1), "vertex 3 of 3: the file is truncated");
    free(bytes);
}
END_TEST

START_TEST(igea_has_all_its_triangles) {
    ck_assert_uint_eq(load(asset_path("Igea/igea.ply"))->scene.primitives->triangle_count, 268686);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, bad_models_are_errors, 0, COUNT_OF(errors));
    tcase_add_test(tests, what_the_header_does_not_list_is_a_warning);
    tcase_add_test(tests, strips_keep_their_winding);
    tcase_add_loop_test(tests, colors_of_every_name_and_range_are_read_on_vertices_and_faces, 0,
                        COUNT_OF(colors));
    tcase_add_test(tests, painted_faces_show_through_vertices_that_are_all_white);
    tcase_add_test(tests, a_cloud_may_declare_a_list_of_corners_that_it_lacks);
    tcase_add_test(tests, splats_are_colored_points_that_are_not_lit);
    tcase_add_test(tests, each_face_has_its_own_uvs_and_texture);
    tcase_add_loop_test(tests, binary_files_of_both_byte_orders_keep_their_doubles, 0, 2);
    add_asset_test(tests, igea_has_all_its_triangles);
}
