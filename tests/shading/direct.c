/* The `sun` rig, a file's lamps, exposure and the tone map. */
#include <stdlib.h>

#include "scenes/builtin/kit/builder.h"
#include "tests/shading/swatch.h"

static const Finish FINISHES[] = {
    {{0.8, 0.3, 0.05}, 0, 1}, {{0.1, 0.2, 0.5}, 0, 0.3},    {{0.9, 0.6, 0.2}, 1, 0.45},
    {{0.5, 0.5, 0.5}, 1, 0},  {{0.02, 0.4, 0.3}, 0.5, 0.7}, {{0.2, 0.2, 0.2}, 0, 0.12},
};

/* A normal and an eye: at the highlight, beside it, grazing, and facing away from the sun. */
static const tw_dvec3 VIEWS[][2] = {{{0, 1, 1}, {-1, 1.5, 2}},
                                    {{0.2, 0.1, 1}, {1, 0, 3}},
                                    {{0.01, 1, 0}, {-1, 1.1, -1.5}},
                                    {{-1, -1, 0.3}, {-2, -1, 1}}};

static tw_dvec3 to_sun(void) {
    return tw_dvec3_normalize(vec(1, 2, 1.5));
}

static Color sun_rig(ShaderKind shader, Finish finish, tw_dvec3 normal, tw_dvec3 to_eye,
                     double occlusion) {
    if (shader == SHADER_UNLIT) return finish.base;
    if (shader == SHADER_LIT)
        return tw_dvec3_scale(finish.base, 0.25 + 0.75 * fmax(tw_dvec3_dot(normal, to_sun()), 0));
    return vec_along(tw_dvec3_scale(finish.base, 0.25 * occlusion),
                     reference_reflected(finish, normal, to_eye, to_sun()), 3);
}

static void expect_sun_rig(Swatch *swatch, Finish finish, tw_dvec3 normal, double codes) {
    swatch_draw(swatch);
    for (int i = 0; i < SWATCH_PIXELS; i++) {
        const Color color =
            sun_rig(swatch->options.shader, finish, normal, swatch_to_eye(swatch, i), 1);
        swatch_expect(swatch, i, tw_dvec3_scale(color, exp2(swatch->options.exposure)), codes);
    }
}

START_TEST(the_sun_rig_is_its_formulas) {
    static const ShaderKind shaders[] = {SHADER_PBR, SHADER_LIT, SHADER_UNLIT};
    for (int view = 0; view < COUNT_OF(VIEWS); view++) {
        Swatch swatch;
        swatch_open(&swatch, FINISHES[_i], VIEWS[view][0], VIEWS[view][1]);
        for (int s = 0; s < COUNT_OF(shaders); s++) {
            swatch.options.shader = shaders[s];
            expect_sun_rig(&swatch, FINISHES[_i], swatch.normal, CODES_OF_ROUNDING);
        }
        swatch_close(&swatch);
    }
}
END_TEST

START_TEST(the_back_of_a_double_sided_face_has_its_normal_flipped) {
    Swatch swatch;
    swatch_open(&swatch, FINISHES[1], vec(0, -1, -1), VIEWS[0][1]);
    swatch.scene.materials->double_sided = true;
    expect_sun_rig(&swatch, FINISHES[1], tw_dvec3_scale(swatch.normal, -1), CODES_OF_ROUNDING);
    swatch_close(&swatch);
}
END_TEST

START_TEST(every_map_and_factor_has_its_place_in_the_sun_rig) {
    Swatch swatch;
    swatch_open(&swatch, (Finish){{0.9, 0.8, 0.7}, 0.8, 0.9}, vec(0, 0, 1), vec(-1, -1, 3));
    swatch_add_map(&swatch, 0, SCENE_MAP_BASE_COLOR, 1, (const uint8_t[][4]){{200, 150, 90, 255}});
    swatch_add_map(&swatch, 0, SCENE_MAP_METALLIC_ROUGHNESS, 1,
                   (const uint8_t[][4]){{9, 140, 70, 255}});
    swatch_add_map(&swatch, 0, SCENE_MAP_NORMAL, 1, (const uint8_t[][4]){{160, 200, 220, 255}});
    swatch_add_map(&swatch, 0, SCENE_MAP_OCCLUSION, 1, (const uint8_t[][4]){{51, 9, 9, 255}});
    swatch_add_map(&swatch, 0, SCENE_MAP_EMISSIVE, 1, (const uint8_t[][4]){{60, 120, 180, 255}});
    SceneMaterial *material = swatch.scene.materials;
    material->normal_scale = 0.5F;
    material->occlusion_strength = 0.75F;
    vec_store(material->emissive, color_gray(0.25));
    const Finish finish = {
        {0.9 * reference_linear(200), 0.8 * reference_linear(150), 0.7 * reference_linear(90)},
        0.8 * 70 / 255,
        0.9 * 140 / 255};
    const tw_dvec3 bent =
        tw_dvec3_normalize(vec(0.5 * (160 / 127.5 - 1), 0.5 * (200 / 127.5 - 1), 220 / 127.5 - 1));
    const Color glow = {reference_linear(60), reference_linear(120), reference_linear(180)};
    swatch_draw(&swatch);
    for (int i = 0; i < SWATCH_PIXELS; i++) {
        const Color color =
            sun_rig(SHADER_PBR, finish, bent, swatch_to_eye(&swatch, i), mix(1, 0.2, 0.75));
        swatch_expect(&swatch, i, vec_along(color, glow, 0.25), CODES_OF_ROUNDING);
    }
    swatch.options.shader = SHADER_LIT;
    expect_sun_rig(&swatch, finish, swatch.normal, CODES_OF_ROUNDING);
    swatch_close(&swatch);
}
END_TEST

