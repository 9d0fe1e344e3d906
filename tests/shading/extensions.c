/* glTF's material extensions under the `sun` rig. */
#include "tests/shading/swatch.h"

static const Finish PAINT = {{0.5, 0.2, 0.1}, 0.25, 0.5};

/* A normal and an eye: at the highlight, beside it, and grazing. */
static const tw_dvec3 VIEWS[][2] = {
    {{0, 1, 1}, {-1, 1.5, 2}}, {{0.2, 0.1, 1}, {1, 0, 3}}, {{0.01, 1, 0.1}, {-1, 1.3, -1.5}}};

static SceneExtensions extensions_with(uint32_t bits) {
    SceneExtensions own = scene_default_extensions();
    if (bits & SCENE_SPECULAR) {
        own.ior = 2.2F;
        own.specular = 0.7F;
        vec_store(own.specular_color, vec(0.3, 1, 9));
    }
    own.clearcoat = bits & SCENE_CLEARCOAT ? 0.9F : 0;
    own.clearcoat_roughness = 0.3F;
    if (bits & SCENE_SHEEN) vec_store(own.sheen_color, vec(0.2, 0.5, 0.9));
    own.sheen_roughness = 0.6F;
    own.iridescence = bits & SCENE_IRIDESCENCE ? 0.8F : 0;
    own.film_ior = 1.8F;
    own.anisotropy = bits & SCENE_ANISOTROPY ? 0.7F : 0;
    own.anisotropy_rotation = 0.5F;
    return own;
}

static void expect_formulas(Swatch *swatch, const SceneExtensions *own, tw_dvec3 coat_normal) {
    Directions at = {swatch->normal,
                     tw_dvec3_normalize(tw_dvec3_cross(vec(0, 1, 0), swatch->normal)), coat_normal,
                     .to_light = tw_dvec3_normalize(vec(1, 2, 1.5))};
    swatch_draw(swatch);
    /* The sheen's reference is slow, so this takes a scattering of the pixels. */
    for (int i = 0; i < SWATCH_PIXELS; i += 7) {
        at.to_eye = swatch_to_eye(swatch, i);
        const Color unlit = vec_along(tw_dvec3_scale(PAINT.base, 0.25),
                                      scene_vector(swatch->scene.materials->emissive, 0),
                                      1 - reference_coat_share(own, at));
        swatch_expect(swatch, i, vec_along(unlit, reference_extended(PAINT, own, at), 3),
                      CODES_OF_ROUNDING);
    }
}

enum {
    ALL = SCENE_SPECULAR | SCENE_CLEARCOAT | SCENE_SHEEN | SCENE_IRIDESCENCE | SCENE_ANISOTROPY
};
static const uint32_t SETS[] = {SCENE_SPECULAR,    SCENE_CLEARCOAT,  SCENE_SHEEN,
                                SCENE_IRIDESCENCE, SCENE_ANISOTROPY, ALL};

START_TEST(an_extension_is_its_formulas) {
    const SceneExtensions own = extensions_with(SETS[_i]);
    for (int view = 0; view < COUNT_OF(VIEWS); view++) {
        Swatch swatch;
        swatch_open(&swatch, PAINT, VIEWS[view][0], VIEWS[view][1]);
        swatch.scene.materials->extensions = own;
        vec_store(swatch.scene.materials->emissive, vec(0, 0.2, 0));
        swatch.options.deferred = view == 1;
        expect_formulas(&swatch, &own, swatch.normal);
        swatch_close(&swatch);
    }
}
END_TEST

static float share_of(uint8_t code) {
    return (float)code / 255;
}

START_TEST(every_map_of_an_extension_has_its_channel) {
    static const uint8_t texels[SCENE_MAP_COUNT][4] = {
        [SCENE_MAP_SPECULAR] = {9, 9, 9, 200},
        [SCENE_MAP_SPECULAR_COLOR] = {250, 180, 120, 9},
        [SCENE_MAP_CLEARCOAT] = {210, 9, 9, 9},
        [SCENE_MAP_CLEARCOAT_ROUGHNESS] = {9, 220, 9, 9},
        [SCENE_MAP_CLEARCOAT_NORMAL] = {140, 160, 240, 9},
        [SCENE_MAP_SHEEN_COLOR] = {240, 200, 160, 9},
        [SCENE_MAP_SHEEN_ROUGHNESS] = {9, 9, 9, 190},
        [SCENE_MAP_IRIDESCENCE] = {170, 9, 9, 9},
        [SCENE_MAP_FILM_THICKNESS] = {9, 150, 9, 9},
        [SCENE_MAP_ANISOTROPY] = {200, 230, 215, 9},
    };
    Swatch swatch;
    swatch_open(&swatch, PAINT, vec(0, 0, 1), vec(-1, -1.5, 2));
    SceneExtensions own = extensions_with(ALL);
    own.clearcoat_normal_scale = 0.5F;
    swatch.scene.materials->extensions = own;
    for (int kind = SCENE_CORE_MAP_COUNT; kind < SCENE_MAP_COUNT; kind++)
        swatch_add_map(&swatch, 0, (SceneMapKind)kind, 1, &texels[kind]);
    for (int k = 0; k < 3; k++) {
        own.specular_color[k] *= (float)reference_linear(texels[SCENE_MAP_SPECULAR_COLOR][k]);
        own.sheen_color[k] *= (float)reference_linear(texels[SCENE_MAP_SHEEN_COLOR][k]);
    }
    own.specular *= share_of(200);
    own.clearcoat *= share_of(210);
    own.clearcoat_roughness *= share_of(220);
    own.sheen_roughness *= share_of(190);
    own.iridescence *= share_of(170);
    own.film_thickness[1] = 100 + 300 * share_of(150);
    own.anisotropy *= share_of(215);
    own.anisotropy_rotation += atan2f(230 - 127.5F, 200 - 127.5F);
    expect_formulas(&swatch, &own,
                    tw_dvec3_normalize(vec(0.5 * (140 - 127.5), 0.5 * (160 - 127.5), 240 - 127.5)));
    swatch_close(&swatch);
}
END_TEST

