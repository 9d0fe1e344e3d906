/* A teacher's own lesson files, good and bad. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "tests/cli/run.h"

/* Nine lines. A triangle of `trianglebin` covers half of the 64 x 32 pixels. */
#define HEAD \
    "format = 1\ntitle = Stacks\nquestion = Why?\nscene = builtin:trianglebin:3\n" \
    "options = --size 64x32\n[runs]\n" \
    "all = Every layer | render --backend immediate\n" \
    "top = The top one | render --gpu vega64\n" \
    "chain = A chain | core chain --gpu gtx1080 --set vector-latency=5\n"

static void write_lesson(const char *name, const char *text) {
    write_scratch(name, text, strlen(text));
}

static char *read_text(const char *name) {
    uint8_t *bytes;
    size_t size;
    tw_error error;
    ck_assert_msg(file_read(scratch_path(name).text, &bytes, &size, &error), "%s", error.message);
    return (char *)bytes;
}

static const char *const formulas[][2] = {
    {"all.fragments_shaded", "3,072"},
    {"1 + 2 * (3 - 1) / -8", "0.500"},
    {"8 - 2 - 1", "5"},
    {"all.fragments_shaded / top.fragments_shaded as times", "3\xC3\x97"},
    {"all.pixels_covered / all.pixels as percent", "50%"},
    {"4 * all.width * all.height as bytes", "8 KiB"},
    {"changed(all, top)", "0"},
    {"top.set_cores + all.set_raster_engines", "68"},
    {"chain.clocks", "80. (Modeled.)"},
    {"0 * top.dram_bytes", "0. (Modeled.)"},
    {"0 * all.warps", "0. (Modeled.)"},
};

START_TEST(a_formula_gives_its_number_and_says_if_it_is_modeled) {
    char text[1024], expected[64];
    snprintf(text, sizeof text, HEAD "[answer]\ntext = It is {%s}.\n", formulas[_i][0]);
    write_lesson("l.ini", text);
    snprintf(expected, sizeof expected, "It is %s%s\n", formulas[_i][1],
             strchr(formulas[_i][1], '(') ? "" : ".");
    EXPECT_CONTAINS(RUN_OK("lesson l.ini").out, expected);
}
END_TEST

START_TEST(a_false_or_undefined_sentence_is_not_printed) {
    write_lesson("l.ini", HEAD "[answer]\n"
                               "text = Kept.\nclaim = 1 < 2 <= 2 == 2 >= 1 > 0\n"
                               "text = Wrong.\nclaim = 0 < all.fragments_shaded < 5\n"
                               "text = Missing {all.tiles_written}.\n");
    const Run result = run("lesson l.ini");
    ck_assert_int_eq(result.status, 0);
    EXPECT_CONTAINS(result.out, "Kept.");
    EXPECT_CONTAINS(result.out, "3,072");
    ck_assert(!strstr(result.out, "Wrong") && !strstr(result.out, "Missing"));
    EXPECT_CONTAINS(result.err, "l.ini:14: the claim does not hold");
    EXPECT_CONTAINS(result.err, "l.ini:15: all.tiles_written has no finite value");
    expect_trouble("lesson l.ini --strict", "--strict");
    expect_trouble("lesson l.ini --strict -o course", "--strict");
    ck_assert_int_eq(count_scratch_files(), 1);
}
END_TEST

START_TEST(the_first_alternative_that_holds_is_printed) {
    write_lesson("l.ini", HEAD "[answer]\ntext = A.\nclaim = 1 > 2\notherwise = B.\nclaim = 2 > 1\n"
                               "otherwise = C.\nclaim = 1 > 2\ntext = D.\notherwise = E.\n");
    EXPECT_CONTAINS(RUN_OK("lesson l.ini").out, "Answer\n  B.\n\n  D.\n\nRepeat");
}
END_TEST

START_TEST(the_users_options_yield_to_a_runs_own_and_follow_the_scene) {
    write_lesson("l.ini",
                 HEAD "own = Own | render --size 8x8\n"
                      "fixed = Fixed | render builtin:chart\n[answer]\n"
                      "text = {all.width} {own.width} {fixed.width} {all.triangles_in}.\n");
    EXPECT_CONTAINS(RUN_OK("lesson l.ini --size=32x16").out, " 32 8 32 3.");
    EXPECT_CONTAINS(RUN_OK("lesson l.ini --size 32x16 --scene builtin:trianglebin:7").out,
                    " 32 8 64 7.");
}
END_TEST

static const char clean[] = HEAD "[step Count]\ntext = One line and the next.\nrows = all top\n"
                                 "column = Shaded | fragments_shaded\n"
                                 "[answer]\ntext = Caf\xC3\xA9 {all.pixels}.\n";

