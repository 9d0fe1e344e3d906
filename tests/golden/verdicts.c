/* A suite passes only what it has really checked, and no report outlives its run. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/golden/fixtures.h"

#define LAYERS "[a]\nscene = builtin:layers:2\nsize = 48x32\n"

static void expect_in_file(const char *name, const char *part) {
    char *text = read_text(name, NULL);
    EXPECT_CONTAINS(text, part);
    free(text);
}

START_TEST(a_missing_file_is_an_error_that_keeps_the_golden) {
    static const char *const cases[][2] = {
        {"square.gltf", "t.png"}, {"m.obj", "t.png"}, {"m.obj", "m.mtl"}};
    RUN_OK("render builtin:chart --size 8x8 -o t.png");
    write_square("'images':[{'uri':'t.png'}],'textures':[{'source':0}],",
                 "'pbrMetallicRoughness':{'baseColorTexture':{'index':0}}", "");
    write_text(
        "m.obj",
        "mtllib m.mtl needless.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n");
    write_text("m.mtl", "newmtl m\nmap_Kd t.png\n");
    write_text("s.ini", "[a]\nscene = %s\nsize = 16x16\n", cases[_i][0]);
    RUN_OK("golden s.ini --update --strict");
    const ino_t good = inode_of("a.png");
    ck_assert_int_eq(unlink(scratch_path(cases[_i][1]).text), 0);
    EXPECT_CONTAINS(expect_status(2, run("golden s.ini --update")).out, cases[_i][1]);
    EXPECT_CONTAINS(expect_status(2, run("golden s.ini")).out, "--missing-files warn");
    if (_i < 2) write_text("t.png", "not a picture");
    expect_status(2, run("golden s.ini --update"));
    ck_assert(inode_of("a.png") == good);
    unlink(scratch_path("t.png").text);
    EXPECT_CONTAINS(expect_status(0, run("golden s.ini --update --missing-files warn")).err,
                    "drawing without");
}
END_TEST

START_TEST(a_budget_that_could_never_fail_is_an_error) {
    static const char *const cases[][2] = {
        {"budget = dram_bytes <= 1", "only a run with a gpu"},
        {"budget = l2_hits <= 1", "only a run with a gpu"},
        {"budget = least_ms <= 0.5", "only a run with a gpu"},
        {"budget = tiles_written <= 1", "vega has no such counter"},
        {"gpu = gtx1080\nbudget = tlb_misses <= 1", "no value on this GPU"},
    };
    write_text("s.ini", LAYERS "%s\n", cases[_i][0]);
    EXPECT_CONTAINS(expect_status(2, run("golden s.ini --update")).err, cases[_i][1]);
    ck_assert(!inode_of("a.png"));
}
END_TEST

START_TEST(every_figure_of_profile_has_the_same_value_in_a_budget) {
    RUN_OK("profile builtin:layers:2 --size 48x32 --gpu mali-g71 -o profile.json");
    json_t *profile = json_load_file(scratch_path("profile.json").text, 0, NULL), *value;
    json_t *figures =
        json_object_get(json_array_get(json_object_get(profile, "runs"), 0), "figures");
    FILE *suite = fopen(scratch_path("s.ini").text, "w");
    fputs(LAYERS "gpu = mali-g71\n", suite);
    const char *name;
    json_object_foreach(figures, name, value) {
        const double number = json_number_value(value);
        if (json_is_integer(value))
            fprintf(suite, "budget = %s <= %.0f\nbudget = %s >= %.0f\n", name, number, name,
                    number);
        if (json_is_real(value))
            fprintf(suite, "budget = %s <= %g\nbudget = %s >= %g\n", name, number * 1.001, name,
                    number * 0.999);
    }
    ck_assert_int_eq(fclose(suite), 0);
    json_decref(profile);
    RUN_OK("golden s.ini --update");
    write_text("s.ini", LAYERS "gpu = mali-g71\nbudget = pass1_least_ms <= 1e-9\n");
    EXPECT_CONTAINS(expect_status(1, run("golden s.ini")).out, "over its budget of 1e-09");
}
END_TEST

START_TEST(a_mistake_replaces_the_last_green_reports) {
    write_text("s.ini", LAYERS);
    RUN_OK("golden s.ini --update --junit r.xml --json r.json --report r.html");
    expect_in_file("r.xml", "classname=\"s\"");
    write_text("s.ini", LAYERS "msaaa = 4\n");
    expect_trouble("golden s.ini --junit r.xml --json r.json --report r.html", "s.ini:4");
    expect_in_file("r.xml", "errors=\"1\"");
    expect_in_file("r.xml", "s.ini:4: unknown key");
    expect_in_file("r.json", "\"error\": 1");
    expect_in_file("r.html", "s.ini:4: unknown key");
}
END_TEST

START_TEST(a_page_that_is_not_ours_stays) {
    write_text("s.ini", LAYERS);
    write_text("s-report.html", "<title>Mine</title>");
    EXPECT_CONTAINS(expect_status(1, run("golden s.ini")).out,
                    "s-report.html is not an earlier report");
    RUN_OK("golden s.ini --update");
    expect_file_text("s-report.html", "<title>Mine</title>");
}
END_TEST

/* A folder in its place stops even root from writing the page. */
START_TEST(a_page_that_cannot_be_written_costs_no_other_report) {
    write_text("s.ini", LAYERS);
    ck_assert_int_eq(mkdir(scratch_path("s-report.html").text, 0777), 0);
    EXPECT_CONTAINS(expect_status(1, run("golden s.ini --junit r.xml")).out,
                    "no report: cannot write");
    expect_in_file("r.xml", "failures=\"1\"");
}
END_TEST

START_TEST(a_clash_of_reports_replaces_the_last_green_one) {
    write_text("s.ini", LAYERS);
    RUN_OK("golden s.ini --update --junit r.xml");
    expect_trouble("golden s.ini --junit r.xml --json s.ini", "s.ini");
    expect_in_file("r.xml", "errors=\"1\"");
    expect_file_text("s.ini", LAYERS);
}
END_TEST

START_TEST(a_filtered_update_spares_the_textures_of_other_cases) {
    RUN_OK("render builtin:layers:2 --size 8x8 -o crate.png");
    const ino_t texture = inode_of("crate.png");
    write_square("'images':[{'uri':'crate.png'}],'textures':[{'source':0}],",
                 "'emissiveTexture':{'index':0}", "");
    write_text("s.ini",
               "size = 16x16\n[other]\nscene = square.gltf\n[crate]\nscene = builtin:layers:2\n");
    EXPECT_CONTAINS(expect_status(2, run("golden s.ini --update --filter crate")).err,
                    "a texture of the scene");
    ck_assert_uint_eq(inode_of("crate.png"), texture);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_clash_of_reports_replaces_the_last_green_one);
    tcase_add_test(tests, a_filtered_update_spares_the_textures_of_other_cases);
    tcase_add_loop_test(tests, a_missing_file_is_an_error_that_keeps_the_golden, 0, 3);
    tcase_add_loop_test(tests, a_budget_that_could_never_fail_is_an_error, 0, 5);
    tcase_add_test(tests, every_figure_of_profile_has_the_same_value_in_a_budget);
    tcase_add_test(tests, a_mistake_replaces_the_last_green_reports);
    tcase_add_test(tests, a_page_that_is_not_ours_stays);
    tcase_add_test(tests, a_page_that_cannot_be_written_costs_no_other_report);
}