START_TEST(extensions_that_are_at_rest_cost_nothing_and_change_no_pixel) {
    Swatch swatch;
    swatch_open(&swatch, PAINT, VIEWS[0][0], VIEWS[0][1]);
    swatch.options.lighting = LIGHTING_STUDIO;
    swatch_draw(&swatch);
    const Swatch plain = swatch;
    SceneExtensions *own = &swatch.scene.materials->extensions;
    *own = extensions_with(0);
    own->stated = ALL | SCENE_VOLUME;
    own->thickness = 1; /* a volume needs transmission */
    swatch_add_map(&swatch, 0, SCENE_MAP_CLEARCOAT, 1, (const uint8_t[][4]){{255, 0, 0, 0}});
    swatch_draw(&swatch);
    ck_assert_mem_eq(swatch.pixels, plain.pixels, sizeof plain.pixels);
    ck_assert_mem_eq(&swatch.counters, &plain.counters, sizeof plain.counters);
    swatch_close(&swatch);
}
END_TEST

/* Clear glass that reflects nothing, one unit before a white wall. */
static SceneExtensions *open_volume(Swatch *swatch, tw_dvec3 eye) {
    swatch_open(swatch, (Finish){{1, 1, 1}, 0, 0}, vec(0, 0, 1), eye);
    swatch_add_panel(swatch, (Finish){{1, 1, 1}, 0, 1}, -1)->unlit = true;
    SceneMaterial *glass = swatch->scene.materials;
    glass->transmission = glass->extensions.thickness = 1;
    glass->extensions.specular = 0;
    return &glass->extensions;
}

/* The thickness is the factor, times the map, times the node's scale along the normal. */
START_TEST(a_volume_absorbs_by_beers_law) {
    Swatch swatch;
    SceneExtensions *own = open_volume(&swatch, vec(0, 0, 3));
    own->thickness = 0.5F;
    own->attenuation_distance = 0.4F;
    vec_store(own->attenuation_color, vec(0.8, 0.3, 0));
    swatch_add_map(&swatch, 0, SCENE_MAP_THICKNESS, 1, (const uint8_t[][4]){{9, 102, 9, 9}});
    swatch.scene.nodes[0].local = tw_dmat4_scaling(vec(0.5, 2, 1 + _i));
    swatch_draw(&swatch);
    const double distances = 0.5 * 0.4 * (1 + _i) / 0.4;
    for (int i = 0; i < SWATCH_PIXELS; i++)
        swatch_expect(&swatch, i, vec(pow(0.8, distances), pow(0.3, distances), 0),
                      CODES_OF_ROUNDING);
    swatch_close(&swatch);
}
END_TEST

/* The wall's color is a ramp along X, so a pixel says which point of the wall it shows. */
START_TEST(a_volume_refracts_by_snells_law) {
    Swatch swatch;
    SceneExtensions *own = open_volume(&swatch, vec(1.5, 0, 3));
    own->ior = 1 + 0.6F * (float)_i;
    swatch.fov_degrees = 30;
    ScenePrimitive *wall = &swatch.scene.primitives[1];
    for (size_t i = 0; i < wall->vertex_count; i++)
        wall->colors[4 * i] = 0.6F + 0.25F * wall->positions[3 * i];
    swatch_draw(&swatch);
    for (int column = 6; column < SWATCH_SIDE - 6; column++) {
        const int pixel = SWATCH_PIXELS / 2 + column;
        const tw_dvec3 to_eye = swatch_to_eye(&swatch, pixel);
        const double x = -to_eye.x / own->ior, y = -to_eye.y / own->ior;
        const tw_dvec3 end =
            tw_dvec3_add(swatch_point(&swatch, pixel), vec(x, y, -sqrt(1 - x * x - y * y)));
        const double on_wall = mix(1.5, end.x, (3 + 1) / (3 - end.z));
        swatch_expect(&swatch, pixel, vec(0.6 + 0.25 * on_wall, 1, 1), 1.5);
    }
    swatch_close(&swatch);
}
END_TEST

void add_extension_tests(TCase *tests) {
    tcase_add_loop_test(tests, an_extension_is_its_formulas, 0, COUNT_OF(SETS));
    tcase_add_test(tests, every_map_of_an_extension_has_its_channel);
    tcase_add_test(tests, extensions_that_are_at_rest_cost_nothing_and_change_no_pixel);
    tcase_add_loop_test(tests, a_volume_absorbs_by_beers_law, 0, 2);
    tcase_add_loop_test(tests, a_volume_refracts_by_snells_law, 0, 3);
}