START_TEST(a_file_as_people_save_it_reads_like_a_clean_one) {
    write_lesson("l.ini", clean);
    const Run expected = RUN_OK("lesson l.ini");
    write_lesson("l.ini", "\xEF\xBB\xBF; my notes\r\n\r\nFORMAT=1\r\nTitle\t=\tStacks  \r\n"
                          "question = \"Why?\"\r\nscene = builtin:trianglebin:3\r\n"
                          "options =\xC2\xA0--size=64x32\r\n[ Runs ]\r\n"
                          "  all = Every layer|RENDER --backend Immediate\r\n"
                          "  top = The top one | render\r\n\t--gpu \"vega64\"\r\n"
                          "[Step: Count]\r\ntext = One line\r\n  and the next.\r\n"
                          "rows = ALL, top\r\ncolumn = Shaded | Fragments_Shaded\r\n"
                          "[ANSWER]\r\ntext = Caf\xC3\xA9 { all.pixels }.");
    ck_assert_str_eq(RUN_OK("lesson l.ini").out, expected.out);
}
END_TEST

START_TEST(an_accent_takes_no_column_and_an_ideograph_two) {
    write_lesson("l.ini", "format = 1\ntitle = e\xCC\x81\xE5\x85\x89\nquestion = Why?\n"
                          "[answer]\ntext = So.\n");
    EXPECT_CONTAINS(RUN_OK("lesson l.ini").out, "\n===\n");
}
END_TEST

START_TEST(paths_are_relative_to_the_lesson) {
    write_cube(2);
    ck_assert_int_eq(mkdir(scratch_path("sub").text, 0777), 0);
    write_lesson("sub/p.txt", "waves 1\nfma v0, v0, v1, v2\n");
    write_lesson("sub/g.ini", "format = 1\nlike = gtx1080\nvector-latency = 9\n");
    write_lesson("sub/l.ini", HEAD "cube = Cube | render ..\\model.gltf --gpu g.ini\n"
                                   "mine = Mine | core p.txt --gpu g.ini\n"
                                   "[answer]\ntext = {cube.triangles_in} {mine.clocks}.\n");
    EXPECT_CONTAINS(RUN_OK("lesson sub/l.ini").out, " 12 9.");
}
END_TEST

#define ANSWER "[answer]\ntext = Yes.\n"

static const char *const bad_files[][2] = {
    {"", "l.ini: the lesson has no 'format = 2'"},
    {"format = 3\n", "l.ini:1: format 3 needs a newer Tilewright"},
    {"format = 1\ntitel = A\n", "l.ini:2: unknown key 'titel'; the nearest is 'title'"},
    {"format = 1\noptions = --size big\n", "l.ini:2: --size"},
    {"format = 1\n[runs]\na = A | render\n", "l.ini:3: this run names no scene"},
    {HEAD, "the lesson has no [answer]"},
    {HEAD "all = Again | render\n", "l.ini:10: there is already a run named 'all'"},
    {HEAD "a = render\n", "l.ini:10: expected NAME = LABEL |"},
    {HEAD "a = A | rendr\n", "l.ini:10: unknown command 'rendr'; the nearest is 'render'"},
    {HEAD "a = A | render \"x\n", "l.ini:10: a quote is not closed"},
    {HEAD "a = A | render gone.glb\n" ANSWER, "l.ini:10: gone.glb"},
    {HEAD "a = A | core --gpu vega64\n", "l.ini:10: this run names no program"},
    {HEAD "a = A | core chain\n" ANSWER, "l.ini:10: a run takes --gpu with one GPU"},
    {HEAD "a = A | render --shader mine.c\n", "l.ini:10: a lesson cannot use --shader mine.c"},
    {HEAD "a = A | render -o x.png\n", "l.ini:10: a lesson cannot use --output"},
    {HEAD "a = A | render --allow-files=..\n", "l.ini:10: a lesson cannot use --allow-files"},
    {HEAD "a = A | core chain --json x\n", "l.ini:10: a lesson cannot use --json"},
    {HEAD ANSWER "item = A\n", "l.ini:12: item needs 'format = 2'"},
    {HEAD "[step]\n", "l.ini:10: a heading is"},
    {HEAD "[step A]\n" ANSWER, "l.ini:10: this step has no text"},
    {HEAD "[step A]\ntry = A | B\n", "l.ini:11: try belongs under [answer]"},
    {HEAD "[answer]\nclaim = 1 < 2\n", "l.ini:11: a claim follows the text"},
    {HEAD ANSWER "claim = 1 + 2\n", "l.ini:12: expected <, <=, ==, >= or >"},
    {HEAD ANSWER "claim = 1 < 2,5\n", "l.ini:12: expected <, <=, ==, >= or > at ',5'"},
    {HEAD ANSWER "otherwise = {1 +}\n", "l.ini:12: expected a number"},
    {HEAD ANSWER "rows = al\n", "l.ini:12: unknown run 'al'; the nearest is 'all'"},
    {HEAD ANSWER "rows = all\n", "l.ini:10: this step has rows but no column"},
    {HEAD ANSWER "picture = A | all --overlay eliminated\n", "l.ini:12: "},
    {HEAD ANSWER "picture = A | all --magnify\n", "l.ini:12: --magnify needs --pixel"},
    {HEAD ANSWER "picture = A | all --pixel 64,0\n", "l.ini:12: --pixel lies outside"},
    {HEAD ANSWER "[step A]\n", "l.ini:12: [answer] must be the last heading"},
    {HEAD "[answer]\ntext = {all.pixel}\n",
     "l.ini:11: run all: unknown figure 'pixel'; the nearest"},
    {HEAD "[answer]\ntext = {pixels}\n", "l.ini:11: outside a table a figure names its run"},
    {HEAD "[answer]\ntext = {(1 + 2}\n", "l.ini:11: expected ) at the end"},
    {HEAD "[answer]\ntext = {1\n", "l.ini:11: a brace has no partner"},
    {HEAD "[answer]\ntext = {psnr(all, chain)}\n", "l.ini:11: all and chain do not draw"},
};

