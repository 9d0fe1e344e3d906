/* What format 2 gives a teacher: lists, links, terms, pictures, exercises and courses. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/lesson/shown_files.h"
#include "base/file.h"
#include "tests/cli/run.h"

/* Nine lines. A triangle of `trianglebin` covers half of the 64 x 32 pixels. */
#define HEAD \
    "format = 2\ntitle = Stacks\nquestion = Why?\nscene = builtin:trianglebin:3\n" \
    "options = --size 64x32\n[runs]\nall = Every layer | render --backend immediate\n" \
    "[answer]\ntext = Yes.\n"

static void write_text(const char *name, const char *text) {
    write_scratch(name, text, strlen(text));
}

static char *read_text(const char *name) {
    uint8_t *bytes;
    size_t size;
    ck_assert_msg(file_read(scratch_path(name).text, &bytes, &size, NULL), "no %s", name);
    return (char *)bytes;
}

static void expect_in_page(const char *name, const char *part, bool present) {
    char *page = read_text(name);
    ck_assert_msg((strstr(page, part) != NULL) == present, "%s: '%s'", name, part);
    free(page);
}

START_TEST(lists_links_and_terms_reach_the_page_and_the_terminal) {
    write_text("l.ini",
               HEAD "item = See {1 + 1}\n  [the <wiki>](https://example.org/a_(b)?c=1&d).\n"
                    "item = A quad, `a[i](x)` and [more](overdraw).\n"
                    "term = Z\xC3\xBCnder | A <thing>.\n");
    EXPECT_CONTAINS(RUN_OK("lesson l.ini").out,
                    "  - See 2 the <wiki> (https://example.org/a_(b)?c=1&d).\n"
                    "  - A quad, a[i](x) and more.\n\n    Z\xC3\xBCnder: A <thing>.\n");
    EXPECT_CONTAINS(RUN_OK("lesson l.ini --glossary").out,
                    "Z\xC3\xBCnder (lesson l)\n    A <thing>.");
    RUN_OK("lesson l.ini -o .");
    expect_in_page("01-l.html",
                   "<ul><li>See <b>2</b> <a rel=noreferrer href=\"https://example.org/"
                   "a_(b)?c=1&#38;d\">the &#60;wiki&#62;</a>.</li>",
                   true);
    expect_in_page("01-l.html", "href=\"glossary.html#quad\"", true);
    expect_in_page("01-l.html", "<code>a[i](x)</code> and more.</li>\n</ul>", true);
    expect_in_page("glossary.html", "<div id=\"quad\">", true);
    expect_in_page("glossary.html", "A &#60;thing&#62;. <a href=\"01-l.html\">", true);
    expect_in_page("glossary.html", "<thing", false);
}
END_TEST

START_TEST(a_solution_is_hidden_and_keeps_to_the_lessons_own_scene) {
    write_text("l.ini",
               HEAD "[runs]\nfixed = F | render --backend immediate\n[exercise Count]\n"
                    "text = How many?\nrows = fixed\n"
                    "column = Each | fragments_shaded / fixed.pixels + 0 * all.quads_shaded\n"
                    "solution = Just {fixed.fragments_shaded}.\n");
    const Run asked = RUN_OK("lesson l.ini");
    EXPECT_CONTAINS(asked.out, "--backend immediate --figures fragments_shaded,pixels\n");
    ck_assert(!strstr(asked.out, "Just") && !strstr(asked.out, "Each"));
    EXPECT_CONTAINS(RUN_OK("lesson l.ini --answers --scene builtin:chart --size 8x8").out,
                    "Just 3,072.");
    RUN_OK("lesson l.ini -o .");
    expect_in_page("01-l.html", "<summary>Show the answer</summary><div class=table>", true);
}
END_TEST

