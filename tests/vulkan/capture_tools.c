/* Every command that takes a scene takes a program's capture. */
#include <stdio.h>

#include "tests/vulkan/deferred.h"
#include "tests/vulkan/replays.h"

enum { WIDTH = 96, HEIGHT = 64 };

static void draw_deferred(void) {
    run_deferred_program((DeferredProgram){WIDTH, HEIGHT, .frames = 2, .has_labels = true});
}

/* Its name is that of a model, since only its content counts. */
static void make_capture(void) {
    capture_program("", draw_deferred);
    ck_assert(!rename(scratch_path("frame.capture").text, scratch_path("frame.glb").text));
    RUN_OK("render frame.glb -o plain.png");
}

static tw_extent size_of(const char *name) {
    tw_pixels picture = read_picture(name);
    const tw_extent size = {.width = picture.width, .height = picture.height};
    picture_free(&picture);
    return size;
}

START_TEST(render_inspects_a_capture_at_its_own_size) {
    make_capture();
    RUN_OK("render frame.glb --backend bifrost --frames 3 -o {frame}.png");
    RUN_OK("diff 0.png plain.png");
    RUN_OK("diff 2.png plain.png");
    RUN_OK("render frame.glb --overlay overdraw -o heat.png");
    ck_assert(size_of("heat.png").width == WIDTH && run("diff heat.png plain.png").status == 1);
    RUN_OK("render frame.glb --pass 1 -o shadow.png");
    ck_assert_uint_eq(size_of("shadow.png").height, 128);
    EXPECT_CONTAINS(RUN_OK("render frame.glb --pixel 48,40").out, "glow");
    EXPECT_CONTAINS(RUN_OK("render frame.glb --pass 3 --pixel 48,40").out, "floor");
    expect_trouble("render frame.glb --pixel 96,0", "whose last is 95,63");
    RUN_OK("render frame.glb --replay 3 -o replay{frame}.png");
    ck_assert_int_eq(run("diff replay0.png replay2.png").status, 1);
}
END_TEST

START_TEST(backends_side_by_side_each_show_the_whole_capture) {
    make_capture();
    RUN_OK("render frame.glb --compare vega,bifrost,pascal,immediate -o all.png");
    tw_pixels all = read_picture("all.png"), plain = read_picture("plain.png"), corner = all;
    ck_assert(all.width > 2 * WIDTH && all.height > 2 * HEIGHT);
    corner.data = (uint32_t *)picture_row(&all, all.height - HEIGHT) + all.width - WIDTH;
    corner.width = WIDTH;
    corner.height = HEIGHT;
    ck_assert_uint_eq(picture_compare(&corner, &plain, 0).pixels, 0);
    picture_free(&all);
    picture_free(&plain);
}
END_TEST

START_TEST(an_option_for_models_is_never_passed_over_in_silence) {
    static const char *const options[][2] = {
        {"--size 8x8", "--size"},     {"--msaa 4", "--msaa"},    {"--eye 1,2,3", "--eye"},
        {"--shader lit", "--shader"}, {"--time 1", "--time"},    {"--lights 3", "--lights"},
        {"--stereo", "--stereo"},     {"--set fp16=on", "fp16"}, {"--orbit 9", "--orbit"}};
    make_capture();
    for (uint32_t i = 0; i < LENGTH_OF(options); i++) {
        const Run result = run("render frame.glb %s -o other.png", options[i][0]);
        ck_assert_int_eq(result.status, 0);
        EXPECT_CONTAINS(result.err, options[i][1]);
        EXPECT_CONTAINS(result.err, "has no effect on a capture");
        RUN_OK("diff other.png plain.png");
    }
    ck_assert_int_eq(run("render frame.glb --msaa 4 --strict -o other.png").status, 2);
    EXPECT_CONTAINS(run("profile frame.glb --gpu mali-g71 --sweep msaa=1,4").err, "--msaa has no");
    expect_trouble("render frame.glb --depth depth.png", "only a model has --depth");
    expect_trouble("render frame.glb -o frame.glb", "the scene itself");
}
END_TEST

static json_int_t color_bytes_written(const json_t *frames, size_t index) {
    json_int_t bytes;
    ck_assert(!json_unpack(json_array_get(frames, index), "{s{s{sI}}}", "bytes", "color", "written",
                           &bytes));
    return bytes;
}

START_TEST(profile_and_bench_take_a_capture) {
    make_capture();
    EXPECT_CONTAINS(RUN_OK("bench frame.glb --frames 2").out, "96x64");
    EXPECT_CONTAINS(RUN_OK("profile frame.glb --gpu gtx1080").out, "96x64");
    RUN_OK("profile frame.glb -o page.html");
    json_t *stats = parse_json(
        RUN_OK("profile frame.glb --gpu mali-g71 --sweep compression=on,off,on --stats -").out);
    const json_t *frames = json_object_get(stats, "frames");
    ck_assert_int_lt(color_bytes_written(frames, 0), color_bytes_written(frames, 1));
    ck_assert_int_eq(color_bytes_written(frames, 0), color_bytes_written(frames, 2));
    json_decref(stats);
}
END_TEST

START_TEST(a_suite_checks_a_capture) {
    static const char suite[] = "scene = frame.glb\n"
                                "[first]\n"
                                "[phone]\ngpu = mali-g71\nbudget = dram_bytes >= 1\n",
                      other[] = "scene = frame.glb\n[first]\n[sized]\nsize = 8x8\n";
    make_capture();
    write_scratch("suite.ini", suite, sizeof suite - 1);
    RUN_OK("golden suite.ini --update");
    RUN_OK("golden suite.ini --backend pascal");
    RUN_OK("diff phone.png plain.png");
    RUN_OK("render frame.glb --overlay overdraw -o first.png");
    ck_assert_int_eq(run("golden suite.ini").status, 1);
    write_scratch("other.ini", other, sizeof other - 1);
    EXPECT_CONTAINS(run("golden other.ini --update --threads 1").err, "sized: --size has no");
}
END_TEST

/* The spheres move. They are drawn to a G-buffer, which two draws over the whole screen then light
   and filter. */
START_TEST(changed_pixels_are_blamed_through_later_passes) {
    static const char suite[] = "[a]\nscene = frame.capture\ntolerance = 24\n";
    write_scratch("s.ini", suite, sizeof suite - 1);
    capture_program("", draw_deferred);
    RUN_OK("golden s.ini --update");
    capture_program("TILEWRIGHT_CAPTURE_FRAME=1", draw_deferred);
    const Run result = run("golden s.ini");
    const char *first = strstr(result.out, " on draw ");
    ck_assert_msg(first && first == strstr(result.out, " on draw 3.2 'spheres' of pass 'Scene'"),
                  "%.900s", result.out);
}
END_TEST

void add_tests(TCase *tests) {
    prepare_tests(tests);
    tcase_add_test(tests, render_inspects_a_capture_at_its_own_size);
    tcase_add_test(tests, backends_side_by_side_each_show_the_whole_capture);
    tcase_add_test(tests, an_option_for_models_is_never_passed_over_in_silence);
    tcase_add_test(tests, profile_and_bench_take_a_capture);
    tcase_add_test(tests, a_suite_checks_a_capture);
    tcase_add_test(tests, changed_pixels_are_blamed_through_later_passes);
}
