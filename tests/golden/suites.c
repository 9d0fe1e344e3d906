/* Reading suites. */
#include <stdio.h>

#include "app/golden/suite.h"
#include "tests/golden/fixtures.h"

START_TEST(format_1_always_loads) {
    TestPath path = source_path("tests/golden/format-1.ini");
    GoldenSuite suite;
    tw_error error;
    ck_assert_msg(golden_suite_read(&suite, &(Options){.operands = {path.text}}, &error), "%s",
                  error.message);
    ck_assert_uint_eq(suite.case_count, 2);
    const GoldenCase *plain = &suite.cases[0], *full = &suite.cases[1];
    ck_assert_str_eq(plain->golden, source_path("tests/golden/plain.png").text);
    ck_assert(plain->section->options.run.render.width == 32 &&
              plain->section->budgets[0].limit == 1000000);
    ck_assert(!plain->section->options.match.tolerance &&
              !plain->section->options.match.tolerated_pixels &&
              !plain->section->options.files.strict);
    ck_assert_str_eq(full->name, "all keys");
    ck_assert_str_eq(full->golden, source_path("tests/golden/pictures/cube.png").text);
    const Options *options = &full->section->options;
    ck_assert_str_eq(full->source, source_path("tests/golden/models/a cube.gltf").text);
    ck_assert(options->match.tolerance == 2 && options->match.tolerated_pixels == 3 &&
              full->section->timeout_seconds == 40);
    ck_assert(options->files.strict && !options->run.render.stereo &&
              options->run.camera.given.eye.x == 1.5);
    ck_assert(options->run.gpu.backend == TW_BACKEND_BIFROST &&
              options->run.render.background[2] == 48);
    ck_assert_uint_eq(options->run.gpu.settings.value[TW_SETTING_SWAP_IMAGES], 3);
    ck_assert_uint_eq(options->run.gpu.settings.value[TW_SETTING_FORWARD_PIXEL_KILL], 0);
    ck_assert(full->section->budget_count == 2 && full->section->budgets[0].limit == 12 &&
              full->section->budgets[1].at_least);
    golden_suite_free(&suite);
}
END_TEST

START_TEST(a_suite_and_goldens_of_the_first_release_pass) {
    const Run result =
        RUN_OK("golden %s --strict", source_path("tests/golden/released/suite.ini").text);
    ck_assert_str_eq(result.out, "3 cases: 3 passed\n");
    ck_assert_int_eq(count_scratch_files(), 0);
}
END_TEST

static const char *const spellings[] = {
    "\xEF\xBB\xBFsize = 9x7\r\n\r\n[a]\r\nscene = model.gltf\r\neye = 1,2,3",
    "size =\u00A09x7  # small\n[a] # one\nscene = \"model.gltf\" # a cube\neye = 1,2,3\n",
    "size = 9x7\r[a]\rscene = model.gltf\reye = 1,2,3\r",
    "[Defaults]\nSIZE=9 X 7\n  [ a ]  \n\tScene: '.\\model.gltf'\n\t--eye = 1, 2, 3 ; near\n",
    ("size = 1x1\nstereo = Yes\nscene = none\n[a]\nscene = model.gltf\nsize = 9x7\neye = 1,2,3\n"
     "stereo = FALSE\nbackend = Pascal\nset = tiled-caching = off\n"),
};

START_TEST(suites_as_people_save_them_mean_the_same) {
    write_cube(1);
    RUN_OK("render model.gltf --size 9x7 --eye 1,2,3 -o a.png");
    write_text("s.ini", "%s", spellings[_i]);
    EXPECT_CONTAINS(RUN_OK("golden s.ini").out, "1 case: 1 passed\n");
}
END_TEST

