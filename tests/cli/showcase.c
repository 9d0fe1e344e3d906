/* --showcase, --ground, and the options that place a camera without coordinates. */
#include <stdlib.h>

#include "tests/cli/run.h"
#include "tilewright/pass.h"

#define RENDER "render model.gltf --size 80x60 "

/* The box around the pixels whose alpha is at least `least`. */
static tw_rect box_of(const char *name, uint8_t least) {
    tw_pixels picture = read_picture(name);
    uint32_t left = picture.width, top = picture.height, right = 0, bottom = 0;
    for (uint32_t y = 0; y < picture.height; y++) {
        for (uint32_t x = 0; x < picture.width; x++) {
            if (picture_row(&picture, y)[4 * x + 3] < least) continue;
            left = x < left ? x : left;
            right = x >= right ? x + 1 : right;
            top = y < top ? y : top;
            bottom = y + 1;
        }
    }
    picture_free(&picture);
    ck_assert_uint_gt(right, left);
    return (tw_rect){left, top, right - left, bottom - top};
}

/* A one-sided square faces +X, +Y or +Z. It is seen only from that side, and is foreshortened. */
START_TEST(the_angles_say_where_the_eye_is) {
    static const struct {
        int axis, azimuth, elevation;
        double width_over_height;
    } cases[] = {{0, 30, 0, 0.5}, {2, -60, 0, 0.5}, {1, 0, 30, 2}, {0, 450, -60, 2}, {1, 0, 90, 1}};
    static const float square[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    float positions[6 * 3] = {0};
    for (int i = 0; i < 12; i++)
        positions[i / 2 * 3 + (cases[_i].axis + 1 + i % 2) % 3] = square[i / 2][i % 2];
    write_model(positions, 2);
    RUN_OK(RENDER "--ortho --background 00000000 --azimuth %d --elevation %d -o a.png",
           cases[_i].azimuth, cases[_i].elevation);
    const tw_rect box = box_of("a.png", 255);
    ck_assert_double_eq_tol((double)box.width / box.height / cases[_i].width_over_height, 1, 0.06);
}
END_TEST

START_TEST(zoom_magnifies_about_the_center) {
    write_cube(1);
    RUN_OK(RENDER "--eye 0,0,10.5 --fov 90 --zoom 10 --background 00000000 -o a.png");
    const tw_rect box = box_of("a.png", 255);
    ck_assert(box.x == 25 && box.y == 15 && box.width == 30 && box.height == 30);
}
END_TEST

START_TEST(showcase_stands_for_its_options_and_yields_to_each) {
    write_cube(1);
    RUN_OK(RENDER "--eye 2,2,3 --target 0,0,0 --showcase -o a.png");
    RUN_OK(RENDER "--eye 2,2,3 --target 0,0,0 --msaa 8 --sample-shading all --anisotropy 16 "
                  "--ground shadow --background ffffff --fov 30 -o b.png");
    RUN_OK("diff a.png b.png");
    RUN_OK(RENDER "--eye 2,2,3 --target 0,0,0 --msaa 4 --ground off --showcase --background 102030 "
                  "--fov 45 -o a.png");
    RUN_OK(RENDER "--eye 2,2,3 --target 0,0,0 --msaa 4 --sample-shading all --background 102030 "
                  "-o b.png");
    RUN_OK("diff a.png b.png");
}
END_TEST

START_TEST(a_showcase_is_centered_and_fills_the_picture) {
    write_cube(_i ? 1e-3 : 1e4);
    RUN_OK(RENDER "--showcase --ground off --azimuth %d --background 00000000 -o a.png",
           30 + 80 * _i);
    const tw_rect box = box_of("a.png", 1);
    ck_assert_double_eq_tol(box.x + box.width / 2.0, 40, 1.1);
    ck_assert_double_eq_tol(box.y + box.height / 2.0, 30, 1.1);
    ck_assert_double_eq_tol(box.height, 0.92 * 60, 2);
}
END_TEST

/* From above, in parallel, a pixel is a known place on the ground. The cube covers the 12 middle
   columns. */
START_TEST(the_ground_shadow_is_black_and_fades_away_from_the_model) {
    write_cube(1);
    RUN_OK(RENDER "--ortho --eye 0,2.5,0 --fov 90 --ground shadow --background 00000000 -o a.png");
    tw_pixels picture = read_picture("a.png");
    const uint8_t *row = picture_row(&picture, 30);
    ck_assert(row[4 * 45] == 255 && row[4 * 45 + 3] == 255);
    ck_assert_uint_gt(row[4 * 46 + 3], 20);
    for (size_t x = 47; x < 80; x++) {
        ck_assert(row[4 * x] == 0 && row[4 * x + 3] <= row[4 * x - 1]);
        ck_assert_int_le(abs(row[4 * x + 3] - row[4 * (79 - x) + 3]), 12);
    }
    ck_assert_uint_eq(row[4 * 70 + 3], 0);
    picture_free(&picture);

    RUN_OK(RENDER "--elevation -30 --ground shadow --background 808080 -o a.png");
    RUN_OK(RENDER "--elevation -30 --background 808080 -o b.png");
    RUN_OK("diff a.png b.png");
}
END_TEST

START_TEST(a_camera_that_cannot_be_is_refused) {
    write_cube(1);
    expect_trouble(RENDER "--elevation 91 -o a.png", "--elevation");
    expect_trouble(RENDER "--zoom 0 -o a.png", "--zoom");
    expect_trouble(RENDER "--azimuth nan -o a.png", "--azimuth");
    expect_trouble(RENDER "--eye 1,2,3 --azimuth 5 --strict -o a.png", "do not move an eye");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, the_angles_say_where_the_eye_is, 0, 5);
    tcase_add_test(tests, zoom_magnifies_about_the_center);
    tcase_add_test(tests, showcase_stands_for_its_options_and_yields_to_each);
    tcase_add_loop_test(tests, a_showcase_is_centered_and_fills_the_picture, 0, 2);
    tcase_add_test(tests, the_ground_shadow_is_black_and_fades_away_from_the_model);
    tcase_add_test(tests, a_camera_that_cannot_be_is_refused);
}
