/* What a user's GLSL shader is given, and what becomes of its results. */
#include "tests/shading/glsl.h"

#include <stdio.h>

#include "renderer/user_shader.h"
#include "scenes/builtin/kit/shapes.h"

#define OUTPUT "layout(location = 0) out vec4 color;\n"

static const Finish GRAY = {{0.5, 0.25, 0.75}, .metallic = 0.2, .roughness = 0.7};

static bool compile(UserShader *shader, const char *source, tw_error *error) {
    static TestPath path;
    path = write_scratch("mine.frag", source, strlen(source));
    return user_shader_open(shader, path.text, TW_ISA_PORTABLE, (FileSink){0}, error);
}

void swatch_draw_glsl(Swatch *swatch, const char *source) {
    UserShader shader;
    tw_error error;
    ck_assert_msg(compile(&shader, source, &error), "%s", error.message);
    user_shader_apply(&shader, &swatch->options);
    swatch_draw(swatch);
    user_shader_close(&shader);
    swatch->options.glsl_shader = NULL;
}

static void open_facing(Swatch *swatch) {
    swatch_open(swatch, GRAY, vec(0, 0, 1), vec(0, 0, 2));
}

static void expect_everywhere(const Swatch *swatch, Color color) {
    for (int pixel = 0; pixel < SWATCH_PIXELS; pixel++)
        swatch_expect(swatch, pixel, color, CODES_OF_ROUNDING);
}

START_TEST(the_position_is_in_world_space) {
    Swatch swatch;
    swatch_open(&swatch, GRAY, vec(0.3, 0.2, 1), vec(0.5, 0.4, 1));
    swatch_draw_glsl(&swatch, OUTPUT "layout(location = 0) in vec3 p;\n"
                                     "void main() { color.rgb = p * 0.25 + 0.5; }");
    for (int pixel = 0; pixel < SWATCH_PIXELS; pixel++)
        swatch_expect(&swatch, pixel,
                      vec_along(vec(0.5, 0.5, 0.5), swatch_point(&swatch, pixel), 0.25),
                      CODES_OF_ROUNDING);
    swatch_close(&swatch);
}
END_TEST

static const struct {
    const char *declarations, *value;
    Color expected;
} givens[] = {
    {"layout(location = 1) in vec3 n;", "n * 0.5 + 0.25", {0.25, 0.25, 0.75}},
    {"layout(location = 1) flat in vec3 n;", "n * 0.5 + 0.25", {0.25, 0.25, 0.75}},
    {"layout(location = 3) in vec3 tint;", "tint * 0.5", {0.5, 0.5, 0.5}},
    {"layout(location = 4) in vec4 t;", "t.xyw * 0.25 + 0.5", {0.75, 0.5, 0.75}},
    {"layout(location = 0) in vec3 p;", "abs(normalize(cross(dFdx(p), dFdy(p))))", {0, 0, 1}},
    {"uniform vec3 eye;", "eye * 0.25", {0, 0, 0.5}},
    {"uniform vec3 sun_direction;", "sun_direction", {0.37139, 0.74278, 0.55709}},
    {"uniform float time; uniform vec2 resolution;",
     "vec3(resolution / 96, time)",
     {0.25, 0.25, 0.125}},
    {"layout(set = 2, binding = 5) uniform A { float roughness_factor, metallic_factor; } a;\n"
     "layout(push_constant) uniform B { vec4 base_color_factor; };",
     "vec3(a.roughness_factor, a.metallic_factor, base_color_factor.b)",
     {0.7, 0.2, 0.75}},
    {"uniform sampler2D normal_map;", "texture(normal_map, vec2(0.3)).rgb", {0.5, 0.5, 1}},
    {"uniform sampler2D emissive_map, base_color_map;",
     "texture(base_color_map, vec2(0)).rgb * texture(emissive_map, vec2(0)).rgb",
     {1, 1, 1}},
    {"layout(binding = 0) uniform sampler2D occlusion_map;",
     "texture(occlusion_map, vec2(0)).rgb",
     {0.2, 0.4, 0.6}},
    /* The near plane is 0.01 away, the panel 2 and the far plane 200. */
    {"", "vec3((1 - gl_FragCoord.z) * 100, gl_FragCoord.w, gl_FrontFacing)", {0.495, 0.5, 1}},
};

