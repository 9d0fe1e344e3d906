#include "renderer/user_shader.h"

#include <stdlib.h>

#include "tests/cli/run.h"

#define CARDS "render builtin:layers:2 --size 64x36 --lighting sun"

static TestPath write_text(const char *name, const char *text) {
    return write_scratch(name, text, strlen(text));
}

/* A shader whose red is an expression of `surface` and the lane `i`. */
static TestPath write_shader(const char *name, const char *red) {
    char text[512];
    snprintf(text, sizeof text,
             "#include <tilewright/math.h>\n#include <tilewright/surface.h>\n"
             "void tw_shade(const tw_fragment_batch *batch, const tw_surface *surface, tw_lanes "
             "*color) {\n"
             "    TW_EACH_LANE(i, batch) tw_vec3_store(color, i, (tw_vec3){%s, 0, 1});\n}\n",
             red);
    return write_text(name, text);
}

START_TEST(a_shader_colors_the_picture_whatever_its_name) {
    static const char *const names[] = {"mine.c", "-o.c", "@a$b;'\xC3\xA9.c"};
    write_shader(names[_i], "(float)tw_sin_degrees(90)");
    const int files_before = count_scratch_files();
    setenv("TMPDIR", scratch_path("").text, 1);
    RUN_OK(CARDS " --shader=%s -o out.png", names[_i]);
    unsetenv("TMPDIR");
    tw_pixels picture = read_picture("out.png");
    ck_assert_mem_eq(picture_row(&picture, 18) + 32 * 4, "\xFF\x00\xFF\xFF", 4);
    picture_free(&picture);
    ck_assert_int_eq(count_scratch_files(), files_before + 1);
}
END_TEST

START_TEST(a_shader_gets_the_uvs_of_a_mesh_without_textures) {
    static const float corners[] = {-9, -9, 0, 9, -9, 0, 0, 9, 0, 1, 1, 1, 1, 1, 1};
    write_scratch("m.bin", corners, sizeof corners);
    write_text("m.gltf",
               "{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [{\"mesh\": 0}], \"meshes\": "
               "[{\"primitives\": [{\"attributes\": {\"POSITION\": 0, \"TEXCOORD_0\": 1}}]}], "
               "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"type\": \"VEC3\", "
               "\"count\": 3}, {\"bufferView\": 0, \"byteOffset\": 36, \"componentType\": 5126, "
               "\"type\": \"VEC2\", \"count\": 3}], \"bufferViews\": [{\"buffer\": 0, "
               "\"byteLength\": 60}], \"buffers\": [{\"uri\": \"m.bin\", \"byteLength\": 60}]}");
    write_text("m.obj", "v -9 -9 0\nv 9 -9 0\nv 0 9 0\nvt 1 1\nf 1/1 2/1 3/1\n");
    write_shader("u.c", "surface->uv[0][i]");
    RUN_OK("render m.%s --size 8x8 --lighting sun --eye 0,0,1 --shader u.c -o a.png",
           _i ? "obj" : "gltf");

    tw_pixels picture = read_picture("a.png");
    ck_assert_mem_eq(picture_row(&picture, 4) + 4 * 4, "\xFF\x00\xFF\xFF", 4);
    picture_free(&picture);
}
END_TEST

/* The rounding error of a product is 0 unless the compiler fuses it with the subtraction. */
START_TEST(no_instruction_set_fuses_a_shaders_arithmetic) {
    if (!tw_isa_available((tw_isa)_i)) return;
    write_shader("error.c", "1e9F * tw_abs(surface->uv[0][i] * surface->uv[1][i] - "
                            "tw_fma(surface->uv[0][i], surface->uv[1][i], 0))");
    write_shader("zero.c", "0");
    RUN_OK(CARDS " --shader error.c --isa %s -o a.png", tw_isa_describe((tw_isa)_i).name);
    RUN_OK(CARDS " --shader zero.c --backend bifrost -o b.png");
    ck_assert_int_eq(run("diff a.png b.png").status, 0);
}
END_TEST

