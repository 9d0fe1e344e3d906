/* What `profile` blames, `profile A B`, and `info`. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tests/cli/run.h"
#include "tests/golden/fixtures.h"

static const char *const sheets[] = {"passes", "draws", "materials", "textures", "shaders"};

static json_t *read_json(const char *name) {
    char *text = read_text(name, NULL);
    json_t *json = parse_json(text);
    free(text);
    return json;
}

static double number(const json_t *object, const char *name) {
    const json_t *value = json_object_get(object, name);
    ck_assert_msg(json_is_number(value), "no %s", name);
    return json_number_value(value);
}

static const char *text(const json_t *object, const char *name) {
    const char *value = json_string_value(json_object_get(object, name));
    return value ? value : "(null)";
}

static json_t *item(const json_t *object, const char *name, size_t index) {
    json_t *found = json_array_get(json_object_get(object, name), index);
    ck_assert_msg(found, "no %s %zu", name, index);
    return found;
}

static double sum(const json_t *object, const char *sheet, const char *name) {
    double total = 0;
    for (size_t i = 0; i < json_array_size(json_object_get(object, sheet)); i++)
        total += number(item(object, sheet, i), name);
    return total;
}

static void expect_sums(const json_t *run) {
    static const char *const exact[] = {"dram_bytes",     "texture_bytes",    "color_bytes",
                                        "triangles_in",   "fragments_shaded", "shader_arithmetic",
                                        "shader_special", "shader_helper",    "vertex_operations"};
    const json_t *figures = json_object_get(run, "figures");
    for (size_t s = 0; s < sizeof sheets / sizeof *sheets; s++) {
        const bool is_textures = !strcmp(sheets[s], "textures");
        const char *time = is_textures ? "least_ms_dram" : "least_ms";
        ck_assert_double_eq_tol(sum(run, sheets[s], time) / number(figures, time), 1, 1e-4);
        for (size_t i = 0; i < (is_textures ? 1 : sizeof exact / sizeof *exact); i++)
            ck_assert_msg(sum(run, sheets[s], exact[i]) == number(figures, exact[i]),
                          "%s of the %s on %s", exact[i], sheets[s], text(run, "gpu"));
        for (size_t i = 0; i < json_array_size(json_object_get(run, sheets[s])); i++) {
            ck_assert_double_ge(number(item(run, sheets[s], i), "dram_bytes"), 0);
            ck_assert(!s || !i ||
                      number(item(run, sheets[s], i), time) <=
                          number(item(run, sheets[s], i - 1), time));
        }
    }
}

START_TEST(the_rows_add_up_to_the_frame_and_are_ranked) {
    static const char *const scenes[] = {
        "builtin:atrium", "builtin:ui", "builtin:foliage --msaa 4",
        "builtin:lights --shading deferred --set pls=off --frames 2"};
    RUN_OK("profile %s --size 96x64 --no-advice -o out.json", scenes[_i]);
    json_t *profile = read_json("out.json");
    for (size_t gpu = 0; gpu < 4; gpu++) expect_sums(item(profile, "runs", gpu));
    json_decref(profile);
}
END_TEST

START_TEST(no_two_draws_have_the_same_place) {
    RUN_OK("profile builtin:ui --size 96x64 --gpu mali-g71 --no-advice -o out.json");
    json_t *profile = read_json("out.json");
    const json_t *run = item(profile, "runs", 0), *draws = json_object_get(run, "draws");
    size_t drawn = 0;
    for (size_t i = 0; i < json_array_size(draws); i++) {
        const json_t *one = json_array_get(draws, i);
        drawn += !json_is_null(json_object_get(one, "draw"));
        for (size_t k = 0; k < i; k++) {
            const json_t *other = json_array_get(draws, k);
            ck_assert(number(one, "pass") != number(other, "pass") ||
                      !json_equal(json_object_get(one, "draw"), json_object_get(other, "draw")));
        }
    }
    ck_assert_double_eq((double)drawn, sum(run, "passes", "draws"));
    for (size_t i = 0; i < 6; i++)
        ck_assert_double_eq(number(item(run, "passes", i), "pass"), (double)i + 1);
    json_decref(profile);
}
END_TEST

START_TEST(the_bottleneck_is_named_only_when_every_cost_is_known) {
    static const char *const cases[][2] = {
        {"--set memory-mts=10", "dram"},
        {"--set lanes-per-core=1 --lights 64", "shader"},
        {"--set memory-mts=10 --shadows rays", "(null)"},
        {"--set memory-mts=10 --shader silent.c", "(null)"},
    };
    static const char shader[] =
        "#include <tilewright/surface.h>\n"
        "void tw_shade(const tw_fragment_batch *b, const tw_surface *s, tw_lanes *c) {\n"
        "(void)b, (void)s, (void)c; }\n";
    write_scratch("silent.c", shader, strlen(shader));
    RUN_OK("profile builtin:layers:2 --size 96x64 --gpu mali-g71 --no-advice -o out.json %s",
           cases[_i][0]);
    json_t *profile = read_json("out.json");
    ck_assert_str_eq(text(item(profile, "runs", 0), "bottleneck"), cases[_i][1]);
    ck_assert_str_eq(text(item(item(profile, "runs", 0), "passes", 0), "bottleneck"), cases[_i][1]);
    json_decref(profile);
}
END_TEST

START_TEST(two_scenes_show_what_changed) {
#define BOTH "profile builtin:layers:2 builtin:layers:4 --size 96x64 --gpu gtx1080,mali-g71"
    RUN_OK(BOTH " -o out.json");
    json_t *profile = read_json("out.json");
    for (size_t gpu = 0; gpu < 2; gpu++) {
        const json_t *changes = item(profile, "changes", gpu),
                     *before = item(profile, "runs", 2 * gpu),
                     *after = item(profile, "runs", 2 * gpu + 1);
        ck_assert_str_eq(text(after, "value"), "builtin:layers:4");
        const double bytes =
            sum(after, "passes", "dram_bytes") - sum(before, "passes", "dram_bytes");
        ck_assert_double_ne(bytes, 0);
        ck_assert_double_eq(number(json_object_get(changes, "figures"), "dram_bytes"), bytes);
        for (size_t s = 0; s < sizeof sheets / sizeof *sheets; s++)
            ck_assert_double_eq(sum(changes, sheets[s], "dram_bytes_change"), bytes);
    }
    json_decref(profile);
    const Run result = RUN_OK(BOTH);
    EXPECT_CONTAINS(result.out, "+100.0%");
    EXPECT_CONTAINS(result.out, "ms before");
    RUN_OK(BOTH " -o out.html");
    expect_trouble(BOTH " --sweep msaa=1,4", "one scene");
    expect_trouble("profile builtin:layers:2 absent.glb --size 96x64", "absent.glb");
}
END_TEST

/* The node's name would be a formula, a tag and a terminal's command. */
static void write_hostile_model(void) {
    write_cube(1);
    json_t *model = read_json("model.gltf");
    ck_assert(
        !json_object_set_new(item(model, "nodes", 0), "name", json_string("=<b>\"x\",\x1b[2J")));
    ck_assert(!json_dump_file(model, scratch_path("model.gltf").text, 0));
    json_decref(model);
}