static Bitmap draw_last(const char *text) {
    static const Options no_options;
    write_text("l.ini", text);
    const TestPath path = scratch_path("l.ini");
    tw_error error;
    Lesson *lesson = lesson_open(path.text, &no_options, &error);
    ck_assert_msg(lesson, "%s", error.message);
    Bitmap picture = {0};
    ck_assert(illustration_draw(&lesson->steps[0].paragraphs[1], NULL, &picture, &error));
    lesson_close(lesson);
    return picture;
}

START_TEST(a_grid_puts_each_cell_in_its_place) {
    Bitmap picture = draw_last(HEAD "diagram = D | 40\nshape = grid 10 0 20 20 | R- -B\n");
    ck_assert(picture.width == 1600 && picture.height == 80);
    const Rgba red = bitmap_row(&picture, 20)[40], blue = bitmap_row(&picture, 60)[80];
    ck_assert(red.r > 200 && red.b < 130 && blue.b > 200 && blue.r < 130);
    ck_assert_mem_eq(&bitmap_row(&picture, 20)[80], &bitmap_row(&picture, 20)[400], sizeof(Rgba));
    bitmap_free(&picture);
}
END_TEST

START_TEST(an_image_is_shrunk_laid_on_white_and_never_replaced) {
    RUN_OK("render builtin:trianglebin:1 --size 3200x8 --background 00000000 -o index.html");
    Bitmap picture = draw_last(HEAD "image = I | index.html\n");
    ck_assert(picture.width == 1600 && picture.height == 4);
    ck_assert_mem_eq(&bitmap_row(&picture, 3)[1599], "\xFF\xFF\xFF\xFF", sizeof(Rgba));
    bitmap_free(&picture);
    EXPECT_CONTAINS(RUN_OK("lesson l.ini").out, "[Picture not shown] I\n");
    expect_trouble("lesson l.ini -o .", "part of the lesson");
}
END_TEST

START_TEST(a_listing_is_text_from_under_the_lessons_folder) {
    ck_assert_int_eq(mkdir(scratch_path("sub").text, 0777), 0);
    write_text("sub/my code.c", "\xEF\xBB\xBFif (a<b)\r\n\tc\x1B;\r\n");
    write_text("sub/l.ini", HEAD "listing = L | \"my code.c\"\n");
    EXPECT_CONTAINS(RUN_OK("lesson sub/l.ini").out, "    if (a<b)\n        c\\x1");
    RUN_OK("lesson sub/l.ini -o .");
    expect_in_page("01-l.html", "if (a&#60;b)\n    c", true);
    write_text("notes.txt", "private");
    write_text("sub/.notes", "private");
    ck_assert_int_eq(symlink("../notes.txt", scratch_path("sub/link").text), 0);
    static const char *const lessons[] = {HEAD "source = S | ../notes.txt\n",
                                          HEAD "source = S | link\n", HEAD "source = S | .notes\n"};
    for (size_t i = 0; i < sizeof lessons / sizeof *lessons; i++) {
        write_text("sub/l.ini", lessons[i]);
        expect_trouble("lesson sub/l.ini", "only files that are under its own folder");
    }
}
END_TEST

START_TEST(a_course_has_the_chosen_lessons_in_its_order) {
    ck_assert_int_eq(mkdir(scratch_path("sub").text, 0777), 0);
    write_text("sub/a.ini", HEAD "text = Read [on](b).\n");
    write_text("sub/b.ini", HEAD);
    write_text("sub/c.ini", "\xEF\xBB\xBF"
                            "Format=2\r\ntitle = <Week> 1\r\nabout = Two\r\n  lines.\r\n"
                            "lesson = b.ini\r\nlesson = Load-Store\r\nlesson = .\\a.ini\r\n");
    ck_assert_str_eq(RUN_OK("lesson --course sub/c.ini -o .").out, "./index.html\n");
    expect_in_page("index.html", "<h1>&#60;Week&#62; 1</h1>", true);
    expect_in_page("index.html", "Two lines.", true);
    expect_in_page("02-load-store.html", "Lesson 2 of 3", true);
    expect_in_page("03-a.html", "Read <a href=\"01-b.html\">on</a>.", true);
    expect_trouble("lesson msaa --course sub/c.ini", "--course chooses the lessons");
}
END_TEST