START_TEST(a_shader_gets_what_it_declares) {
    Swatch swatch;
    char source[512];
    open_facing(&swatch);
    swatch.scene.seconds = 0.125;
    swatch_add_map(&swatch, 0, SCENE_MAP_OCCLUSION, 1, (const uint8_t[][4]){{51, 102, 153, 255}});
    snprintf(source, sizeof source, "#version 450\n" OUTPUT "%s\nvoid main() { color.rgb = %s; }",
             givens[_i].declarations, givens[_i].value);
    swatch_draw_glsl(&swatch, source);
    expect_everywhere(&swatch, givens[_i].expected);
    ck_assert_int_eq(swatch.pixels[0][3], 255);
    swatch_close(&swatch);
}
END_TEST

START_TEST(each_map_has_its_own_coordinates) {
    Swatch swatch;
    open_facing(&swatch);
    memcpy(swatch.scene.materials[0].maps[SCENE_MAP_EMISSIVE].transform,
           (float[2][3]){{0, 2, 0.25F}, {-1, 0, 0.5F}}, sizeof(float[2][3]));
    swatch_draw_glsl(&swatch, OUTPUT "layout(location = 2) in vec2 uv;\n"
                                     "layout(location = 8) in vec2 moved;\n"
                                     "void main() { color.rg = moved - vec2(2 * uv.y, -uv.x); }");
    expect_everywhere(&swatch, vec(0.25, 0.5, 0));
    swatch_close(&swatch);
}
END_TEST

START_TEST(the_back_of_a_face_is_not_front_facing) {
    Swatch swatch;
    swatch_open(&swatch, GRAY, vec(0, 0, -1), vec(0, 0, 2));
    swatch.scene.materials[0].double_sided = true;
    swatch_draw_glsl(&swatch, OUTPUT "void main() { color = vec4(gl_FrontFacing, 1, 0, 1); }");
    expect_everywhere(&swatch, vec(0, 1, 0));
    swatch_close(&swatch);
}
END_TEST

START_TEST(alpha_counts_on_a_blended_material) {
    Swatch swatch;
    open_facing(&swatch);
    swatch.scene.materials[0].alpha_mode = SCENE_BLEND;
    swatch_draw_glsl(&swatch, OUTPUT "void main() { color = vec4(1, 1, 0, 0.25); }");
    expect_everywhere(&swatch, vec(0.25, 0.25, 0));
    swatch_draw_glsl(&swatch, "layout(location = 0) out vec3 color; void main() { color.g = 1; }");
    expect_everywhere(&swatch, vec(0, 1, 0));
    swatch_close(&swatch);
}
END_TEST

START_TEST(written_depth_grows_with_distance) {
    Swatch swatch;
    open_facing(&swatch);
    vec_store(swatch_add_panel(&swatch, GRAY, 1)->base_color, vec(0.1, 0, 0));
    swatch_draw_glsl(&swatch, OUTPUT
                     "uniform vec4 base_color_factor;\n"
                     "void main() { color = base_color_factor; gl_FragDepth = 1 - color.r; }");
    expect_everywhere(&swatch, GRAY.base);
    swatch_close(&swatch);
}
END_TEST

/* The shader drops the top half, and the material's mask every other stripe. Each way of dropping
   takes another path through the pipeline. */