START_TEST(a_name_stays_text_in_every_format) {
    static const char *const cases[][2] = {
        {"profile --size 32x32 --format text", "=<b>\"x\", [2J"},
        {"profile --size 32x32 --format csv", "draw1_name"},
        {"profile --size 32x32 --format csv --by draw", ",\"'=<b>\"\"x\"\", [2J\",1,1,"},
        {"profile --size 32x32 --format html", "=&#60;b&#62;&#34;x&#34;, [2J"},
    };
    write_hostile_model();
    RUN_OK("%s model.gltf -o out", cases[_i][0]);
    char *written = read_text("out", NULL);
    ck_assert_msg(strstr(written, cases[_i][1]), "%.2000s", written);
    ck_assert(!strchr(written, '\x1b') && !strstr(written, ",\"=<b>"));
    free(written);
}
END_TEST

START_TEST(info_lists_sizes) {
    write_hostile_model();
    RUN_OK("info model.gltf --json out.json");
    json_t *info = read_json("out.json");
    const json_t *mesh = item(info, "meshes", 0);
    ck_assert_double_eq(number(mesh, "triangles"), 12);
    /* A position and a normal for each vertex, and three indices for each triangle. */
    ck_assert_double_eq(number(mesh, "bytes"), 24 * number(mesh, "vertices") + 12 * 12);
    ck_assert_double_eq(sum(info, "materials", "triangles"), 12);
    json_decref(info);
    RUN_OK("info builtin:atrium --json out.json");
    info = read_json("out.json");
    const json_t *texture = item(info, "textures", 0);
    ck_assert_double_eq_tol(number(texture, "bytes") /
                                (4 * number(texture, "width") * number(texture, "height")),
                            4.0 / 3, 0.01);
    json_decref(info);
    EXPECT_CONTAINS(RUN_OK("info model.gltf").out, "A model of 1 x 1 x 1 units.");
    expect_trouble("info model.gltf --json model.gltf", "model.gltf");
    expect_trouble("info absent.glb", "absent.glb");
}
END_TEST

START_TEST(a_draw_is_described_and_highlighted) {
#define LAYERS "render builtin:layers:2 --size 96x64"
    const Run result = RUN_OK(LAYERS " --gpu mali-g71 --draw 1.2 -o out.png");
    EXPECT_CONTAINS(result.out, "Draw 1.2\n");
    EXPECT_CONTAINS(result.out, "shader_arithmetic");
    RUN_OK(LAYERS " --draw 1.1 -o first.png");
    ck_assert_int_eq(run("diff first.png out.png").status, 1);
    expect_trouble(LAYERS " --draw 1.99 -o none.png", "there is no draw 1.99");
    expect_trouble(LAYERS " --draw 7 -o none.png", "such as 2.14");
    expect_trouble(LAYERS " --attachment depth -o none.png", "needs --pass");
    expect_trouble(LAYERS " --pass 1 --attachment color3 -o none.png", "no such attachment");
    expect_trouble("profile --by draw -o none.json", "--by is for text and CSV");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, the_rows_add_up_to_the_frame_and_are_ranked, 0, 4);
    tcase_add_test(tests, no_two_draws_have_the_same_place);
    tcase_add_loop_test(tests, the_bottleneck_is_named_only_when_every_cost_is_known, 0, 4);
    tcase_add_test(tests, two_scenes_show_what_changed);
    tcase_add_loop_test(tests, a_name_stays_text_in_every_format, 0, 4);
    tcase_add_test(tests, info_lists_sizes);
    tcase_add_test(tests, a_draw_is_described_and_highlighted);
}
