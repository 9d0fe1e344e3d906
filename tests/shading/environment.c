/* Light from all around: the studio's, and a user's panorama. */
#include <stdio.h>

#include "tests/shading/swatch.h"

enum { WIDTH = 128, HEIGHT = 64, MIDDLE = SWATCH_PIXELS / 2 + SWATCH_SIDE / 2 };

/* A sky whose channels each grow along one axis, so that a turn or a mirror shows. Its irradiance
   is known exactly: the cosine keeps the constant and two thirds of the slope. */
static Color sky(tw_dvec3 direction, double slope) {
    return vec_along(color_gray(0.4), direction, slope);
}

static TestPath write_sky(double slope, size_t bytes_left_out) {
    static uint8_t file[128 + WIDTH * HEIGHT * 4];
    size_t size = (size_t)snprintf(
        (char *)file, 128, "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y %d +X %d\n", HEIGHT, WIDTH);
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++, size += 4) {
            /* The middle column faces -Z, with +X to its right. */
            const double down = TW_PI * (y + 0.5) / HEIGHT,
                         around = TW_PI * ((2 * x + 1.0) / WIDTH - 1);
            const Color color =
                sky(vec(sin(down) * sin(around), cos(down), -sin(down) * cos(around)), slope);
            const uint8_t rgbe[4] = {(uint8_t)lround(256 * color.x), (uint8_t)lround(256 * color.y),
                                     (uint8_t)lround(256 * color.z), 128};
            memcpy(file + size, rgbe, sizeof rgbe);
        }
    }
    return write_scratch("sky é.HDR", file, size - bytes_left_out);
}

static void open_under(Swatch *swatch, Finish finish, tw_dvec3 normal, const char *environment) {
    swatch_open(swatch, finish, normal, tw_dvec3_scale(normal, 2));
    swatch->options.lighting = LIGHTING_AUTO;
    swatch->options.environment = environment;
}

static const tw_dvec3 NORMALS[] = {{0.1, 0.2, 1}, {1, 0.9, -0.4}, {-0.6, -1, -0.3}};

START_TEST(a_mirror_shows_the_panorama_the_right_way_round) {
    const TestPath path = write_sky(0.3, 0);
    Swatch swatch;
    open_under(&swatch, (Finish){{1, 1, 1}, 1, 0}, NORMALS[_i], path.text);
    swatch.fov_degrees = 100;
    swatch_draw(&swatch);
    for (int i = 0; i < SWATCH_PIXELS; i++) {
        const tw_dvec3 to_eye = swatch_to_eye(&swatch, i);
        const tw_dvec3 mirrored = vec_along(tw_dvec3_scale(to_eye, -1), swatch.normal,
                                            2 * tw_dvec3_dot(to_eye, swatch.normal));
        /* A texel of the panorama is worth up to two codes. */
        swatch_expect(&swatch, i, reference_tone_map(sky(mirrored, 0.3)), 4);
    }
    swatch_close(&swatch);
}
END_TEST

/* The integral of the reference BRDF over the sky. */
static Color integrate(Finish finish, tw_dvec3 normal, tw_dvec3 to_eye, double slope) {
    enum { POINTS = 20000 };
    Color sum = {0};
    for (int i = 0; i < POINTS; i++) {
        const double y = 1 - (2 * i + 1.0) / POINTS, turn = i * TW_PI * (3 - sqrt(5));
        const tw_dvec3 to_light = {sqrt(1 - y * y) * cos(turn), y, sqrt(1 - y * y) * sin(turn)};
        sum = vec_along(sum,
                        vec_product(reference_reflected(finish, normal, to_eye, to_light),
                                    sky(to_light, slope)),
                        4 * TW_PI / POINTS);
    }
    return sum;
}

/* The split sum is an approximation, so this allows 2% of the range. */
START_TEST(a_panorama_lights_paint_as_the_integral_does) {
    const TestPath path = write_sky(0.3, 0);
    const Finish finish = {{0.9, 0.7, 0.5}, 0, 0.3 + 0.35 * _i};
    Swatch swatch;
    open_under(&swatch, finish, NORMALS[_i], path.text);
    swatch_draw(&swatch);
    const Color exact = integrate(finish, swatch.normal, swatch_to_eye(&swatch, MIDDLE), 0.3);
    swatch_expect(&swatch, MIDDLE, reference_tone_map(exact), 5);
    swatch_close(&swatch);
}
END_TEST

/* The furnace test: white under an even sky neither gains nor loses light. The prefiltered map
   holds this radiance to 2%, which is 1.5 codes. */
