/* --shader FILE.frag, as users run it. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/text.h"
#include "tests/golden/fixtures.h"

#define OUTPUT "layout(location = 0) out vec4 color;\n"
#define SQUARE "square.gltf --size 32x32 " FACING_SQUARE

static void write_shader(const char *body) {
    write_square("", "'name':'plain'", "");
    write_text("mine.frag",
               "#version 450\nlayout(location = 2) in vec2 uv;\n" OUTPUT "void main() {\n%s\n}\n",
               body);
}

START_TEST(every_backend_gives_the_same_bits) {
    static const char *const scenes[] = {"foliage --msaa 4", "terrain",
                                         "ui --set pixel-format=rgba16f"};
    static const char *const ways[] = {"--backend bifrost --frames 3",
                                       "--backend pascal --threads 3",
                                       "--backend immediate --isa portable", "--gpu mali-g71"};
    char *example;
    ck_assert(text_read(source_path("examples/stripes.frag").text, &example, NULL));
    write_text("mine.frag",
               "#define main example\n%s\n#undef main\nvoid main() { example(); if (color.g > 0.6) "
               "discard; }",
               example);
    free(example);
    RUN_OK("render builtin:%s --size 96x54 --shader mine.frag --backend vega -o a.png", scenes[_i]);
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        RUN_OK("render builtin:%s --size 96x54 --shader mine.frag %s -o b.png", scenes[_i],
               ways[i]);
        expect_status(0, run("diff a.png b.png"));
    }
}
END_TEST

START_TEST(a_layer_gets_the_pictures_coordinates) {
    write_shader("color = vec4(floor(gl_FragCoord.xy / 64), 0, 1);");
    RUN_OK("render builtin:ui --size 128x128 --shader mine.frag -o a.png");
    tw_pixels picture = read_picture("a.png");
    for (uint32_t y = 0; y < 128; y++) {
        for (size_t x = 0; x < 128; x++) {
            const uint8_t *pixel = picture_row(&picture, y) + 4 * x;
            if (pixel[0] != x / 64 * 255 || pixel[1] != y / 64 * 255)
                ck_abort_msg("at %zu, %u", x, y);
        }
    }
    picture_free(&picture);
}
END_TEST

START_TEST(five_hundred_sines_are_the_bottleneck) {
    write_shader(
        "float x = uv.x; for (int i = 0; i < 500; i++) x = sin(x + uv.y); color = vec4(x);");
    const Run result =
        RUN_OK("render " SQUARE " --shader mine.frag --gpu mali-g71 --stats - -o a.png");
    EXPECT_CONTAINS(result.out, "\"shader_special\": 512000,");
    RUN_OK("profile " SQUARE " --shader mine.frag --gpu mali-g71 -o out.json");
    char *text = read_text("out.json", NULL);
    EXPECT_CONTAINS(text, "\"bottleneck\": \"shader\"");
    EXPECT_CONTAINS(text, "\"shader\": \"mine.frag\"");
    free(text);
}
END_TEST

START_TEST(other_editors_and_versions_of_glsl_are_read) {
    static const char *const beginnings[] = {"\xEF\xBB\xBF#version 450\r\n", "#version 330 core\n",
                                             "", "#version 300 es\nprecision mediump float;\n",
                                             "  # version 450\n"};
    write_shader("color = vec4(uv, 0, 1);");
    RUN_OK("render " SQUARE " --shader mine.frag -o a.png");
    for (size_t i = 0; i < sizeof beginnings / sizeof *beginnings; i++) {
        write_text("-Other.FRAG",
                   "%slayout(location = 2) in vec2 uv;\r\n" OUTPUT
                   "void main() { color = vec4(uv, 0, 1); }",
                   beginnings[i]);
        RUN_OK("render " SQUARE " --shader=-Other.FRAG -o b.png");
        expect_status(0, run("diff a.png b.png"));
    }
}
END_TEST

START_TEST(an_included_file_is_found_and_never_overwritten) {
    write_shader("");
    ck_assert(!mkdir(scratch_path("folder").text, 0700));
    write_text("folder/red.glsl", "const vec4 RED = vec4(1, 0, 0, 1);\n");
    write_text("folder/mine.frag", "#include \"red.glsl\"\n" OUTPUT "void main() { color = RED; }");
    RUN_OK("render " SQUARE " --shader folder/mine.frag -o a.png");
    expect_trouble("render " SQUARE " --shader folder/mine.frag -o a.png --stats folder/red.glsl",
                   "part of the shader");
    write_text("folder/red.glsl", "\nconst vec4 RED = BLUE;\n");
    expect_trouble("render " SQUARE " --shader folder/mine.frag -o a.png", "red.glsl:2: 'BLUE'");
}
END_TEST

START_TEST(trouble_is_named_and_leaves_no_picture) {
#define RENDER "render " SQUARE " --shader mine.frag -o a.png"
    write_shader("color = vec4(1);");
    expect_trouble(RENDER " --shading deferred", "needs --shading forward");
    expect_trouble(RENDER " --lights 4", "does its own lighting");
    expect_trouble(RENDER " --shadows rays", "does its own lighting");
    expect_trouble(RENDER " --shader absent.frag", "absent.frag: No such file");
    write_shader("color = vec4(gl_PrimitiveID);");
    expect_trouble("render builtin:terrain --shader mine.frag -o a.png",
                   "a tessellated surface has no");
    write_shader("color = oops;");
    expect_trouble(RENDER, "mine.frag: does not compile: ERROR: mine.frag:5: 'oops'");
    write_shader("color = vec4(uv, 0, 0); while (color.x > -1) color.x += uv.y * uv.y;");
    expect_trouble(RENDER, "mine.frag: stopped after 100000 turns");
    write_shader("while (true) color += 1;");
    expect_trouble(RENDER, "mine.frag: ");
    ck_assert(!setenv("GLSLANG", scratch_path("absent").text, true));
    expect_trouble(RENDER, "install glslang-tools");
    ck_assert(!unsetenv("GLSLANG") && !inode_of("a.png"));
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, every_backend_gives_the_same_bits, 0, 3);
    tcase_add_test(tests, a_layer_gets_the_pictures_coordinates);
    tcase_add_test(tests, five_hundred_sines_are_the_bottleneck);
    tcase_add_test(tests, other_editors_and_versions_of_glsl_are_read);
    tcase_add_test(tests, an_included_file_is_found_and_never_overwritten);
    tcase_add_test(tests, trouble_is_named_and_leaves_no_picture);
}