START_TEST(a_bad_file_is_refused_at_its_line_and_leaves_nothing) {
    write_lesson("l.ini", bad_files[_i][0]);
    expect_trouble("lesson l.ini -o course", bad_files[_i][1]);
    ck_assert_int_eq(count_scratch_files(), 1);
}
END_TEST

START_TEST(a_failure_keeps_the_course_that_was_there) {
    write_lesson("l.ini", clean);
    ck_assert_str_eq(RUN_OK("lesson l.ini -o .").out, "./index.html\n");
    char *before = read_text("01-l.html");
    write_lesson("l.ini", HEAD ANSWER "cover = A | all --pixel 64,0\n");
    expect_trouble("lesson l.ini -o .", "l.ini:12");
    char *after = read_text("01-l.html");
    ck_assert_str_eq(before, after);
    ck_assert_int_eq(count_scratch_files(), 3);
    free(before);
    free(after);
}
END_TEST

#define TAG "<x a=\"&\">"

START_TEST(a_teachers_text_stays_text) {
    write_lesson("<x>.ini", "format = 1\ntitle = " TAG "\nquestion = " TAG "\n[runs]\n"
                            "a = " TAG " | render builtin:chart --size 16x16\n"
                            "[step " TAG "]\ntext = " TAG " `" TAG "` {1} \x1B[2J\n"
                            "picture = " TAG " | a\nrows = a\ncolumn = " TAG " | pixels\n"
                            "column = " TAG "2 | pixels\nchart = " TAG " | " TAG " | " TAG "2\n"
                            "[answer]\ntext = `open\ncover = " TAG " | a\ntry = " TAG " | " TAG);
    ck_assert_ptr_null(strchr(RUN_OK("lesson <x>.ini").out, '\x1B'));
    RUN_OK("lesson <x>.ini -o .");
    static const char *const pages[] = {"index.html", "01--x-.html"};
    for (size_t i = 0; i < 2; i++) {
        char *page = read_text(pages[i]);
        ck_assert(!strstr(page, "<x") && !strstr(page, "a=\"&"));
        ck_assert_ptr_nonnull(strstr(page, "&#60;x a=&#34;&#38;&#34;&#62;"));
        ck_assert_ptr_nonnull(strstr(page, i ? "<code>open</code>" : "href=\"01--x-.html\""));
        free(page);
    }
}
END_TEST

START_TEST(a_lesson_of_the_first_release_opens_whole) {
    const Run result = RUN_OK("lesson %s/tests/lessons/released/deferred.ini --size 64x36 --strict",
                              getenv("TILEWRIGHT_SOURCE"));
    EXPECT_CONTAINS(result.out, "Not on a tiler.");
    EXPECT_CONTAINS(result.out, "\nTry\n  Add lights.");
    EXPECT_CONTAINS(result.out, "[Picture not shown] The scene, with 64 point lights.");
    write_lesson("l.ini", HEAD "[answer]\ntext = a[i](x) and [b](https://c)\n");
    EXPECT_CONTAINS(RUN_OK("lesson l.ini").out, "a[i](x) and [b](https://c)\n");
}
END_TEST

#define COUNT(rows) ((int)(sizeof(rows) / sizeof *(rows)))

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_formula_gives_its_number_and_says_if_it_is_modeled, 0,
                        COUNT(formulas));
    tcase_add_test(tests, a_false_or_undefined_sentence_is_not_printed);
    tcase_add_test(tests, the_first_alternative_that_holds_is_printed);
    tcase_add_test(tests, the_users_options_yield_to_a_runs_own_and_follow_the_scene);
    tcase_add_test(tests, a_file_as_people_save_it_reads_like_a_clean_one);
    tcase_add_test(tests, an_accent_takes_no_column_and_an_ideograph_two);
    tcase_add_test(tests, paths_are_relative_to_the_lesson);
    tcase_add_loop_test(tests, a_bad_file_is_refused_at_its_line_and_leaves_nothing, 0,
                        COUNT(bad_files));
    tcase_add_test(tests, a_failure_keeps_the_course_that_was_there);
    tcase_add_test(tests, a_lesson_of_the_first_release_opens_whole);
    tcase_add_test(tests, a_teachers_text_stays_text);
}
