/* `tilewright profile`, as users run it. */
#include <stdlib.h>
#include <string.h>

#include "tests/cli/run.h"
#include "tests/golden/fixtures.h"

#define PROFILE "profile builtin:layers:2 --size 96x64 --lighting sun"

static json_t *profile_json(const char *options) {
    RUN_OK(PROFILE " -o out.json %s", options);
    char *text = read_text("out.json", NULL);
    json_t *json = parse_json(text);
    free(text);
    return json;
}

static json_t *member(const json_t *profile, size_t index, const char *name) {
    return json_object_get(json_array_get(json_object_get(profile, "runs"), index), name);
}

static double figure(const json_t *profile, size_t index, const char *name) {
    const json_t *value = json_object_get(member(profile, index, "figures"), name);
    ck_assert_msg(json_is_number(value), "no %s", name);
    return json_number_value(value);
}

START_TEST(the_table_says_how_each_figure_is_known) {
    const Run result = RUN_OK(PROFILE);
    static const char *const parts[] = {"mali-g71",
                                        "gtx1080",
                                        "vega64",
                                        "rx9070xt",
                                        "Work (counted)",
                                        "DRAM traffic (modeled)",
                                        "Time (lower bound)",
                                        "Shader operations (modeled)",
                                        "Latency is left out",
                                        "96x64, one frame from empty caches"};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) EXPECT_CONTAINS(result.out, parts[i]);
}
END_TEST

START_TEST(totals_follow_from_the_streams) {
    json_t *profile = profile_json("--gpu gtx1080,mali-g71");
    for (size_t i = 0; i < 2; i++) {
        const double bytes = figure(profile, i, "dram_bytes");
        ck_assert_double_gt(bytes, 0);
        ck_assert_double_eq(
            bytes, figure(profile, i, "geometry_bytes") + figure(profile, i, "framebuffer_bytes") +
                       figure(profile, i, "texture_bytes") + figure(profile, i, "metadata_bytes"));
        ck_assert_double_eq_tol(figure(profile, i, "gb_per_second") * 1e9 / bytes, 60, 1e-3);
    }
    /* Arm's 100 mW for each GB/s. */
    ck_assert_double_eq_tol(
        figure(profile, 1, "dram_power_mw") / figure(profile, 1, "gb_per_second"), 100, 1e-2);
    ck_assert_double_eq_tol(figure(profile, 0, "peak_tflops"), 8.87, 0.005);
    ck_assert(json_is_null(json_object_get(member(profile, 0, "figures"), "tiles_written")));
    json_decref(profile);
}
END_TEST

START_TEST(each_pass_has_a_bound_and_a_bottleneck_in_every_format) {
    static const char *const cases[][3] = {
        {"text", "    composition  ", "Least frame time"},
        {"json",
         "\"name\": \"composition\",\n          \"pass\": 6,\n          \"bottleneck\": \"dram\"",
         "\"basis\": \"lower bound\"\n        }"},
        {"csv", ",pass6_bottleneck,lower bound,,\"dram\"\n", ",pass1_least_ms,lower bound,ms,0."},
        {"html", ">composition</td>", "Bottleneck: DRAM"},
    };
    RUN_OK("profile builtin:ui --size 96x64 --gpu mali-g71 --set memory-mts=100 --format %s -o out",
           cases[_i][0]);
    char *text = read_text("out", NULL);
    ck_assert(strstr(text, cases[_i][1]) && strstr(text, cases[_i][2]));
    free(text);
}
END_TEST

START_TEST(counters_are_those_of_render) {
    json_t *profile = profile_json("--gpu vega64");
    const Run stats =
        RUN_OK("render builtin:layers:2 --size 96x64 --lighting sun --gpu vega64 --stats -");
    const char *name = "\"quads_shaded\":", *found = strstr(stats.out, name);
    ck_assert_ptr_nonnull(found);
    ck_assert_double_eq(strtod(found + strlen(name), NULL), figure(profile, 0, "quads_shaded"));
    json_decref(profile);
}
END_TEST

START_TEST(a_sweep_varies_one_thing) {
    static const struct {
        const char *options, *figure;
        double growth;
    } cases[] = {
        {"--gpu mali-g71 --sweep size=32x32,64x32", "tiles_written", 2},
        {"--gpu mali-g71 --set cores=7 --sweep cores=2,8", "peak_gtexels", 4},
        {"--gpu mali-g71 --sweep tile-budget=1024,512 --", "tiles_written", 2},
        {"--gpu gtx1080 --sweep=bus-bits=128,256", "peak_gb_per_second", 2},
    };
    json_t *profile = profile_json(cases[_i].options);
    ck_assert_double_eq_tol(figure(profile, 1, cases[_i].figure) /
                                figure(profile, 0, cases[_i].figure),
                            cases[_i].growth, 1e-4);
    json_decref(profile);
}
END_TEST