START_TEST(exposure_is_in_stops) {
    Swatch swatch;
    swatch_open(&swatch, FINISHES[4], VIEWS[0][0], VIEWS[0][1]);
    for (int step = -2; step <= 1; step++) {
        swatch.options.exposure = 1.3 * step;
        expect_sun_rig(&swatch, FINISHES[4], swatch.normal, CODES_OF_ROUNDING);
    }
    swatch_close(&swatch);
}
END_TEST

START_TEST(an_unlit_material_is_its_base_color_in_any_light) {
    Swatch swatch;
    swatch_open(&swatch, FINISHES[0], VIEWS[0][0], VIEWS[0][1]);
    swatch.scene.materials->unlit = true;
    swatch.options.exposure = 2;
    swatch.options.light_count = 4;
    for (int way = 0; way < 4; way++) {
        swatch.options.lighting = way % 2 ? LIGHTING_STUDIO : LIGHTING_SUN;
        swatch.options.deferred = way / 2;
        swatch_draw(&swatch);
        for (int i = 0; i < SWATCH_PIXELS; i++)
            swatch_expect(&swatch, i, FINISHES[0].base, CODES_OF_ROUNDING);
    }
    swatch_close(&swatch);
}
END_TEST

/* Halves have 11 bits: a broad highlight stays within about a code, and a sharp one does not. */
START_TEST(half_precision_shows_only_in_sharp_highlights) {
    Swatch swatch;
    swatch_open(&swatch, FINISHES[4], VIEWS[0][0], VIEWS[0][1]);
    swatch.gpu.settings.value[TW_SETTING_FP16] = 1;
    expect_sun_rig(&swatch, FINISHES[4], swatch.normal, CODES_OF_ROUNDING + 0.5);
    swatch.scene.materials->roughness = 0.1F;
    swatch.fov_degrees = 20;
    swatch_draw(&swatch);
    const Swatch rounded = swatch;
    swatch.gpu.settings.value[TW_SETTING_FP16] = 0;
    swatch_draw(&swatch);
    int largest = 0;
    for (int i = 0; i < SWATCH_PIXELS; i++)
        largest = (int)fmax(largest, abs(swatch.pixels[i][0] - rounded.pixels[i][0]));
    ck_assert_int_gt(largest, 2);
    swatch_close(&swatch);
}
END_TEST

/* An environment that leaves the lamps and emission as the only light. */
static TestPath write_darkness(void) {
    static const char file[] = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\0\0\0";
    return write_scratch("dark.hdr", file, sizeof file);
}

/* By KHR_lights_punctual, for a light that shines along -Z. */
static Color lamp_light(const SceneLight *light, tw_dvec3 place, const Swatch *swatch,
                        Finish finish, int pixel) {
    const tw_dvec3 offset = light->kind == SCENE_DIRECTIONAL
                                ? vec(0, 0, 1)
                                : tw_dvec3_sub(place, swatch_point(swatch, pixel));
    const double distance = tw_dvec3_length(offset);
    double share = 1 / (distance * distance);
    if (light->range > 0) share *= saturate(1 - pow(distance / light->range, 4));
    if (light->kind == SCENE_SPOT)
        share *= pow(saturate((offset.z / distance - light->cos_outer) /
                              (light->cos_inner - light->cos_outer)),
                     2);
    const Color reflected = reference_reflected(
        finish, swatch->normal, swatch_to_eye(swatch, pixel), tw_dvec3_normalize(offset));
    return vec_product(reflected, tw_dvec3_scale(scene_vector(light->color, 0), share));
}

START_TEST(a_files_lamp_follows_the_extension) {
    static const SceneLight lights[] = {
        {SCENE_DIRECTIONAL, 1, .color = {3, 2, 1}},
        {SCENE_POINT, 1, .color = {4, 5, 6}},
        {SCENE_POINT, 1, {4, 5, 6}, .range = 1.6F},
        {SCENE_SPOT, 1, {9, 7, 5}, .cos_inner = 0.95F, .cos_outer = 0.75F},
        {SCENE_DIRECTIONAL, 1, .color = {8000, 4000, 2000}},
    };
    const tw_dvec3 place = {0.3, 0.2, 1.2};
    const TestPath darkness = write_darkness();
    Swatch swatch;
    swatch_open(&swatch, FINISHES[4], vec(0.1, 0.2, 1), vec(1, 0.5, 3));
    scene_add_node(&swatch.scene, "lamp", SCENE_NONE)->local = pose_at(place);
    *scene_add_light(&swatch.scene) = lights[_i];
    expect_sun_rig(&swatch, FINISHES[4], swatch.normal, CODES_OF_ROUNDING);
    swatch.options.lighting = LIGHTING_STUDIO;
    swatch.options.environment = darkness.text;
    swatch_draw(&swatch);
    const double dimming = lights[_i].color[0] > 1000 ? (8 + log2(8000.0 / 8) / 2) / 8000 : 1;
    for (int i = 0; i < SWATCH_PIXELS; i++) {
        const Color color = lamp_light(&lights[_i], place, &swatch, FINISHES[4], i);
        swatch_expect(&swatch, i, reference_tone_map(tw_dvec3_scale(color, dimming)),
                      CODES_OF_ROUNDING);
    }
    swatch_close(&swatch);
}
END_TEST

