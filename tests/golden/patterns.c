/* Sections that stand for many cases: patterns, views, images and frames. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/files/pattern.h"
#include "app/golden/launch.h"
#include "tests/golden/fixtures.h"

#define CUBE "scene = model.gltf\nsize = 24x24\n"

static const struct {
    const char *pattern, *path;
    bool matches;
} patterns[] = {
    {"*.glb", "a.GLB", true},
    {"*.glb", "in/a.glb", false},
    {"**/*.glb", "a.glb", true},
    {"**/in/*.{glb, obj}", "in/x/in/a.obj", true},
    {"**/in/*.{glb,obj}", "in/x/a.obj", false},
    {"*(1).glb", "chair(1).glb", true},
    {"*(1).glb", "1.glb", false},
    {"?[a-c],|.x", "zb,|.x", true},
    {"a/**/**", "a", true},
};

START_TEST(a_pattern_matches_by_its_rules) {
    ck_assert(pattern_check(patterns[_i].pattern, NULL));
    ck_assert(pattern_matches(patterns[_i].pattern, patterns[_i].path) == patterns[_i].matches);
}
END_TEST

/* It tries every way, over names of one letter. */
// NOLINTNEXTLINE(misc-no-recursion): it goes no deeper than the names are many
static bool matches_slowly(const char *pattern, const char *path) {
    if (*pattern == '#')
        return matches_slowly(pattern + 1, path) || (*path && matches_slowly(pattern, path + 1));
    if (!*pattern || !*path) return *pattern == *path;
    return (*pattern == '*' || *pattern == *path) && matches_slowly(pattern + 1, path + 1);
}

static void make_names(TestRandom *random, const char *letters, char brief[8], char spelled[24]) {
    const uint32_t count = 1 + random_below(random, 6);
    for (uint32_t i = 0; i < count; i++) {
        brief[i] = letters[random_below(random, (uint32_t)strlen(letters))];
        spelled = stpcpy(spelled, i ? "/" : "");
        spelled = stpcpy(spelled, brief[i] == '#' ? "**" : (char[]){brief[i], 0});
    }
    brief[count] = 0;
}

START_TEST(folders_are_spanned_as_a_full_search_would) {
    TestRandom random = {21};
    for (int i = 0; i < 20000; i++) {
        char brief[2][8], pattern[24], path[24];
        make_names(&random, "ab*#", brief[0], pattern);
        make_names(&random, "ab", brief[1], path);
        if (pattern_matches(pattern, path) != matches_slowly(brief[0], brief[1]))
            ck_abort_msg("%s on %s", pattern, path);
    }
}
END_TEST

static void add_model(const char *folder, const char *name) {
    char path[256];
    snprintf(path, sizeof path, "%s/model.bin", folder);
    copy_scratch("model.bin", path);
    snprintf(path, sizeof path, "%s/%s", folder, name);
    copy_scratch("model.gltf", path);
}

START_TEST(a_pattern_follows_its_folder) {
    write_cube(1);
    add_model("[m]/models", "a.gltf");
    add_model("[m]/models/in", "a b.GLTF");
    add_model("[m]/models/old", "c.gltf");
    write_text("[m]/models/._a.gltf", "what macOS leaves");
    ck_assert_int_eq(symlink("..", scratch_path("[m]/models/in/loop").text), 0);
    write_text(
        "[m]/s.ini",
        "size = 8x8\n[all]\nscene = models\\**\\*.gltf\nexclude = old\nviews = front, top\n");
    EXPECT_CONTAINS(RUN_OK("golden [m]/s.ini --update").out, "4 cases: 0 passed, 4 updated");
    ck_assert(inode_of("[m]/goldens/all/a.gltf-front.png") &&
              inode_of("[m]/goldens/all/in/a b.GLTF-top.png"));
    EXPECT_CONTAINS(RUN_OK("golden [m]/s.ini --filter all").out, "4 passed");
    EXPECT_CONTAINS(RUN_OK("golden [m]/s.ini --filter *-top").out, "2 cases: 2 passed");

    ck_assert(
        !rename(scratch_path("[m]/models/a.gltf").text, scratch_path("[m]/models/new.gltf").text));
    const Run result = expect_status(1, run("golden [m]/s.ini"));
    EXPECT_CONTAINS(result.out,
                    "all/new.gltf-top: the golden [m]/goldens/all/new.gltf-top.png is missing");
    EXPECT_CONTAINS(result.out, "unused  [m]/goldens/all/a.gltf-front.png\nunused  "
                                "[m]/goldens/all/a.gltf-top.png\n4 cases");
    RUN_OK("golden [m]/s.ini --update");
    ck_assert(inode_of("[m]/goldens/all/a.gltf-front.png"));
}
END_TEST

