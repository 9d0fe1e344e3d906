/* Depth, normal and ID images, and --strict. */
#include <math.h>
#include <stb_image.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/golden/fixtures.h"

#define VIEW "render quads.gltf --size 40x40 --eye 0,0,4 --target 0,0,0"

static const char *const backends[] = {"bifrost", "pascal", "vega", "immediate"};

static uint32_t rgb_at(const tw_pixels *picture, uint32_t x, uint32_t y) {
    const uint8_t *pixel = picture_row(picture, y) + (size_t)x * 4;
    return (uint32_t)pixel[0] << 16 | (uint32_t)pixel[1] << 8 | pixel[2];
}

static uint32_t legend_color(const json_t *legend, size_t index, const char *node) {
    const json_t *object = json_array_get(json_object_get(legend, "objects"), index);
    ck_assert_str_eq(json_string_value(json_object_get(object, "node")), node);
    return (uint32_t)strtoul(json_string_value(json_object_get(object, "color")), NULL, 16);
}

START_TEST(ids_and_normals_are_never_blended) {
    write_crossing_quads("first");
    Run result =
        RUN_OK(VIEW " --msaa 4 --backend %s -o c.png --ids i.png --normals n.png --id-legend -",
               backends[_i]);
    json_t *legend = parse_json(result.out);
    const uint32_t colors[] = {0, legend_color(legend, 0, "first"),
                               legend_color(legend, 1, "other")};
    tw_pixels ids = read_picture("i.png"), normals = read_picture("n.png");
    /* (-+1/2, -+1/8, 1), normalized */
    const int expected[3][3] = {{0, 0, 0}, {71, 113, 241}, {184, 142, 241}};
    int counts[3] = {0};
    for (uint32_t i = 0; i < 40 * 40; i++) {
        int object = 0;
        while (object < 2 && colors[object] != rgb_at(&ids, i % 40, i / 40)) object++;
        ck_assert_uint_eq(rgb_at(&ids, i % 40, i / 40), colors[object]);
        counts[object]++;
        for (int c = 0; c < 3; c++) {
            ck_assert_int_le(
                abs(((uint8_t *)normals.data)[i * 4 + (uint32_t)c] - expected[object][c]), 1);
        }
    }
    ck_assert(counts[0] > 100 && counts[1] > 100 && counts[2] > 100);
    ck_assert_uint_eq(rgb_at(&ids, 26, 20), colors[1]);
    RUN_OK(VIEW " --msaa 4 -o alone.png");
    RUN_OK("diff c.png alone.png");
    picture_free(&ids);
    picture_free(&normals);
    json_decref(legend);
}
END_TEST

START_TEST(depth_is_the_distance_along_the_view) {
    write_crossing_quads("first");
    RUN_OK(VIEW " --depth d.PFM");
    RUN_OK(VIEW " --depth d.png --depth-range 2,6");
    size_t size;
    char *pfm = read_text("d.PFM", &size), *png = read_text("d.png", NULL);
    static const char header[] = "Pf\n40 40\n-1.0\n";
    ck_assert_uint_eq(size, strlen(header) + sizeof(float[40][40]));
    ck_assert_mem_eq(pfm, header, strlen(header));
    EXPECT_CONTAINS(png + 49, "1 is 2, 65535 is 6");
    float depths[40][40];
    memcpy(depths, pfm + strlen(header), sizeof depths);
    int width, height, channels;
    uint16_t *grays = stbi_load_16(scratch_path("d.png").text, &width, &height, &channels, 1);
    ck_assert(grays && width == 40 && height == 40 && channels == 1);
    ck_assert(depths[0][0] == 0 && grays[0] == 0);
    const double step = (sqrt(2) - 1) / 20; /* tan(22.5 degrees) over half the picture */
    for (int i = 12; i < 28; i++) {
        double slope = fabs((i - 19.5) / 2 + (19.5 - 14) / 8) * step, exact = 4 / (1 + slope);
        ck_assert_double_eq_tol(depths[39 - 14][i], exact, 1e-3);
        ck_assert_double_eq_tol(grays[14 * 40 + i], 1 + (depths[39 - 14][i] - 2.0) / 4 * 65534,
                                0.501);
    }
    stbi_image_free(grays);
    free(pfm);
    free(png);
}
END_TEST

START_TEST(auxiliary_files_follow_frames_and_come_all_or_not_at_all) {
    write_crossing_quads("first");
    expect_trouble(VIEW " -o c.png --depth d.png --ids nowhere/i.png", "nowhere/i.png");
    expect_trouble(VIEW " -o c.png --depth ./c.png", "--output and --depth");
    expect_trouble(VIEW " --frames 3 --depth d{frame}.png --ids d1.png", "--depth and --ids");
    expect_trouble(VIEW " -o c.png --normals quads.gltf", "the scene itself");
    expect_trouble(VIEW " --depth d.png --depth-range 3,3", "NEAR,FAR");
    ck_assert_int_eq(count_scratch_files(), 2);
    RUN_OK(VIEW " --frames 3 --orbit 20 -o c.png --ids i{frame}.png --normals n.png");
    ck_assert_int_eq(count_scratch_files(), 2 + 5);
    expect_status(1, run("diff i0.png i2.png"));
}
END_TEST

START_TEST(strict_turns_a_warning_into_a_failure) {
    write_model((const float[]){0, 0, 0, 1, 0, 0, 0, 1, 0, NAN, 0, 0, 1, 0, 0, 0, 1, 0}, 2);
    expect_trouble("render model.gltf --size 8x8 -o a.png --ids i.png --strict", "--strict");
    expect_trouble("render model.gltf --size 8x8 -o - --strict", "NaN");
    expect_trouble("render builtin:chart --set forward-pixel-kill=off -o a.png --strict",
                   "--strict");
    ck_assert_int_eq(count_scratch_files(), 2);
    write_text("s.ini", "scene = model.gltf\nsize = 8x8\nstrict = on\n[a]\nstrict = off\n[b]\n");
    Run result = expect_status(2, run("golden s.ini --update --threads 1"));
    EXPECT_CONTAINS(result.out, "error   b: a warning is an error under strict: model.gltf: skip");
    ck_assert(inode_of("a.png") && !inode_of("b.png"));
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, ids_and_normals_are_never_blended, 0, 4);
    tcase_add_test(tests, depth_is_the_distance_along_the_view);
    tcase_add_test(tests, auxiliary_files_follow_frames_and_come_all_or_not_at_all);
    tcase_add_test(tests, strict_turns_a_warning_into_a_failure);
}