START_TEST(a_flag_is_swept_over_off_and_on) {
    json_t *profile = profile_json("--gpu gtx1080,vega64 --sweep stereo=off,on");
    ck_assert_str_eq(json_string_value(member(profile, 3, "gpu")), "vega64");
    ck_assert_str_eq(json_string_value(member(profile, 3, "value")), "on");
    ck_assert_double_gt(figure(profile, 3, "triangles_visible"),
                        figure(profile, 2, "triangles_visible"));
    json_decref(profile);
}
END_TEST

START_TEST(names_stay_text_in_every_format) {
    static const char preset[] = "format = 1\ntitle = <script>\"&\nbackend = pascal\n";
    write_scratch("=<i>\"\033.ini", preset, strlen(preset));
    static const struct {
        const char *format, *wanted, *banned;
    } cases[] = {
        {"text", "=<i>\"\\x1B", "\033"},
        {"json", "\"<script>\\\"&\"", "\033"},
        {"csv", ",\"'=<i>\"\"\\x1B", ",\"="},
        {"html", "&#60;script&#62;&#34;&#38;", "<i>"},
    };
    RUN_OK(PROFILE " --gpu vega64,=<i>\"\033.ini --sweep msaa=1,4 --format %s -o out",
           cases[_i].format);
    char *text = read_text("out", NULL);
    ck_assert_ptr_nonnull(strstr(text, cases[_i].wanted));
    ck_assert_ptr_null(strstr(text, cases[_i].banned));
    free(text);
}
END_TEST

START_TEST(the_page_is_whole_and_offline) {
    RUN_OK(PROFILE " -o one.html --threads 1");
    char *text = read_text("one.html", NULL);
    static const char *const parts[] = {"<svg", "data:image/png", "lower bound", "</html>"};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) ck_assert(strstr(text, parts[i]));
    ck_assert(!strstr(text, "<script") && !strstr(text, "://"));
    free(text);
}
END_TEST

