/* Checking, updating and choosing cases. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/golden/workers.h"
#include "tests/golden/fixtures.h"

#define CUBE "scene = model.gltf\nsize = 16x16\n"

START_TEST(update_writes_only_what_changed) {
    write_cube(1);
    ck_assert_int_eq(mkdir(scratch_path("in").text, 0777), 0);
    write_text("in/s.ini", "scene = ../model.gltf\nsize = 16x16\n[a]\n[new/b]\nfov = 20\n");
    EXPECT_CONTAINS(expect_status(1, run("golden in/s.ini")).out, "in/a.png is missing");
    ck_assert(!inode_of("in/a.png") && inode_of("s-report.html"));
    RUN_OK("golden in/s.ini --update");
    ino_t kept = inode_of("in/a.png");
    spoil_pixel("in/new/b.png", 8, 8, 1);
    EXPECT_CONTAINS(expect_status(1, run("golden in/s.ini")).out,
                    "1 of 256 pixels differ, by up to 1");
    EXPECT_CONTAINS(RUN_OK("golden in/s.ini --update").out, "1 passed, 1 updated");
    ck_assert(inode_of("in/a.png") == kept);
    EXPECT_CONTAINS(expect_status(1, run("golden in/s.ini --size 9x9")).out,
                    "9x9 and the golden 16x16");
    RUN_OK("golden in/s.ini");
    char *page = read_text("s-report.html", NULL);
    ck_assert(!strstr(page, "<img"));
    free(page);
}
END_TEST

START_TEST(tolerances_and_budgets_hold_to_the_last_unit) {
    write_cube(1);
    RUN_OK("render model.gltf --size 16x16 -o a.png");
    spoil_pixel("a.png", 8, 8, 3);
    spoil_pixel("a.png", 0, 0, 2);
    static const struct {
        const char *keys;
        int status;
    } rows[] = {
        {"tolerance = 3", 0},
        {"tolerance = 2", 1},
        {"tolerance = 2\ntolerated-pixels = 1", 0},
        {"tolerated-pixels = 1", 1},
        {"tolerance = 3\nbudget = triangles_in <= 12\nbudget = triangles_in >= 12", 0},
        {"tolerance = 3\nbudget = triangles_in <= 11", 1},
        {"tolerance = 3\nbudget = triangles_in>=13", 1},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        write_text("s.ini", CUBE "[a]\n%s\n", rows[i].keys);
        expect_status(rows[i].status, run("golden s.ini"));
    }
    expect_status(1, run("golden s.ini --update"));
}
END_TEST

START_TEST(a_bad_case_keeps_its_golden_and_spares_the_rest) {
    write_cube(1);
    write_text("bad.gltf", "{");
    write_text("bad.png", "precious");
    write_text("spoiled.png", "not a picture");
    write_text("s.ini", CUBE "[bad]\nscene = bad.gltf\n[slow]\ntimeout = 1\nsize = 2000x2000\n"
                             "frames = 100000\n[good]\n[spoiled]\n");
    expect_status(2, run("golden s.ini --filter spoiled"));
    Run result = expect_status(2, run("golden s.ini --update --threads 1"));
    EXPECT_CONTAINS(result.out, "slow: stopped at its timeout");
    EXPECT_CONTAINS(result.out, "2 updated, 2 errors");
    EXPECT_CONTAINS(result.err, "s.ini:3: bad: bad.gltf");
    expect_file_text("bad.png", "precious");
    ck_assert(!inode_of("slow.png"));
    RUN_OK("diff good.png spoiled.png");
}
END_TEST

static void crash(const tw_fragment_batch *batch, const tw_surface *surface, tw_lanes *color) {
    (void)batch;
    (void)surface;
    (void)color;
    raise(SIGKILL);
}

START_TEST(a_crash_costs_only_its_own_case) {
    write_text("s.ini", "scene = builtin:layers\nsize = 8x8\n[a]\n[b]\n[c]\n[d]\n[e]\n");
    TestPath path = scratch_path("s.ini");
    GoldenSuite suite;
    Results results;
    ck_assert(golden_suite_read(&suite, &(Options){.operands = {path.text}}, NULL));
    suite.sections[1].options.run.render.user_shader =
        suite.sections[4].options.run.render.user_shader = crash;
    ck_assert(results_open(&results, &suite, NULL) && workers_run(&results, (uint32_t)_i, NULL));
    for (int i = 0; i < 5; i++) ck_assert(results.cases[i].compared == (i % 3 != 1));
    EXPECT_CONTAINS(results.cases[1].error.message, "rendering crashed");
    results_close(&results);
    golden_suite_free(&suite);
}
END_TEST

START_TEST(cases_share_a_golden_only_if_they_agree) {
    write_cube(1);
    ck_assert_int_eq(symlink(".", scratch_path("link").text), 0);
    write_text("s.ini", CUBE "[a]\n[b]\nexpected = link/./a.png\nbackground = 123456\n");
    EXPECT_CONTAINS(expect_status(2, run("golden s.ini --update")).err, "'a' and 'b' share");
    ck_assert(!inode_of("a.png"));
    write_text("s.ini", CUBE "[a]\n[b]\nexpected = link/./a.png\nbackend = bifrost\n");
    RUN_OK("golden s.ini --update");
    ino_t kept = inode_of("a.png");
    write_text("s.ini", CUBE "[a]\n[b]\nexpected = a.png\nbackground = 123456\n");
    expect_status(2, run("golden s.ini --update"));
    ck_assert(inode_of("a.png") == kept);
}
END_TEST

START_TEST(a_shared_scene_gives_what_a_fresh_one_does) {
    static const char *const options[][2] = {
        {"time", "1.5"},     {"orbit", "40"},      {"backend", "bifrost"},
        {"shader", "unlit"}, {"lights", "5"},      {"lighting", "studio"},
        {"msaa", "4"},       {"size", "21x30"},    {"eye", "1,5,9"},
        {"fps", "10"},       {"time", "0.3"},      {"shading", "deferred"},
        {"gpu", "mali-g71"}, {"shadows", "rays"},  {"ao", "2"},
        {"anisotropy", "4"}, {"allow-files", "."}, {"fov", "30"}};
    const char *scene = _i ? "builtin:game" : "model.gltf";
    write_cube(1);
    char text[1024] = "";
    for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
        RUN_OK("render %s --size 32x24 --frames 2 --%s %s -o %zu.png", scene, options[i][0],
               options[i][1], i);
        size_t used = strlen(text);
        snprintf(text + used, sizeof text - used, "[%zu]\n%s = %s\n", i, options[i][0],
                 options[i][1]);
    }
    write_text("s.ini", "scene = %s\nsize = 32x24\nframes = 2\n%s", scene, text);
    expect_status(0, run("golden s.ini --threads 1"));
}
END_TEST

static unsigned shard_members(int shard) {
    Run result = run("golden s.ini --shard %d/3", shard);
    unsigned members = 0;
    for (int i = 0; i < 10; i++) {
        char line[32];
        snprintf(line, sizeof line, "failed  c%d:", i);
        members |= (unsigned)(strstr(result.out, line) != NULL) << i;
    }
    return members;
}

START_TEST(filters_and_shards_choose_cases) {
    write_cube(1);
    write_text("s.ini", CUBE "[c0]\n[c1]\n[c2]\n[c3]\n[c4]\n[c5]\n[c6]\n[c7]\n[c8]\n[c9]\n");
    const unsigned first = shard_members(1), second = shard_members(2), third = shard_members(3);
    ck_assert(first && second && third);
    ck_assert((first | second | third) == 1023 && first + second + third == 1023);
    write_text("s.ini", CUBE "[new]\n[c9]\n[c8]\n[c7]\n[c6]\n[c5]\n[c4]\n[c3]\n[c2]\n[c1]\n");
    ck_assert_uint_eq(shard_members(2), second & ~1U);
    EXPECT_CONTAINS(RUN_OK("golden s.ini --filter c[1-3] --update").out, "3 cases");
    ck_assert(inode_of("c3.png") && !inode_of("c4.png"));
    expect_trouble("golden s.ini --filter c", "no case's whole name matches 'c'");
    expect_trouble("golden s.ini --shard 4/3", "K/N");
    expect_trouble("golden s.ini --shard 0/3", "K/N");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, update_writes_only_what_changed);
    tcase_add_test(tests, tolerances_and_budgets_hold_to_the_last_unit);
    tcase_add_test(tests, a_bad_case_keeps_its_golden_and_spares_the_rest);
    tcase_add_loop_test(tests, a_crash_costs_only_its_own_case, 1, 3);
    tcase_add_test(tests, cases_share_a_golden_only_if_they_agree);
    tcase_add_loop_test(tests, a_shared_scene_gives_what_a_fresh_one_does, 0, 2);
    tcase_add_test(tests, filters_and_shards_choose_cases);
}
