/* A golden keeps the camera that was fitted for it. */
#include <stdlib.h>
#include <string.h>

#include "tests/golden/fixtures.h"

#define CUBE "scene = model.gltf\nsize = 32x32\n"

static void expect_golden_is_render(const char *options) {
    RUN_OK("render model.gltf --size 32x32 %s -o rendered.png", options);
    RUN_OK("diff a.png rendered.png");
}

START_TEST(a_model_that_grows_fails_until_it_is_updated) {
    static const char *const views[][2] = {{"", ""},
                                           {"ortho = on\n", "--ortho"},
                                           {"target = 0,0,0\n", "--target 0,0,0"},
                                           {"frames = 3\norbit = 20\n", "--frames 3 --orbit 20"}};
    write_cube(1);
    write_text("s.ini", CUBE "[a]\n%s", views[_i][0]);
    RUN_OK("golden s.ini --update");
    expect_golden_is_render(views[_i][1]);
    RUN_OK("golden s.ini");
    write_cube(128);
    EXPECT_CONTAINS(expect_status(1, run("golden s.ini")).out, "pixels differ");
    char *page = read_text("s-report.html", NULL);
    EXPECT_CONTAINS(page, " --eye=");
    free(page);
    EXPECT_CONTAINS(RUN_OK("golden s.ini --update").out, "fitted the camera again");
    expect_golden_is_render(views[_i][1]);
    RUN_OK("golden s.ini");
}
END_TEST

START_TEST(only_a_stray_object_is_blamed) {
    write_square("", "", "");
    write_text("s.ini", "[a]\nscene = square.gltf\nsize = 128x64\n");
    RUN_OK("golden s.ini --update");
    write_square("", "",
                 ",{'name':'speck','mesh':0,'translation':[2.5,0,0],'scale':[0.1,0.1,0.1]}");
    const Run result = expect_status(1, run("golden s.ini"));
    EXPECT_CONTAINS(result.out, "node 'speck'");
    ck_assert(!strstr(result.out, "nodes[0]") && !strstr(result.out, "background"));
}
END_TEST

/* Version 0.1.0 wrote goldens just as `render` does. */
START_TEST(an_old_golden_passes_and_gains_a_camera_with_its_pixels_kept) {
    write_cube(1);
    write_text("s.ini", CUBE "tolerance = 2\n[a]\n");
    RUN_OK("render model.gltf --size 32x32 -o a.png");
    spoil_pixel("a.png", 0, 0, 2);
    size_t size;
    char *old = read_text("a.png", &size);
    write_scratch("old.copy", old, size);
    free(old);
    EXPECT_CONTAINS(RUN_OK("golden s.ini --strict").out, "1 case has no recorded camera");
    EXPECT_CONTAINS(RUN_OK("golden s.ini --update").out, "recorded the camera in a.png");
    RUN_OK("diff a.png old.copy");
    const ino_t recorded = inode_of("a.png");
    ck_assert_str_eq(RUN_OK("golden s.ini --update").out, "1 case: 1 passed\n");
    ck_assert(inode_of("a.png") == recorded);
    write_cube(128);
    expect_status(1, run("golden s.ini"));
}
END_TEST

START_TEST(cases_that_share_a_golden_keep_their_own_cameras) {
    write_text("s.ini", "size = 32x32\nexpected = a.png\n[small]\nscene = "
                        "small.gltf\n[gr\xFC\xDF]\nscene = model.gltf\n");
    write_cube(1);
    char *text = read_text("model.gltf", NULL);
    write_text("small.gltf", "%.*s[{\"scale\": [0.25, 0.25, 0.25], %s",
               (int)(strstr(text, "[{\"mesh\"") - text), text, strstr(text, "\"mesh\":"));
    free(text);
    RUN_OK("render model.gltf --size 32x32 -o a.png");
    RUN_OK("golden s.ini --update");
    ck_assert_str_eq(RUN_OK("golden s.ini").out, "2 cases: 2 passed\n");
}
END_TEST

START_TEST(a_renamed_case_keeps_the_camera_and_a_given_one_wins) {
    write_cube(1);
    write_text("s.ini", CUBE "[a]\n");
    RUN_OK("golden s.ini --update");
    expect_status(1, run("golden s.ini --eye 0,0,9"));
    write_text("s.ini", CUBE "[b]\nexpected = a.png\n");
    write_cube(128);
    expect_status(1, run("golden s.ini"));
}
END_TEST

START_TEST(a_new_case_does_not_borrow_the_camera_of_one_that_remains) {
    write_cube(1);
    write_text("s.ini", CUBE "[a]\n");
    RUN_OK("golden s.ini --update");
    write_text("s.ini", CUBE "[a]\n[b]\nexpected = a.png\n");
    write_cube(128);
    EXPECT_CONTAINS(RUN_OK("golden s.ini --filter b").out, "1 case has no recorded camera");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_new_case_does_not_borrow_the_camera_of_one_that_remains);
    tcase_add_loop_test(tests, a_model_that_grows_fails_until_it_is_updated, 0, 4);
    tcase_add_test(tests, only_a_stray_object_is_blamed);
    tcase_add_test(tests, an_old_golden_passes_and_gains_a_camera_with_its_pixels_kept);
    tcase_add_test(tests, cases_that_share_a_golden_keep_their_own_cameras);
    tcase_add_test(tests, a_renamed_case_keeps_the_camera_and_a_given_one_wins);
}