static const char *const mistakes[][2] = {
    {"[a]\nscene = m\n\nsiez = 1x1\n", "s.ini:4: unknown key 'siez'; the nearest is 'size'"},
    {"[a]\nscene = m\nexpectd = a.png\n",
     "s.ini:3: unknown key 'expectd'; the nearest is 'expected'"},
    {"fov = 4,5\n[a]\nscene = m\n", "s.ini:1: --fov takes"},
    {"[a]\nscene = m\nmsaa = 4\nshading = deferred\n", "s.ini:1: --shading deferred cannot"},
    {"[a]\nscene = m\nbudget = quad_shaded <= 1\n", "the nearest is 'quads_shaded'"},
    {"[a]\nscene = m\nbudget = quads_shaded <= 1,000\n",
     "s.ini:3: a budget on quads_shaded takes N in plain digits"},
    {"scene = m\n[a]\n[b]\n[a]\n", "s.ini:4: line 2 already has a case named 'a'"},
    {"[a]\n[b]\nscene = m\n", "s.ini:1: the case 'a' has no scene"},
    {"[a]\nscene = m\nscene = n\n", "s.ini:3: scene was already given on line 2"},
    {"[a]\nscene m\n", "s.ini:2: expected KEY = VALUE"},
    {"[a\nscene = m\n", "s.ini:1: a heading is"},
    {"[a]\nscene = m\n[defaults]\n", "s.ini:3: [defaults] must come before"},
    {"format = 2\nnew = 1\n", "s.ini:1: format 2 needs a newer"},
    {"; nothing\n", "there is no case"},
    {"[a]\nscene = m\nexpected = s.ini\n", "s.ini:3: expected takes a .png"},
    {"[a]\nscene = m\noutput = b.png\n", "a case writes no files"},
    {"[a]\nscene = m\noverlay = overdraw\n", "s.ini:3: a case checks the plain color image"},
    {"[a]\nscene = m\nshader = mine.c\n", "s.ini:3: the shader 'mine.c' is code"},
    {"[a]\nscene = m\nshader = mine.frag\n", "s.ini:3: the shader 'mine.frag' is code"},
    {"[a]\nscene = m\nallow-code = on\n", "s.ini:3: unknown key"},
    {"[a]\nscene = *.glb\n", "s.ini:1: no file matches '*.glb'"},
    {"[a]\nscene = *.png\nexclude = p*\n", "no file that is not excluded"},
    {"[a]\nscene = *.{glb\n", "a brace is not closed"},
    {"[a]\nscene = .\n", "s.ini:1: the scene '.' is a folder"},
    {"[a]\nscene = m\nviews = frnt\n", "s.ini:3: unknown view 'frnt'; the nearest is 'front'"},
    {"[a]\nscene = m\nviews = top\nviews = left\n", "s.ini:4: views was already given"},
    {"[a]\nscene = m\nviews = top\neye = 1,2,3\n", "views place the eye"},
    {"scene = m\n[a]\nviews = top\n[a-top]\n", "already has a case named 'a-top'"},
    {"[a]\nscene = m\ndepth = d.png\n", "'images = color, depth"},
    {"[a]\nscene = m\ncheck-frames = all\n", "needs 'frames = N'"},
    {"[a]\nscene = m\nframes = 3\ncheck-frames = 1-3\n", "there is no frame 3"},
    {"[a]\nscene = m\ncheck-frames = 1 2\n", "s.ini:3: check-frames takes"},
    {"[a]\nscene = m\nmask = a.png\n", "the golden a.png is the mask"},
    {"[a]\nscene = m\nunused-goldens = fail\n", "must come before the cases"},
    {"[a]\nprogram = ./game\n", "s.ini:2: the program './game' is code"},
    {"[a]\nprogram = make && ./game\n", "without a shell"},
    {"[a]\nprogram = ./game 2>log\n", "without a shell"},
    {"[a]\nprogram = A=1 ./game\n", "'env = A=1'"},
    {"[a]\nprogram = ./game 'x\n", "is not closed"},
    {"[a]\nscene = m\nupdate = on\n", "s.ini:3: unknown key"},
    {"[a]\nscene = photo.png\n[photo]\nscene = m\n", "s.ini:3: the golden photo.png is the scene"},
};

START_TEST(a_mistake_is_named_with_its_line) {
    write_text("photo.png", "x");
    write_text("s.ini", "%s", mistakes[_i][0]);
    expect_trouble("golden s.ini --update", mistakes[_i][1]);
    ck_assert_int_eq(count_scratch_files(), 2);
}
END_TEST

START_TEST(nothing_is_cut_short) {
    write_cube(1);
    write_text("s.ini", ";%020000d\nscene = model.gltf\nsize = 4x4\n[%0220d]\n[%0220d]\n", 0, 1, 2);
    EXPECT_CONTAINS(RUN_OK("golden s.ini --update").out, "2 updated");
    char name[256];
    snprintf(name, sizeof name, "%0220d.png", 2);
    ck_assert(inode_of(name));
    RUN_OK("render model.gltf --size 9x7 --fov 30 -o a.png");
    write_text("s.ini", "[a]\nscene = model.gltf\nsize = 9x7\nfov = %020000d\n", 30);
    RUN_OK("golden s.ini");
    write_scratch("s.ini", "\xFF\xFE[\0a\0]\0", 8);
    expect_trouble("golden s.ini", "s.ini:1: the case 'a' has no scene");
    write_scratch("s.ini", "[\0a\0]\0", 6);
    expect_trouble("golden s.ini", "save it as UTF-8");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, format_1_always_loads);
    tcase_add_test(tests, a_suite_and_goldens_of_the_first_release_pass);
    tcase_add_loop_test(tests, suites_as_people_save_them_mean_the_same, 0,
                        sizeof spellings / sizeof *spellings);
    tcase_add_loop_test(tests, a_mistake_is_named_with_its_line, 0,
                        sizeof mistakes / sizeof *mistakes);
    tcase_add_test(tests, nothing_is_cut_short);
}