START_TEST(discard_and_a_mask_both_apply) {
    static const char *const endings[] = {"", "if (gl_FragCoord.y < 12) discard;",
                                          "if (gl_FragCoord.y < 12) discard; gl_FragDepth = 0.5;",
                                          "gl_FragDepth = 0.5;"};
    const int ending = _i % 4;
    const bool smooth = _i / 4;
    Swatch swatch;
    char source[256];
    open_facing(&swatch);
    swatch.options.samples = smooth ? 4 : 1;
    swatch.gpu.settings.value[TW_SETTING_ALPHA_TO_COVERAGE] = smooth;
    swatch.scene.materials[0].alpha_mode = SCENE_MASK;
    swatch.scene.materials[0].unlit = true;
    swatch_add_map(&swatch, 0, SCENE_MAP_BASE_COLOR, 2,
                   (const uint8_t[][4]){{255, 255, 255, 0}, {255, 255, 255, 255}});
    swatch_draw(&swatch);
    /* Along a triangle's edge, only the built-in shaders move to a covered sample. */
    if (smooth) swatch_draw_glsl(&swatch, OUTPUT "void main() { color = vec4(0.5); }");
    const Swatch masked = swatch;
    snprintf(source, sizeof source, OUTPUT "void main() { color = vec4(0.5, 0.25, 0.75, 0); %s }",
             endings[ending]);
    swatch_draw_glsl(&swatch, source);
    int holes = 0;
    for (int pixel = 0; pixel < SWATCH_PIXELS; pixel++) {
        const bool dropped = (ending == 1 || ending == 2) && pixel < SWATCH_PIXELS / 2;
        holes += !masked.pixels[pixel][0];
        if (swatch.pixels[pixel][0] != (dropped ? 0 : masked.pixels[pixel][0]))
            ck_abort_msg("pixel %d is %d", pixel, swatch.pixels[pixel][0]);
    }
    ck_assert(holes > 0 && holes < SWATCH_PIXELS);
    swatch_close(&swatch);
}
END_TEST

static const struct {
    const char *source, *message;
} refusals[] = {
    {"#version 450\n" OUTPUT "\nvoid main() { color = oops; }", "mine.frag:4: 'oops'"},
    {OUTPUT, "Missing entry point"},
    {"void main() {}", "it has no output"},
    {"layout(location = 1) out vec4 c; void main() {}",
     "'c' must be a vec4 or a vec3 at location 0"},
    {"layout(location = 0) out ivec4 c; void main() {}", "'c' must be a vec4"},
    {"layout(location = 0) in vec2 st; void main() {}", "location 0, which holds `vec3 position`"},
    {"layout(location = 0) in vec3 normal; void main() {}", "'normal' is at location 1, not 0"},
    {"layout(location = 9) in vec3 more; void main() {}", "but the last is 8"},
    {"uniform float iTime; void main() {}", "no uniform 'iTime', only eye, sun_direction, time,"},
    {"uniform vec2 time; void main() {}", "'time' must be a float"},
    {"uniform sampler2D albedo; void main() {}", "no sampler 'albedo', only base_color_map,"},
    {"uniform samplerCube normal_map; void main() {}", "must be a sampler2D"},
    {"buffer B { float time; }; void main() { time = 1; }", "storage buffers"},
    {OUTPUT "void main() { color.xy = gl_PointCoord; }", "gl_PointCoord is not available"},
    {OUTPUT "void main() { color.x = gl_ClipDistance[0]; }", "gl_ClipDistance is not available"},
};

START_TEST(what_cannot_work_is_refused) {
    UserShader shader;
    tw_error error;
    ck_assert(!compile(&shader, refusals[_i].source, &error) && !user_shader_is_loaded(&shader));
    ck_assert_msg(strstr(error.message, refusals[_i].message), "%s", error.message);
    user_shader_close(&shader);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, the_position_is_in_world_space);
    tcase_add_loop_test(tests, a_shader_gets_what_it_declares, 0, sizeof givens / sizeof *givens);
    tcase_add_test(tests, each_map_has_its_own_coordinates);
    tcase_add_test(tests, the_back_of_a_face_is_not_front_facing);
    tcase_add_test(tests, alpha_counts_on_a_blended_material);
    tcase_add_test(tests, written_depth_grows_with_distance);
    tcase_add_loop_test(tests, discard_and_a_mask_both_apply, 0, 8);
    tcase_add_loop_test(tests, what_cannot_work_is_refused, 0, sizeof refusals / sizeof *refusals);
    add_count_tests(tests);
}