START_TEST(white_vanishes_under_an_even_sky) {
    const TestPath path = write_sky(0, 0);
    Swatch swatch;
    open_under(&swatch, (Finish){{1, 1, 1}, _i / 2.0, 1 - 0.3 * _i}, NORMALS[_i], path.text);
    swatch.fov_degrees = 120;
    swatch_draw(&swatch);
    for (int i = 0; i < SWATCH_PIXELS; i++)
        swatch_expect(&swatch, i, reference_tone_map(sky(swatch.normal, 0)), 1.5 + 0.6);
    swatch_close(&swatch);
}
END_TEST

/* A layer passes on what it does not reflect, so no extension may tint or darken white. */
START_TEST(white_with_extensions_vanishes_under_an_even_sky) {
    const TestPath path = write_sky(0, 0);
    Swatch swatch;
    open_under(&swatch, (Finish){{1, 1, 1}, _i / 2.0, 0.3 + 0.3 * _i}, NORMALS[_i], path.text);
    SceneExtensions *own = &swatch.scene.materials->extensions;
    own->ior = 2;
    own->specular = own->clearcoat = own->anisotropy = 0.8F;
    own->sheen_roughness = 0.5F;
    vec_store(own->sheen_color, color_gray(1));
    swatch.fov_degrees = 120;
    swatch_draw(&swatch);
    for (int i = 0; i < SWATCH_PIXELS; i++)
        swatch_expect(&swatch, i, reference_tone_map(sky(swatch.normal, 0)), 1.5 + 0.6);
    swatch_close(&swatch);
}
END_TEST

START_TEST(the_skybox_shows_the_panorama_the_right_way_round) {
    const TestPath path = write_sky(0.3, 0);
    Swatch swatch;
    open_under(&swatch, (Finish){0}, NORMALS[_i], path.text);
    swatch.eye = tw_dvec3_scale(swatch.eye, -1); /* the panel is not seen from behind */
    swatch.fov_degrees = 100;
    swatch.options.skybox = true;
    swatch.options.deferred = _i == 1;
    swatch.options.exposure = -0.5 * _i;
    swatch_draw(&swatch);
    for (int i = 0; i < SWATCH_PIXELS; i++) {
        const Color seen = sky(tw_dvec3_scale(swatch_to_eye(&swatch, i), -1), 0.3);
        swatch_expect(&swatch, i,
                      reference_tone_map(tw_dvec3_scale(seen, exp2(swatch.options.exposure))), 4);
    }
    swatch_close(&swatch);
}
END_TEST

START_TEST(a_metal_is_never_black_in_the_studio) {
    for (int side = 0; side < 6; side++) {
        const double sign = side % 2 ? -1 : 1;
        Swatch swatch;
        open_under(&swatch, (Finish){{0.9, 0.9, 0.9}, 1, _i / 2.0},
                   vec(side < 2 ? sign : 0.01, side / 2 == 1 ? sign : 0, side >= 4 ? sign : 0),
                   NULL);
        swatch.fov_degrees = 90;
        swatch_draw(&swatch);
        uint8_t darkest = 255;
        for (int i = 0; i < SWATCH_PIXELS; i++)
            if (swatch.pixels[i][1] < darkest) darkest = swatch.pixels[i][1];
        ck_assert_uint_gt(darkest, 80);
        swatch_close(&swatch);
    }
}
END_TEST

static void expect_refusal(const char *path, const char *cause) {
    Swatch swatch;
    tw_error error;
    open_under(&swatch, (Finish){0}, NORMALS[0], path);
    ck_assert(!swatch_try(&swatch, &error));
    ck_assert_msg(strstr(error.message, path) && strstr(error.message, cause), "%s", error.message);
    swatch_close(&swatch);
}

START_TEST(a_bad_panorama_is_named) {
    const TestPath missing = scratch_path("missing.hdr"), cut = write_sky(0, 5),
                   text = write_scratch("text.hdr", "sky", 3);
    expect_refusal(missing.text, "No such file");
    expect_refusal(cut.text, "cut short");
    expect_refusal(text.text, "not a Radiance");
    static const char header[] = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4 ";
    expect_refusal(write_scratch("header.hdr", header, sizeof header - 1).text, "cut short");
}
END_TEST

void add_environment_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_mirror_shows_the_panorama_the_right_way_round, 0, 3);
    tcase_add_loop_test(tests, a_panorama_lights_paint_as_the_integral_does, 0, 3);
    tcase_add_loop_test(tests, white_vanishes_under_an_even_sky, 0, 3);
    tcase_add_loop_test(tests, white_with_extensions_vanishes_under_an_even_sky, 0, 3);
    tcase_add_loop_test(tests, the_skybox_shows_the_panorama_the_right_way_round, 0, 3);
    tcase_add_loop_test(tests, a_metal_is_never_black_in_the_studio, 0, 3);
    tcase_add_test(tests, a_bad_panorama_is_named);
}