static const char *const bad_files[][3] = {
    {"", HEAD "text = [a](javascript:x)\n", "l.ini:10: a link leads to https://"},
    {"", HEAD "term = a | {1}\n", "l.ini:10: a definition also stands in the glossary"},
    {"", HEAD "image = A | gone.png\n", "l.ini:10: gone.png: No such file"},
    {"", HEAD "image = A | l.ini\n", "l.ini:10: l.ini: cannot be read as a PNG, JPEG or WebP"},
    {"", HEAD "source = A | builtin:x.c\n", "l.ini:10: there is no such file"},
    {"", HEAD "shape = dot 1 1\n", "l.ini:10: a shape follows 'diagram ='"},
    {"", HEAD "diagram = A | 0\n", "l.ini:10: a diagram's height"},
    {"", HEAD "diagram = A | 9\nshape = bx 1\n", "l.ini:11: unknown shape 'bx'"},
    {"", HEAD "diagram = A | 9\nshape = box 1 2 3 1e9\n", "l.ini:11: box takes 4 numbers"},
    {"", HEAD "diagram = A | 9\nshape = dot 1 2 pink\n", "l.ini:11: unknown color 'pink'"},
    {"", HEAD "diagram = A | 9\nshape = dot 1 2 | A\n", "l.ini:11: dot has no text"},
    {"", HEAD "diagram = A | 9\nshape = grid 1 2 3 4 | bx\n", "l.ini:11: a grid's cell is"},
    {"", HEAD "diagram = A | 9\nclaim = 1 < 2\n", "l.ini:11: a claim follows the text"},
    {"", HEAD "solution = A\n", "l.ini:10: solution belongs under [exercise]"},
    {"", HEAD "[exercise A]\ntext = Q\n", "l.ini:10: this step has no solution"},
    {"", HEAD "[exercise A]\nsolution = S\n", "l.ini:10: this step has no text that asks"},
    {"", HEAD "[step A]\n", "l.ini:10: the order is steps"},
    {"", HEAD "[runs]\na = A | render --shader a.frag\n", "l.ini:11: a lesson cannot use --shader"},
    {"--course", "format = 2\ntitle = T\n", "l.ini: the course has no 'lesson ='"},
    {"--course", "format = 2\nlesson = msa\n", "l.ini:2: unknown lesson 'msa'; the nearest"},
    {"--course", "format = 2\nlesson = 3\n", "l.ini:2: give the lesson's name"},
    {"--course", "format = 2\nlesson = l.ini\n", "l.ini:2: l.ini:2: unknown key 'lesson'"},
};

START_TEST(a_bad_file_is_refused_at_its_line_and_leaves_nothing) {
    write_text("l.ini", bad_files[_i][1]);
    expect_trouble(*bad_files[_i][0] ? "lesson --course l.ini -o pages" : "lesson l.ini -o pages",
                   bad_files[_i][2]);
    ck_assert_int_eq(count_scratch_files(), 1);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, lists_links_and_terms_reach_the_page_and_the_terminal);
    tcase_add_test(tests, a_solution_is_hidden_and_keeps_to_the_lessons_own_scene);
    tcase_add_test(tests, a_grid_puts_each_cell_in_its_place);
    tcase_add_test(tests, an_image_is_shrunk_laid_on_white_and_never_replaced);
    tcase_add_test(tests, a_listing_is_text_from_under_the_lessons_folder);
    tcase_add_test(tests, a_course_has_the_chosen_lessons_in_its_order);
    tcase_add_loop_test(tests, a_bad_file_is_refused_at_its_line_and_leaves_nothing, 0,
                        sizeof bad_files / sizeof *bad_files);
}
