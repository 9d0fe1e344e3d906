/* The operations of whole frames on a modeled GPU. */
#include <stdio.h>
#include <stdlib.h>

#include "bench/glsl.h"
#include "scenes/builtin/kit/shapes.h"
#include "tests/shading/glsl.h"

#define COUNT(swatch, name) ((swatch).counters.value[TW_COUNTER_##name])

static void open_modeled(Swatch *swatch) {
    static const uint8_t texels[2][4] = {{200, 150, 230, 255}, {100, 120, 210, 255}};
    swatch_open(swatch, (Finish){{0.8, 0.5, 0.3}, .metallic = 0.5, .roughness = 0.9},
                vec(0.2, 0.4, 1), vec(0, 0.3, 2));
    swatch->gpu.name = "mali-g71";
    ck_assert(tw_gpu_load(&swatch->gpu.preset, swatch->gpu.name, NULL));
    swatch->gpu.backend = swatch->gpu.preset.backend;
    vec_store(swatch->scene.materials[0].emissive, vec(0.1, 0.05, 0.02));
    for (SceneMapKind kind = 0; kind <= SCENE_MAP_EMISSIVE; kind++)
        swatch_add_map(swatch, 0, kind, 2, texels);
}

static void replace(char **text, const char *old, const char *new) {
    char *at = strstr(*text, old), *changed;
    ck_assert_msg(at, "no %s", old);
    ck_assert_int_ge(
        asprintf(&changed, "%.*s%s%s", (int)(at - *text), *text, new, at + strlen(old)), 0);
    free(*text);
    *text = changed;
}

/* The benchmark's shader, with the names and locations of a user's. */
static char *benchmark_source(const SceneMaterial *material, ShaderKind shader) {
    GlslProgram program;
    ck_assert(glsl_program_init(
        &program, &(GlslVariant){material, .shader = shader, .vertex_colors = true}, NULL));
    char *text = glsl_source(&program, GLSL_FRAGMENT);
    glsl_program_free(&program);
    replace(&text, "#define CENTROID",
            "#define map0 base_color_map\n#define map1 metallic_roughness_map\n"
            "#define map2 normal_map\n#define map3 occlusion_map\n#define map4 "
            "emissive_map\n#define CENTROID");
    replace(&text, "from_eye;", "position; uniform vec3 eye;\n#define from_eye (position - eye)");
    replace(&text, "2) VARYING vec4 tangent", "4) VARYING vec4 tangent");
    replace(&text, "4) VARYING vec2 uv0", "2) VARYING vec2 uv0");
    return text;
}

/* The benchmark's GLSL was written apart from the built-in shaders, with other formulas for the
   same light. So this shows that their figures are those of an ordinary shader. */
START_TEST(the_sun_rig_costs_about_what_the_benchmarks_glsl_does) {
    Swatch swatch;
    open_modeled(&swatch);
    swatch.options.shader = (ShaderKind)_i;
    swatch_draw(&swatch);
    const Swatch built_in = swatch;
    char *source = benchmark_source(&swatch.scene.materials[0], swatch.options.shader);
    swatch.options.shader = SHADER_PBR;
    swatch_draw_glsl(&swatch, source);
    free(source);
    for (int i = 0; i < 4 * SWATCH_PIXELS; i++) {
        if (abs(swatch.pixels[i / 4][i % 4] - built_in.pixels[i / 4][i % 4]) > 1)
            ck_abort_msg("pixel %d differs", i / 4);
    }
    ck_assert(!COUNT(swatch, SHADER_UNKNOWN) && !COUNT(built_in, SHADER_UNKNOWN));
    ck_assert_uint_eq(COUNT(built_in, SHADER_TEXTURE), COUNT(swatch, SHADER_TEXTURE));
    const double own =
                     (double)(COUNT(built_in, SHADER_ARITHMETIC) + COUNT(built_in, SHADER_SPECIAL)),
                 other = (double)(COUNT(swatch, SHADER_ARITHMETIC) + COUNT(swatch, SHADER_SPECIAL));
    ck_assert_double_eq_tol(own / SWATCH_PIXELS, other / SWATCH_PIXELS, 15);
    swatch_close(&swatch);
}
END_TEST

START_TEST(lights_cost_more_than_none) {
    Swatch swatch;
    open_modeled(&swatch);
    swatch.options.deferred = _i;
    swatch_draw(&swatch);
    const Swatch dark = swatch;
    swatch.options.light_count = 1024;
    swatch_draw(&swatch);
    ck_assert_uint_gt(COUNT(swatch, SHADER_ARITHMETIC), 2 * COUNT(dark, SHADER_ARITHMETIC));
    ck_assert_uint_gt(COUNT(swatch, SHADER_SPECIAL), COUNT(dark, SHADER_SPECIAL));
    ck_assert(!COUNT(swatch, SHADER_UNKNOWN) && !COUNT(swatch, SHADER_HALF));
    swatch.gpu.settings.value[TW_SETTING_FP16] = 1;
    swatch_draw(&swatch);
    ck_assert_uint_gt(COUNT(swatch, SHADER_HALF), 0);
    swatch_close(&swatch);
}
END_TEST

static void shade_silently(const tw_fragment_batch *batch, const tw_surface *surface,
                           tw_lanes *color) {
    TW_EACH_LANE (i, batch) color[0][i] = tw_sin(surface->uv[0][i]);
}

static void shade_and_report(const tw_fragment_batch *batch, const tw_surface *surface,
                             tw_lanes *color) {
    shade_silently(batch, surface, color);
    tw_count_operations(batch->meter, &(tw_operations){{[TW_OPERATION_SPECIAL] = 1}}, NULL);
}

START_TEST(a_c_shader_has_a_cost_only_if_it_reports) {
    Swatch swatch;
    open_modeled(&swatch);
    swatch.options.user_shader = shade_silently;
    swatch_draw(&swatch);
    const Swatch silent = swatch;
    ck_assert_uint_ge(COUNT(silent, SHADER_UNKNOWN), SWATCH_PIXELS);
    swatch.options.user_shader = shade_and_report;
    swatch_draw(&swatch);
    ck_assert_uint_eq(COUNT(swatch, SHADER_UNKNOWN), 0);
    ck_assert_uint_eq(COUNT(swatch, SHADER_SPECIAL), COUNT(silent, SHADER_SPECIAL) + SWATCH_PIXELS);
    swatch_close(&swatch);
}
END_TEST

START_TEST(a_shader_that_traces_rays_has_no_known_cost) {
    Swatch swatch;
    open_modeled(&swatch);
    swatch.options.shadows = true;
    swatch_draw(&swatch);
    ck_assert_uint_ge(COUNT(swatch, SHADER_UNKNOWN), SWATCH_PIXELS);
    swatch_close(&swatch);
}
END_TEST

void add_count_tests(TCase *tests) {
    tcase_add_loop_test(tests, the_sun_rig_costs_about_what_the_benchmarks_glsl_does, SHADER_PBR,
                        SHADER_XRAY);
    tcase_add_loop_test(tests, lights_cost_more_than_none, 0, 2);
    tcase_add_test(tests, a_c_shader_has_a_cost_only_if_it_reports);
    tcase_add_test(tests, a_shader_that_traces_rays_has_no_known_cost);
}