START_TEST(only_what_nothing_reads_is_unused) {
    RUN_OK("render builtin:chart --size 8x8 -o texture.png");
    copy_scratch("texture.png", "gone.png");
    write_square("'images':[{'uri':'texture.png'}],'textures':[{'source':0}],",
                 "'emissiveTexture':{'index':0}", "");
    static const char cases[] =
        "size = 8x8\n[a]\nscene = square.gltf\n[b]\nscene = builtin:layers:2\n";
    write_text("s.ini", "%s", cases);
    RUN_OK("golden s.ini --update");
    ck_assert_str_eq(RUN_OK("golden s.ini --strict").out, "unused  gone.png\n2 cases: 2 passed\n");
    ck_assert_str_eq(RUN_OK("golden s.ini --filter b").out, "1 case: 1 passed\n");
    write_text("s.ini", "unused-goldens = ignore\n%s", cases);
    ck_assert_str_eq(RUN_OK("golden s.ini").out, "2 cases: 2 passed\n");
    write_text("s.ini", "unused-goldens = fail\n%s", cases);
    EXPECT_CONTAINS(expect_status(1, run("golden s.ini --update")).out,
                    "failed  gone.png: no case uses");
    ck_assert(inode_of("gone.png"));
}
END_TEST

START_TEST(each_view_is_what_render_draws_from_there) {
    static const char *const views[][2] = {{"", ""},
                                           {"-front", "0 --elevation 0"},
                                           {"-back", "180 --elevation 0"},
                                           {"-left", "-90 --elevation 0"},
                                           {"-right", "90 --elevation 0"},
                                           {"-top", "0 --elevation 90"},
                                           {"-bottom", "0 --elevation -90"}};
    static const float tetrahedron[] = {0, 0, 0, 0, 2, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 3,
                                        0, 0, 0, 0, 0, 3, 0, 2, 0, 1, 0, 0, 0, 2, 0, 0, 0, 3};
    write_model(tetrahedron, 4);
    write_text("s.ini", CUBE "[a]\nviews = Default, front back,left, right, top, bottom\n");
    RUN_OK("golden s.ini --update");
    ck_assert_str_eq(RUN_OK("golden s.ini").out, "7 cases: 7 passed\n");
    for (size_t i = 0; i < sizeof views / sizeof *views; i++) {
        RUN_OK("render model.gltf --size 24x24 %s %s -o r.png", i ? "--azimuth" : "", views[i][1]);
        RUN_OK("diff a%s.png r.png", views[i][0]);
    }
    /* The recorded eye must not hide that the case now asks for another. */
    expect_status(1, run("golden s.ini --filter a --azimuth 70"));
}
END_TEST

START_TEST(depth_normals_and_ids_are_goldens) {
    write_crossing_quads("red");
    write_text(
        "s.ini",
        "[a]\nscene = quads.gltf\nsize = 24x24\nimages = depth, normals, ids\ndepth-range = 1,9\n");
    RUN_OK("golden s.ini --update");
    ck_assert_str_eq(RUN_OK("golden s.ini").out, "3 cases: 3 passed\n");
    RUN_OK("render quads.gltf --size 24x24 --depth d.png --depth-range 1,9 --normals n.png --ids "
           "i.png");
    RUN_OK("diff a-depth.png d.png");
    RUN_OK("diff a-normals.png n.png");
    RUN_OK("diff a-ids.png i.png");
    spoil_pixel("a-ids.png", 12, 12, 1);
    EXPECT_CONTAINS(expect_status(1, run("golden s.ini")).out, "a-ids: 1 of 576 pixels differ");
}
END_TEST