START_TEST(mistakes_are_named_and_nothing_is_written) {
    static const char *const cases[][2] = {
        {"--gpu gtx1090", "gtx1090"},
        {"--gpu vega64,", "empty item"},

        {"--sweep msa=1,4", "msaa"},
        {"--sweep msaa", "NAME=A,B"},
        {"--sweep msaa=1,3", "msaa=3"},
        {"--sweep stereo=1,2", "off and on"},
        {"--sweep gpu=vega64,p100", "--sweep"},

        {"--sweep lights=1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17", "at most 16"},
        {"--backend immediate", "none of the GPUs"},
        {"-o out.png", "--format"},
        {"-o missing/out.csv", "cannot write"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char arguments[256];
        snprintf(arguments, sizeof arguments, PROFILE " -o out.csv %s", cases[i][0]);
        expect_trouble(arguments, cases[i][1]);
    }
    ck_assert_int_eq(count_scratch_files(), 0);
}
END_TEST

START_TEST(the_last_list_wins_with_a_warning) {
    const Run result = run(PROFILE " --gpu vega64 --gpu p100 --sweep msaa=1,4 --sweep lights=1");
    ck_assert_int_eq(result.status, 0);
    EXPECT_CONTAINS(result.err, "--gpu p100 replaces the earlier vega64");
    EXPECT_CONTAINS(result.out, "lights");
    ck_assert(!strstr(result.out, "vega64") && !strstr(result.out, "msaa"));
}
END_TEST

START_TEST(a_backend_chooses_among_the_gpus) {
    json_t *profile = profile_json("--backend pascal");
    ck_assert_str_eq(json_string_value(member(profile, 0, "gpu")), "gtx1080");
    ck_assert_ptr_null(member(profile, 1, "gpu"));
    json_decref(profile);
}
END_TEST

START_TEST(an_input_is_never_overwritten) {
    static const char preset[] = "format = 1\nbackend = pascal\n";
    write_scratch("mine.ini", preset, strlen(preset));
    expect_trouble(PROFILE " --gpu mine.ini --format csv -o mine.ini", "it is the GPU's preset");
    expect_file_text("mine.ini", preset);
}
END_TEST

START_TEST(a_setting_warns_only_if_no_gpu_has_it) {
    RUN_OK(PROFILE " --gpu gtx1080,mali-g71 --set pls=off");
    EXPECT_CONTAINS(run(PROFILE " --gpu gtx1080 --sweep pls=off,on").err, "pls has no effect");
}
END_TEST

/* Eight cores filter a texel each at 850 MHz, and a picture at its own size takes one a pixel. */
START_TEST(the_texture_bound_counts_every_lookup) {
    RUN_OK("render builtin:chart --size 600x600 -o picture.png");
    write_square("'images':[{'uri':'picture.png'}],'textures':[{'source':0}],",
                 "'pbrMetallicRoughness':{'baseColorTexture':{'index':0}}", "");
    RUN_OK("profile square.gltf " FACING_SQUARE
           " --size 600x600 --shader unlit --gpu mali-g71 -o out.json");
    json_t *profile = json_load_file(scratch_path("out.json").text, 0, NULL);
    ck_assert_double_eq_tol(figure(profile, 0, "least_ms_texture") / (600 * 600 / 6.8e6), 1, 0.001);
    json_decref(profile);
}
END_TEST

/* The base color and normal maps have room in their alpha for the third map. */
static json_t *profile_three_maps(const char *sweep) {
    for (int i = 0; i < 3; i++)
        RUN_OK("render builtin:chart --size 128x128 --background %d00000 -o %d.png", i, i);
    write_square(
        "'images':[{'uri':'0.png'},{'uri':'1.png'},{'uri':'2.png'}],"
        "'textures':[{'source':0},{'source':1},{'source':2}],",
        "'normalTexture':{'index':1},'pbrMetallicRoughness':{'baseColorTexture':{'index':0},"
        "'metallicRoughnessTexture':{'index':2}}",
        "");
    RUN_OK("profile square.gltf " FACING_SQUARE
           " --size 128x128 --lighting sun --gpu mali-g71 --sweep %s -o out.json",
           sweep);
    return json_load_file(scratch_path("out.json").text, 0, NULL);
}

START_TEST(a_cell_reads_the_models_own_textures_whatever_came_before) {
    json_t *forth = profile_three_maps("shader=pbr,lit"),
           *back = profile_three_maps("shader=lit,pbr");
    for (size_t i = 0; i < 2; i++)
        ck_assert(json_equal(member(forth, i, "figures"), member(back, 1 - i, "figures")));
    ck_assert_double_eq(figure(forth, 0, "texture_bytes"), 3 * figure(forth, 1, "texture_bytes"));
    json_decref(forth);
    json_decref(back);
}
END_TEST

START_TEST(a_name_has_one_value_in_profile_and_in_the_statistics) {
    json_t *profile = profile_json("--gpu mali-g71 --stats stats.json");
    json_t *stats = json_load_file(scratch_path("stats.json").text, 0, NULL), *counter;
    const char *name;
    int shared = 0;
    json_object_foreach(
        json_object_get(json_array_get(json_object_get(stats, "frames"), 0), "counters"), name,
        counter) {
        const json_t *same = json_object_get(member(profile, 0, "figures"), name);
        ck_assert_msg(!json_is_number(same) ||
                          json_number_value(same) == json_number_value(counter),
                      "%s", name);
        shared += json_is_number(same) && (strstr(name, "dram_") || strstr(name, "_misses"));
    }
    ck_assert_int_ge(shared, 2);
    json_decref(stats);
    json_decref(profile);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, the_texture_bound_counts_every_lookup);
    tcase_add_test(tests, a_cell_reads_the_models_own_textures_whatever_came_before);
    tcase_add_test(tests, a_name_has_one_value_in_profile_and_in_the_statistics);
    tcase_add_test(tests, the_table_says_how_each_figure_is_known);
    tcase_add_test(tests, totals_follow_from_the_streams);
    tcase_add_loop_test(tests, each_pass_has_a_bound_and_a_bottleneck_in_every_format, 0, 4);
    tcase_add_test(tests, counters_are_those_of_render);
    tcase_add_loop_test(tests, a_sweep_varies_one_thing, 0, 4);
    tcase_add_test(tests, a_flag_is_swept_over_off_and_on);
    tcase_add_loop_test(tests, names_stay_text_in_every_format, 0, 4);
    tcase_add_test(tests, the_page_is_whole_and_offline);
    tcase_add_test(tests, mistakes_are_named_and_nothing_is_written);
    tcase_add_test(tests, the_last_list_wins_with_a_warning);
    tcase_add_test(tests, a_backend_chooses_among_the_gpus);
    tcase_add_test(tests, an_input_is_never_overwritten);
    tcase_add_test(tests, a_setting_warns_only_if_no_gpu_has_it);
}