START_TEST(failures_name_their_cause_and_write_nothing) {
    write_shader("typo.c", "surface->shininess + gloss");
    write_text("empty.c", "int nothing;\n");
    write_text("unlinked.c", "void elsewhere(void);\nvoid tw_shade(void) { elsewhere(); }\n");
    expect_trouble(CARDS " -o a.png --shader typo.c", "typo.c: does not compile: typo.c:4:");
    expect_trouble(CARDS " -o a.png --shader typo.c", "undeclared");
    expect_trouble(CARDS " -o a.png --shader empty.c", "empty.c: defines no tw_shade");
    expect_trouble(CARDS " -o a.png --shader unlinked.c", "elsewhere");
    expect_trouble(CARDS " -o a.png --shader missing.c", "missing.c: No such file");
    ck_assert_int_eq(count_scratch_files(), 3);
    RUN_OK(CARDS " -o a.png --shader typo.c --shader lit");
}
END_TEST

START_TEST(cc_names_the_compiler_and_may_hold_options) {
    write_shader("mine.c", "FROM_CC");
    setenv("CC", " cc  -DFROM_CC=1", 1);
    RUN_OK(CARDS " -o a.png --shader mine.c");
    setenv("CC", "no-such-compiler", 1);
    expect_trouble(CARDS " -o a.png --shader mine.c",
                   "cannot run the C compiler 'no-such-compiler'");
    unsetenv("CC");
}
END_TEST

START_TEST(a_source_file_given_as_the_scene_is_not_compiled) {
    write_shader("mine.c", "1");
    Run result = run("render mine.c -o a.png");
    ck_assert_int_eq(result.status, 2);
    ck_assert_ptr_null(strstr(result.err, "compile"));
}
END_TEST

static float red_of(const UserShader *shader) {
    tw_lanes color[4];
    shader->shade(&(tw_fragment_batch){.count = 16, .lanes = 16}, &(tw_surface){0}, color);
    return color[0][0];
}

START_TEST(a_save_is_noticed_and_a_broken_one_keeps_the_old_code) {
    TestPath path = write_shader("live.c", "1");
    UserShader shader;
    tw_error error;
    ck_assert_msg(user_shader_open(&shader, path.text, TW_ISA_PORTABLE, (FileSink){0}, &error),
                  "%s", error.message);
    ck_assert(!user_shader_changed(&shader));

    write_shader("live.c", "oops");
    ck_assert(user_shader_changed(&shader));
    ck_assert(!user_shader_reload(&shader, &error));
    EXPECT_CONTAINS(shader.log, "oops");
    ck_assert(!user_shader_changed(&shader));
    ck_assert_float_eq(red_of(&shader), 1);

    ck_assert_int_eq(rename(write_shader("saved.c", "0.5F").text, path.text), 0);
    ck_assert(user_shader_changed(&shader));
    ck_assert(user_shader_reload(&shader, &error));
    ck_assert_float_eq(red_of(&shader), 0.5F);
    user_shader_close(&shader);
    ck_assert(!user_shader_changed(&shader));
}
END_TEST

START_TEST(a_shaders_own_names_come_before_libcs) {
    write_text("own.c",
               "#include <tilewright/surface.h>\nfloat daylight = 1;\n"
               "float step(float edge, float x) { return x >= edge; }\n"
               "float random(float x) { return x * daylight; }\n"
               "void tw_shade(const tw_fragment_batch *b, const tw_surface *s, tw_lanes *c) {\n"
               "    TW_EACH_LANE(i, b) c[0][i] = c[2][i] = random(step(0, 1)), c[1][i] = 0;\n}\n");
    ck_assert_int_eq(run(CARDS " --shader own.c -o out.png").status, 0);
    tw_pixels picture = read_picture("out.png");
    ck_assert_mem_eq(picture_row(&picture, 18) + 32 * 4, "\xFF\x00\xFF\xFF", 4);
    picture_free(&picture);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_shaders_own_names_come_before_libcs);
    tcase_add_loop_test(tests, a_shader_colors_the_picture_whatever_its_name, 0, 3);
    tcase_add_loop_test(tests, no_instruction_set_fuses_a_shaders_arithmetic, TW_ISA_BEST + 1,
                        TW_ISA_COUNT);
    tcase_add_loop_test(tests, a_shader_gets_the_uvs_of_a_mesh_without_textures, 0, 2);
    tcase_add_test(tests, failures_name_their_cause_and_write_nothing);
    tcase_add_test(tests, cc_names_the_compiler_and_may_hold_options);
    tcase_add_test(tests, a_source_file_given_as_the_scene_is_not_compiled);
    tcase_add_test(tests, a_save_is_noticed_and_a_broken_one_keeps_the_old_code);
}
