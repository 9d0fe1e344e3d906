/* Lights, missing maps and huge ground planes, seen in the picture that `render` writes. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tests/golden/fixtures.h"

#define GRAY "'pbrMetallicRoughness':{'baseColorFactor':[0.3,0.3,0.3,1],'metallicFactor':0}"
#define LIGHT(index) "'extensions':{'KHR_lights_punctual':{'light':" #index "}}"

/* The red at the picture's center. */
static int shoot(const char *name, const char *options) {
    expect_status(0,
                  run("render square.gltf --size 32x32 " FACING_SQUARE " %s -o %s", options, name));
    tw_pixels picture = read_picture(name);
    const int red = picture_row(&picture, 16)[16 * 4];
    picture_free(&picture);
    return red;
}

/* A sun, and a lamp with these members at a place on the Z axis. */
static void write_lit_square(double sun, const char *lamp, double z) {
    char lights[512], nodes[256];
    snprintf(lights, sizeof lights,
             "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'directional','intensity':%g},"
             "{%s}]}},",
             sun, lamp);
    snprintf(nodes, sizeof nodes, ",{" LIGHT(0) "},{" LIGHT(1) ",'translation':[0,0,%g]}", z);
    write_square(lights, GRAY, nodes);
}

#define OFF "'type':'point','intensity':0"

START_TEST(a_stronger_light_is_brighter_on_gray) {
    static const double strengths[] = {1, 4, 10, 100, 1000, 100000};
    int last = 0;
    for (size_t i = 0; i < sizeof strengths / sizeof *strengths; i++) {
        write_lit_square(strengths[i], OFF, 5);
        const int red = shoot("a.png", "");
        ck_assert_int_gt(red, last);
        last = red;
    }
    ck_assert_int_lt(last, 255);
}
END_TEST

START_TEST(a_lamp_that_reaches_nothing_changes_nothing) {
    static const struct {
        const char *members;
        double z;
    } lamps[] = {{"'type':'point','intensity':50000,'range':1", 5},
                 {"'type':'point','intensity':50000", -5},
                 {"'type':'spot','intensity':1e7,'spot':{}", -0.5}};
    for (int sun = 3; sun <= 3000; sun *= 1000) {
        write_lit_square(sun, OFF, 5);
        shoot("a.png", "");
        write_lit_square(sun, lamps[_i].members, lamps[_i].z);
        shoot("b.png", "");
        RUN_OK("diff a.png b.png");
    }
}
END_TEST

START_TEST(lights_that_are_off_leave_the_studio_as_it_is) {
    write_square("", GRAY, "");
    shoot("a.png", "");
    write_lit_square(0, OFF, 5);
    shoot("b.png", "");
    RUN_OK("diff a.png b.png");
}
END_TEST

START_TEST(an_effect_goes_with_its_missing_map) {
    static const char *const materials[] = {
        GRAY ",'emissiveFactor':[1,1,1],'emissiveTexture':{'index':0}",
        GRAY ",'extensions':{'KHR_materials_transmission':{'transmissionFactor':1,'"
             "transmissionTexture':{'index':0}}}"};
    write_square("", GRAY, "");
    shoot("a.png", "");
    write_square("'images':[{'uri':'gone.png'}],'textures':[{'source':0}],", materials[_i], "");
    shoot("b.png", "");
    RUN_OK("diff a.png b.png");
}
END_TEST

/* The square stands on a copy of itself, laid flat, scaled, and then tilted about Z. */
static void shoot_on_ground(const char *name, double scale, double tilt, const char *options) {
    const double c = cos(tilt) * scale, s = sin(tilt) * scale;
    char nodes[512];
    snprintf(nodes, sizeof nodes,
             ",{'mesh':0,'matrix':[%.17g,%.17g,0,0, 0,0,%.17g,0, %.17g,%.17g,0,0, 0,-1,0,1]}", c, s,
             -scale, -s, c);
    write_square("", GRAY ",'doubleSided':true", nodes);
    RUN_OK(
        "render square.gltf --size 320x240 --eye -3,4,-4 --target 0,-1,0 --lighting sun %s -o %s",
        options, name);
}

static uint64_t count_changed(const char *first, const char *second) {
    tw_pixels a = read_picture(first), b = read_picture(second);
    const uint64_t changed = picture_compare(&a, &b, 16).pixels;
    picture_free(&a);
    picture_free(&b);
    return changed;
}

START_TEST(a_shadow_stays_put_on_a_huge_ground) {
    const double tilt = _i & 1 ? 0.1 : 0;
    const char *rays = _i & 2 ? "--ao 8 --ao-radius 2" : "--shadows rays";
    shoot_on_ground("plain.png", 100, tilt, "");
    shoot_on_ground("small.png", 100, tilt, rays);
    const uint64_t shadow = count_changed("plain.png", "small.png");
    ck_assert_uint_gt(shadow, 100);
    for (int scale = 10000; scale <= 100000; scale *= 10) {
        shoot_on_ground("huge.png", scale, tilt, rays);
        ck_assert_uint_lt(count_changed("small.png", "huge.png"), shadow / 8);
    }
}
END_TEST

START_TEST(what_changes_no_pixel_gives_no_warning) {
    write_square("'extensionsUsed':['KHR_xmp_json_ld','KHR_materials_variants','VENDOR_unused'],"
                 "'extensions':{'KHR_xmp_json_ld':{},'KHR_materials_variants':{'variants':[]}},",
                 "'extensions':{'KHR_materials_ior':{'ior':1.5},'KHR_materials_dispersion':{},"
                 "'KHR_materials_specular':{'specularColorFactor':[1,1,1]}}",
                 "");
    shoot("a.png", "--strict");
    static const char *const visible[] = {
        "'VENDOR_look':{}", "'KHR_materials_dispersion':{'dispersion':2}",
        "'KHR_materials_diffuse_transmission':{'diffuseTransmissionFactor':1}"};
    for (size_t i = 0; i < sizeof visible / sizeof *visible; i++) {
        char material[128];
        snprintf(material, sizeof material, "'extensions':{%s}", visible[i]);
        write_square("", material, "");
        expect_trouble("render square.gltf --strict -o a.png",
                       "ignoring the unsupported extension");
    }
}
END_TEST

START_TEST(a_spot_that_points_away_leaves_the_studio_as_it_is) {
    write_square("", GRAY, "");
    shoot("a.png", "");
    write_lit_square(0, "'type':'spot','intensity':50,'spot':{}", -5);
    shoot("b.png", "");
    RUN_OK("diff a.png b.png");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_spot_that_points_away_leaves_the_studio_as_it_is);
    tcase_add_test(tests, a_stronger_light_is_brighter_on_gray);
    tcase_add_loop_test(tests, a_lamp_that_reaches_nothing_changes_nothing, 0, 3);
    tcase_add_test(tests, lights_that_are_off_leave_the_studio_as_it_is);
    tcase_add_loop_test(tests, an_effect_goes_with_its_missing_map, 0, 2);
    tcase_add_loop_test(tests, a_shadow_stays_put_on_a_huge_ground, 0, 4);
    tcase_add_test(tests, what_changes_no_pixel_gives_no_warning);
}