/* Seen in parallel, only depth shows that the triangle has moved. */
START_TEST(depth_keeps_its_range) {
    write_model((float[]){-1, -1, 0, 1, -1, 0, 0, 1, 0}, 1);
    write_text("s.ini",
               CUBE "[a]\northo = on\neye = 0,0,4\ntarget = 0,0,0\nimages = color, depth\n");
    RUN_OK("golden s.ini --update");
    ck_assert_str_eq(RUN_OK("golden s.ini").out, "2 cases: 2 passed\n");
    write_model((float[]){-1, -1, 0.001F, 1, -1, 0.001F, 0, 1, 0.001F}, 1);
    const Run result = expect_status(1, run("golden s.ini"));
    EXPECT_CONTAINS(result.out, "failed  a-depth: ");
    EXPECT_CONTAINS(result.out, "1 passed, 1 failed");
    RUN_OK("golden s.ini %s", _i ? "--accept" : "--update");
    ck_assert_str_eq(RUN_OK("golden s.ini").out, "2 cases: 2 passed\n");
}
END_TEST

static json_t *read_frames(const char *name) {
    json_t *stats = json_load_file(scratch_path(name).text, 0, NULL),
           *frames = json_incref(json_object_get(stats, "frames"));
    json_decref(stats);
    return frames;
}

START_TEST(each_frame_has_the_pixels_and_figures_of_render) {
    static const char *const chosen[] = {"all", "3, 1"};
    RUN_OK("render builtin:ui --size 48x32 --gpu mali-g71 --fps 4 --frames 4 -o r{frame}.png "
           "--stats r.json");
    write_text("s.ini",
               "[a]\nscene = builtin:ui\nsize = 48x32\ngpu = mali-g71\nfps = 4\nframes = "
               "4\ncheck-frames = %s\n",
               chosen[_i]);
    RUN_OK("golden s.ini --update");
    RUN_OK("golden s.ini --stats s.json --threads 1");
    json_t *rendered = read_frames("r.json"), *checked = read_frames("s.json");
    ck_assert_uint_eq(json_array_size(checked), _i ? 2 : 4);
    for (size_t i = 0; i < json_array_size(checked); i++) {
        const size_t frame = _i ? 2 * i + 1 : i;
        json_object_del(json_array_get(checked, i), "run");
        ck_assert_msg(json_equal(json_array_get(checked, i), json_array_get(rendered, frame)),
                      "frame %zu", frame);
        RUN_OK("diff a-%zu.png r%zu.png", frame, frame);
    }
    json_decref(rendered);
    json_decref(checked);
    spoil_pixel("a-1.png", 0, 0, 1);
    EXPECT_CONTAINS(expect_status(1, run("golden s.ini")).out, "failed  a-1: 1 of");
}
END_TEST

START_TEST(a_command_is_only_split) {
    Pool pool = {0};
    char **words;
    ck_assert(launch_split(&pool, "'.\\my game'  a\"b c\"d $HOME *\t'' '|' x\\y", &words, NULL));
    static const char *const expected[] = {"./my game", "ab cd", "$HOME", "*", "", "|", "x\\y"};
    for (size_t i = 0; i < sizeof expected / sizeof *expected; i++)
        ck_assert_str_eq(*words++, expected[i]);
    ck_assert_ptr_null(*words);
    pool_free(&pool);
}
END_TEST

/* Their names would be patterns, if no such files existed. */
START_TEST(names_that_format_1_took_as_they_are_stay_so) {
    write_cube(1);
    copy_scratch("model.gltf", "m[1]{x.gltf");
    write_text(
        "s.ini",
        "size = 8x8\n[a]\nscene = m[1]{x.gltf\n[b]\nscene = model.gltf\nexpected = {frame}*.PNG\n");
    RUN_OK("golden s.ini --update");
    ck_assert(inode_of("a.png") && inode_of("{frame}*.PNG"));
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_pattern_matches_by_its_rules, 0,
                        sizeof patterns / sizeof *patterns);
    tcase_add_test(tests, folders_are_spanned_as_a_full_search_would);
    tcase_add_test(tests, a_pattern_follows_its_folder);
    tcase_add_test(tests, only_what_nothing_reads_is_unused);
    tcase_add_test(tests, each_view_is_what_render_draws_from_there);
    tcase_add_test(tests, depth_normals_and_ids_are_goldens);
    tcase_add_loop_test(tests, depth_keeps_its_range, 0, 2);
    tcase_add_loop_test(tests, each_frame_has_the_pixels_and_figures_of_render, 0, 2);
    tcase_add_test(tests, a_command_is_only_split);
    tcase_add_test(tests, names_that_format_1_took_as_they_are_stay_so);
}
