/* The folder of results: what a failure leaves, accepting it, and merging shards. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/golden/fixtures.h"

#define CUBE "scene = model.gltf\nsize = 16x16\n"

static void fail_two_cases(void) {
    write_cube(1);
    write_text("s.ini", CUBE "[a]\n[b]\n");
    RUN_OK("golden s.ini --update");
    write_cube(1.5);
    EXPECT_CONTAINS(expect_status(1, run("golden s.ini")).out, "results: s-results\n");
}

START_TEST(chosen_failures_are_accepted_without_drawing) {
    fail_two_cases();
    RUN_OK("diff a.png s-results/a.expected.png");
    RUN_OK("diff a.png s-results/a.actual.png -o marked.png --tolerated-pixels 256");
    RUN_OK("diff marked.png s-results/a.difference.png");
    const ino_t other = inode_of("b.png");
    ck_assert_int_eq(unlink(scratch_path("model.bin").text), 0);
    EXPECT_CONTAINS(RUN_OK("golden s.ini --accept --filter a").out, "updated a: wrote a.png");
    ck_assert_str_eq(RUN_OK("golden s.ini --accept --filter a").out, "1 case: 1 passed\n");
    ck_assert(inode_of("b.png") == other);
    write_cube(1.5);
    EXPECT_CONTAINS(expect_status(1, run("golden s.ini")).out, "1 passed, 1 failed\nreport");
    ck_assert(!inode_of("s-results/a.actual.png"));
    expect_trouble("golden s.ini --accept --filter a", "none of the chosen cases has failed");
    RUN_OK("golden s.ini --accept");
    RUN_OK("golden s.ini");
    ck_assert(!inode_of("s-results"));
    expect_trouble("golden s.ini --accept", "s-results has no results");
    expect_trouble("golden s.ini --accept --update", "takes no --update");
}
END_TEST

START_TEST(only_what_was_checked_is_replaced_and_only_by_what_was_drawn) {
    fail_two_cases();
    spoil_pixel("a.png", 0, 0, 1);
    spoil_pixel("s-results/b.actual.png", 0, 0, 1);
    const ino_t a = inode_of("a.png"), b = inode_of("b.png");
    const Run result = expect_status(2, run("golden s.ini --accept"));
    EXPECT_CONTAINS(result.out, "a.png has changed since the check");
    EXPECT_CONTAINS(result.out, "is not the picture that was checked");
    ck_assert(inode_of("a.png") == a && inode_of("b.png") == b);
}
END_TEST

START_TEST(accepting_spares_the_texture_of_a_case_that_did_not_run) {
    RUN_OK("render builtin:layers:2 --size 8x8 -o crate.png");
    const ino_t texture = inode_of("crate.png");
    write_square("'images':[{'uri':'crate.png'}],'textures':[{'source':0}],",
                 "'emissiveTexture':{'index':0}", "");
    write_text("s.ini",
               "size = 16x16\n[other]\nscene = square.gltf\n[crate]\nscene = builtin:layers:2\n");
    expect_status(1, run("golden s.ini --filter crate"));
    EXPECT_CONTAINS(expect_status(2, run("golden s.ini --accept")).err, "a texture of the scene");
    ck_assert(inode_of("crate.png") == texture);
}
END_TEST

START_TEST(accepting_settles_no_budget_and_no_dispute) {
    write_cube(1);
    write_text(
        "s.ini",
        CUBE "[a]\n[b]\nexpected = a.png\nbackground = 123456\n[c]\nbudget = triangles_in <= 1\n");
    expect_status(1, run("golden s.ini"));
    EXPECT_CONTAINS(expect_status(2, run("golden s.ini --accept --filter a")).err,
                    "'a' and 'b' share");
    ck_assert(!inode_of("a.png"));
    EXPECT_CONTAINS(expect_status(1, run("golden s.ini --accept --filter c")).out,
                    "wrote c.png, but a budget");
}
END_TEST

START_TEST(other_files_in_the_folder_stay) {
    fail_two_cases();
    write_text("s-results/c.actual.png", "mine");
    RUN_OK("golden s.ini --update");
    expect_file_text("s-results/c.actual.png", "mine");
    ck_assert(!inode_of("s-results/a.actual.png"));
    write_text("s.ini", CUBE "[c]\n");
    EXPECT_CONTAINS(expect_status(1, run("golden s.ini")).out,
                    "no results: s-results/c.actual.png is in the way");
    EXPECT_CONTAINS(expect_status(2, run("golden s.ini --results s-results")).err, "in the way");
    expect_file_text("s-results/c.actual.png", "mine");
    write_text("s-results/tilewright-results.json", "{\"mine\": 1}");
    expect_status(1, run("golden s.ini"));
    expect_file_text("s-results/tilewright-results.json", "{\"mine\": 1}");
}
END_TEST

START_TEST(results_that_are_inputs_stay) {
    fail_two_cases();
    EXPECT_CONTAINS(
        expect_status(
            2, run("diff s-results/b.expected.png s-results/b.actual.png --results s-results"))
            .err,
        "it is an expected picture");
    expect_trouble("merge s-results --results s-results", "a shard's results");
    RUN_OK("golden s.ini --accept");
}
END_TEST

START_TEST(no_name_and_no_index_leads_out_of_the_folder) {
    write_cube(1);
    copy_scratch("model.gltf", "in/keep");
    write_text("in/s.ini", "scene = ../model.gltf\nsize = 8x8\n[../up]\n[.._up]\n[<\xFF:>]\n");
    expect_status(1, run("golden in/s.ini --results in/r"));
    ck_assert_int_eq(count_scratch_files(), 4);
    RUN_OK("golden in/s.ini --results in/r --accept");
    EXPECT_CONTAINS(RUN_OK("golden in/s.ini").out, "3 passed\n");
    write_text("in/x.actual.png", "mine");
    write_text(
        "in/r/tilewright-results.json",
        "{\"format\": 1, \"details\": {}, \"cases\": [{\"name\": \"../x\", \"status\": \"failed\","
        "\"comparison\": \"new\", \"pictures\": {\"actual\": \"in/x.actual.png\"}}]}");
    RUN_OK("golden in/s.ini --results in/r");
    expect_file_text("in/x.actual.png", "mine");
}
END_TEST

static void expect_same_file(const char *a, const char *b) {
    char *first = read_text(a, NULL), *second = read_text(b, NULL);
    ck_assert_msg(strcmp(first, second) == 0, "%s and %s differ", a, b);
    free(first);
    free(second);
}

START_TEST(merged_shards_are_the_whole_suite) {
    write_crossing_quads("<b>\\u0007");
    write_text(
        "s.ini",
        "scene = quads.gltf\nsize = 16x16\ngoldens = g\nbudget = triangles_in <= 4\n"
        "[z]\nviews = front, left, top\n[<y>]\nset = pls=on\n[x]\nimages = color, depth\n[w]\n");
    expect_status(0, run("golden s.ini --update"));
    spoil_pixel("g/<y>.png", 8, 8, 9);
    spoil_pixel("g/z-front.png", 7, 7, 9);
    ck_assert(!rename(scratch_path("g/w.png").text, scratch_path("g/gone.png").text));
    expect_status(1, run("golden s.ini --results r --json whole.json --report whole.html"));
    for (int shard = 1; shard <= 3; shard++)
        run("golden s.ini --shard %d/3 --results r%d", shard, shard);
    expect_status(
        1, run("merge r3 r1 r2 --results r --json merged.json --report merged.html --junit m.xml"));
    expect_same_file("whole.json", "merged.json");
    expect_same_file("whole.html", "merged.html");
    char *junit = read_text("m.xml", NULL);
    EXPECT_CONTAINS(junit, "tests=\"7\" failures=\"3\"");
    EXPECT_CONTAINS(junit, "[[ATTACHMENT|r/z-front.difference.png]]");
    free(junit);
    EXPECT_CONTAINS(RUN_OK("golden s.ini --accept --results r").out, "3 updated");
    expect_status(0, run("golden s.ini --results all"));

    EXPECT_CONTAINS(expect_status(2, run("merge r1 r3")).err, "shard 2 has none");
    expect_trouble("merge r1 r2 r1", "the same part");
    expect_trouble("merge r1 all", "the same number of shards");
    expect_trouble("merge r1 r9 --junit m.xml", "r9/tilewright-results.json: No such file");
    junit = read_text("m.xml", NULL);
    EXPECT_CONTAINS(junit, "tests=\"1\" failures=\"0\" errors=\"1\"");
    free(junit);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, chosen_failures_are_accepted_without_drawing);
    tcase_add_test(tests, only_what_was_checked_is_replaced_and_only_by_what_was_drawn);
    tcase_add_test(tests, accepting_spares_the_texture_of_a_case_that_did_not_run);
    tcase_add_test(tests, accepting_settles_no_budget_and_no_dispute);
    tcase_add_test(tests, other_files_in_the_folder_stay);
    tcase_add_test(tests, results_that_are_inputs_stay);
    tcase_add_test(tests, no_name_and_no_index_leads_out_of_the_folder);
    tcase_add_test(tests, merged_shards_are_the_whole_suite);
}