START_TEST(the_tone_map_is_pbr_neutral) {
    enum { COLORS = SWATCH_SIDE };
    uint8_t texels[COLORS][4];
    TestRandom random = {11};
    for (int i = 0; i < 4 * COLORS; i++) texels[i / 4][i % 4] = (uint8_t)random_bits(&random);
    const TestPath darkness = write_darkness();
    Swatch swatch;
    /* A texel to a column of pixels. */
    swatch_open(&swatch, FINISHES[0], vec(0, 0, 1), vec(0, 0, 0.5));
    swatch.fov_degrees = 90;
    swatch_add_map(&swatch, 0, SCENE_MAP_EMISSIVE, COLORS, (const uint8_t(*)[4])texels);
    swatch.scene.materials->maps[SCENE_MAP_EMISSIVE].sampler =
        (tw_sampler){.magnify = TW_FILTER_NEAREST, .minify = TW_FILTER_NEAREST, .mip = TW_MIP_NONE};
    vec_store(swatch.scene.materials->emissive, color_gray(1));
    swatch.options.lighting = LIGHTING_STUDIO;
    swatch.options.environment = darkness.text;
    swatch.options.exposure = 2 * _i - 2;
    swatch_draw(&swatch);
    for (int i = 0; i < COLORS; i++) {
        const uint8_t *texel = texels[(i + COLORS / 2) % COLORS];
        const Color glow = {reference_linear(texel[0]), reference_linear(texel[1]),
                            reference_linear(texel[2])};
        swatch_expect(&swatch, i,
                      reference_tone_map(tw_dvec3_scale(glow, exp2(swatch.options.exposure))),
                      CODES_OF_ROUNDING);
    }
    swatch_close(&swatch);
}
END_TEST

/* Stripes that run away from the eye blur to gray unless the filter follows the slant. */
START_TEST(anisotropy_keeps_stripes_on_a_slanted_floor) {
    enum { SIDE = 16 };
    Swatch swatch;
    swatch_open(&swatch, (Finish){{1, 1, 1}, 0, 1}, vec(0, 1, 0.1), vec(0, 0, 40));
    Builder builder = builder_open(&swatch.scene);
    uint8_t *texels = builder_image(&builder, "stripes", SIDE, SIDE,
                                    &swatch.scene.materials->maps[SCENE_MAP_BASE_COLOR].image);
    ck_assert(builder_close(&builder));
    for (int i = 0; i < 4 * SIDE * SIDE; i++) texels[i] = i / 4 % SIDE < SIDE / 2 ? 255 : 0;
    swatch.fov_degrees = 4;
    swatch.options.shader = SHADER_UNLIT;
    for (uint32_t taps = 1; taps <= 16; taps *= 16) {
        swatch.options.anisotropy = taps;
        swatch_draw(&swatch);
        for (int i = SWATCH_PIXELS / 2; i < SWATCH_PIXELS / 2 + SWATCH_SIDE; i++) {
            const double u = fraction(swatch_point(&swatch, i).x);
            if (taps == 1) {
                swatch_expect(&swatch, i, color_gray(0.5), 1.5);
            } else if (fabs(fraction(2 * u) - 0.5) < 0.2) {
                swatch_expect(&swatch, i, color_gray(u < 0.5), CODES_OF_ROUNDING);
            }
        }
    }
    swatch_close(&swatch);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, the_sun_rig_is_its_formulas, 0, COUNT_OF(FINISHES));
    tcase_add_test(tests, the_back_of_a_double_sided_face_has_its_normal_flipped);
    tcase_add_test(tests, every_map_and_factor_has_its_place_in_the_sun_rig);
    tcase_add_test(tests, exposure_is_in_stops);
    tcase_add_test(tests, an_unlit_material_is_its_base_color_in_any_light);
    tcase_add_test(tests, half_precision_shows_only_in_sharp_highlights);
    tcase_add_loop_test(tests, a_files_lamp_follows_the_extension, 0, 5);
    tcase_add_loop_test(tests, the_tone_map_is_pbr_neutral, 0, 4);
    tcase_add_test(tests, anisotropy_keeps_stripes_on_a_slanted_floor);
    add_environment_tests(tests);
    add_extension_tests(tests);
    add_function_tests(tests);
    add_layer_tests(tests);
}
