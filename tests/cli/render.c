/* The pictures, statistics and timings of `render` and `bench`. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>
#include <xxhash.h>

#include "tests/cli/run.h"
#include "tilewright/settings.h"

#define RENDER "render model.gltf -o out.png "

/* The white pixels of a picture, and the box around them. */
typedef struct Blot {
    int count, left, right, top, bottom;
} Blot;

static Blot find_blot(const char *name) {
    tw_pixels picture = read_picture(name);
    Blot blot = {0, (int)picture.width, -1, (int)picture.height, -1};
    for (int y = 0; y < (int)picture.height; y++) {
        for (int x = 0; x < (int)picture.width; x++) {
            if (picture_row(&picture, (uint32_t)y)[x * 4] != 255) continue;
            if (blot.count++ == 0) blot.top = y;
            blot.bottom = y;
            if (x < blot.left) blot.left = x;
            if (x > blot.right) blot.right = x;
        }
    }
    picture_free(&picture);
    return blot;
}

/* Whole, with a margin on every side, and near the edge on at least one. */
static void expect_framed(Blot blot, int width, int height) {
    ck_assert(blot.left > 0 && blot.top > 0 && blot.right < width - 1 && blot.bottom < height - 1);
    double across = fmin(blot.left, width - 1 - blot.right) / width;
    double down = fmin(blot.top, height - 1 - blot.bottom) / height;
    ck_assert_double_lt(fmin(across, down), 0.08);
}

START_TEST(odd_sizes_are_exact) {
    static const uint32_t sizes[][2] = {{1, 1}, {17, 33}, {960, 540}, {16384, 1}};
    write_cube(1);
    RUN_OK(RENDER "--size 5x5 --size=%ux%u", sizes[_i][0], sizes[_i][1]);
    tw_pixels picture = read_picture("out.png");
    ck_assert(picture.width == sizes[_i][0] && picture.height == sizes[_i][1]);
    picture_free(&picture);
}
END_TEST

START_TEST(cubes_of_any_size_are_framed_alike) {
    int width = _i ? 60 : 160, height = 90;
    write_cube(1);
    RUN_OK(RENDER "--size %dx%d", width, height);
    Blot unit = find_blot("out.png");
    expect_framed(unit, width, height);
    for (int large = 0; large < 2; large++) {
        write_cube(large ? 1e6 : 1e-6);
        RUN_OK(RENDER "--size %dx%d", width, height);
        Blot scaled = find_blot("out.png");
        ck_assert_mem_eq(&scaled, &unit, sizeof unit);
    }
}
END_TEST

START_TEST(what_is_left_out_is_fitted) {
    static const char *const cameras[] = {
        "--eye 1500,1000,2000", "--eye 0,3000,0", "--eye 0,-3000,0",
        "--target 200,0,0",     "--near 10",      "--far 1e5",
        "--far 1e30",           "--fov 5",        "--fov 100",
    };
    write_cube(1000);
    RUN_OK(RENDER "--size 64x64 %s", cameras[_i]);
    Blot blot = find_blot("out.png");
    ck_assert_int_gt(blot.count, 64 * 64 / 8);
    ck_assert(blot.left > 0 && blot.top > 0 && blot.right < 63 && blot.bottom < 63);
}
END_TEST

START_TEST(a_given_plane_clips) {
    write_cube(1);
    RUN_OK(RENDER "--size 16x16 --near 1000");
    ck_assert_int_eq(find_blot("out.png").count, 0);
    RUN_OK(RENDER "--size 16x16 --far 0.001");
    ck_assert_int_eq(find_blot("out.png").count, 0);
    expect_trouble(RENDER "--size 8192x8192 --msaa 16", "passes the limit of 536870912 samples");
    expect_trouble(RENDER "--near 2 --far 2", "--near must be less than --far");
    expect_trouble(RENDER "--eye 1,2,3 --target 1,2,3", "--eye and --target");
}
END_TEST

START_TEST(an_eye_inside_sees_the_walls) {
    write_cube(-2); /* inside out */
    RUN_OK(RENDER "--size 32x32 --eye %s", _i ? "0,0,0" : "0.9,0.2,-0.5");
    ck_assert_int_eq(find_blot("out.png").count, 32 * 32);
}
END_TEST

START_TEST(a_nan_vertex_spoils_only_its_triangle) {
    const float positions[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 50, 0, 0, NAN, 0, 0, 50, 50, 0};
    write_model(positions, 1);
    RUN_OK("render model.gltf -o good.png --size 64x64");
    /* The fit holds from every side, so it is tight when the triangle's foot points at the eye. */
    RUN_OK("render model.gltf -o turned.png --size 64x64 --frames 2 --orbit 45");
    expect_framed(find_blot("turned.png"), 64, 64);
    ck_assert_int_gt(find_blot("good.png").count, 64 * 64 / 8);
    write_model(positions, 2);
    Run result = run(RENDER "--size 64x64");
    ck_assert_int_eq(result.status, 0);
    EXPECT_CONTAINS(result.err, "warning: model.gltf: skipping 1 triangle");
    RUN_OK("diff good.png out.png");
}
END_TEST

START_TEST(an_empty_scene_is_the_background) {
    static const char text[] = "{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{}]}";
    write_scratch("model.gltf", text, sizeof text - 1);
    Run result = run(RENDER "--size 1x1 --background %s", _i ? "1280fE40" : "#1280fe");
    ck_assert_int_eq(result.status, 0);
    EXPECT_CONTAINS(result.err, "nothing to draw");
    tw_pixels picture = read_picture("out.png");
    ck_assert_mem_eq(picture.data, _i ? "\x12\x80\xFE\x40" : "\x12\x80\xFE\xFF", 4);
    picture_free(&picture);
}
END_TEST

START_TEST(a_truncated_model_gives_no_image) {
    write_cube(1);
    ck_assert_int_eq(truncate(scratch_path(_i ? "model.bin" : "model.gltf").text, 100), 0);
    expect_trouble(RENDER, "error: model.gltf: ");
    ck_assert_int_eq(count_scratch_files(), 2);
}
END_TEST

START_TEST(the_orbit_is_counter_clockwise_from_above) {
    /* It faces +X, which an eye that starts on +Z reaches after a quarter turn. */
    const float positions[] = {0, 0, 0, 0, 0, -1, 0, 1, 0};
    write_model(positions, 1);
#define ORBIT "render model.gltf --size 32x32 --target 0,0,0 --eye "
    RUN_OK(ORBIT "0,0,4 --orbit 90 --frames 4 -o {frame}-{frame}.png");
    ck_assert_int_eq(count_scratch_files(), 2 + 4);
    Blot blot = find_blot("1-1.png");
    ck_assert(blot.count > 0 && blot.left == 16 && blot.bottom == 15);
    ck_assert_int_eq(find_blot("3-3.png").count, 0);
    RUN_OK(ORBIT "4,0,0 -o side.png");
    RUN_OK("diff side.png 1-1.png");
    RUN_OK(ORBIT "0,0,4 --orbit -135 --frames 3 -o last.png");
    RUN_OK("diff side.png last.png");
}
END_TEST

START_TEST(frames_follow_the_clock) {
    RUN_OK("render --size 96x54 --time 1 --fps 2 --frames 2 -o {frame}.png");
    RUN_OK("render builtin:atrium --size 96x54 --time 1.5 -o later.png");
    RUN_OK("diff 1.png later.png");
    ck_assert_int_eq(run("diff 0.png 1.png").status, 1);
}
END_TEST

static json_int_t counter(json_t *frame, const char *name) {
    json_t *value = json_object_get(json_object_get(frame, "counters"), name);
    ck_assert_msg(json_is_integer(value), "no counter %s", name);
    return json_integer_value(value);
}

START_TEST(stats_describe_each_frame) {
    write_cube(1);
    Run result = RUN_OK("render model.gltf -o {frame}.png --size 37x21 --frames 2 --orbit 20 "
                        "--stats - --backend %s",
                        tw_backend_describe((tw_backend)_i).name);
    json_t *stats = parse_json(result.out), *frames[2];
    int format, latency = 0;
    ck_assert_int_eq(json_unpack(stats, "{si s?i s[oo!]!}", "format", &format, "latency_frames",
                                 &latency, "frames", &frames[0], &frames[1]),
                     0);
    ck_assert_int_eq(latency, _i == TW_BACKEND_BIFROST);
    Run listed = RUN_OK("list counters");
    ck_assert_int_eq(format, 1);
    for (int f = 0; f < 2; f++) {
        const char *name = f ? "1.png" : "0.png";
        tw_pixels picture = read_picture(name);
        char hash[17];
        snprintf(hash, sizeof hash, "%016" PRIx64,
                 (uint64_t)XXH3_64bits(picture.data, 37 * 21 * 4));
        picture_free(&picture);
        ck_assert_pstr_eq(json_string_value(json_object_get(frames[f], "hash")), hash);
        size_t count = 0;
        for (const char *line = listed.out; *line; line += strcspn(line, "\n") + 1, count++) {
            char word[64];
            snprintf(word, sizeof word, "%.*s", (int)strcspn(line, " "), line);
            ck_assert_int_ge(counter(frames[f], word), 0);
        }
        ck_assert_uint_eq(json_object_size(json_object_get(frames[f], "counters")), count);
        ck_assert_int_eq(counter(frames[f], "triangles_in"), 12);
        ck_assert_int_eq(counter(frames[f], "pixels_covered"), find_blot(name).count);
    }
    json_decref(stats);
}
END_TEST

START_TEST(the_host_changes_nothing) {
    write_cube(1);
    Run plain = RUN_OK(RENDER "--size 70x50 --stats - --threads 1 --isa portable");
    RUN_OK("render model.gltf --size 70x50 --stats stats.json --threads 3");
    expect_file_text("stats.json", plain.out);
}
END_TEST

START_TEST(only_another_backends_setting_warns) {
    write_cube(1);
    RUN_OK(RENDER "--size 8x8 --set tiled-caching=off --backend pascal");
    Run result = run(RENDER "--size 8x8 --backend pascal --set=tiled-caching=off --backend vega");
    ck_assert_int_eq(result.status, 0);
    EXPECT_CONTAINS(result.err, "warning: tiled-caching has no effect on vega");
}
END_TEST

START_TEST(bench_times_the_frames_that_render_draws) {
#define FRAMES "model.gltf --size 40x30 --frames 3 --orbit 7 --backend pascal --isa portable "
    write_cube(1);
    json_t *result = parse_json(RUN_OK("bench " FRAMES "--threads 2 -o bench.png").out);
    double median, least, most, memory;
    int frames, threads;
    const char *backend, *isa, *size;
    ck_assert_int_eq(json_unpack(result, "{sf sf sf sf si si ss ss ss}", "median_ms", &median,
                                 "min_ms", &least, "max_ms", &most, "peak_memory_mb", &memory,
                                 "frames", &frames, "threads", &threads, "backend", &backend, "isa",
                                 &isa, "size", &size),
                     0);
    ck_assert(0 < least && least <= median && median <= most && memory > 0);
    ck_assert(frames == 3 && threads == 2);
    ck_assert_str_eq(backend, "pascal");
    ck_assert_str_eq(isa, "portable");
    ck_assert_str_eq(size, "40x30");
    json_decref(result);
    RUN_OK("render " FRAMES "-o out.png");
    RUN_OK("diff bench.png out.png");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, odd_sizes_are_exact, 0, 4);
    tcase_add_loop_test(tests, cubes_of_any_size_are_framed_alike, 0, 2);
    tcase_add_loop_test(tests, what_is_left_out_is_fitted, 0, 9);
    tcase_add_test(tests, a_given_plane_clips);
    tcase_add_loop_test(tests, an_eye_inside_sees_the_walls, 0, 2);
    tcase_add_test(tests, a_nan_vertex_spoils_only_its_triangle);
    tcase_add_loop_test(tests, an_empty_scene_is_the_background, 0, 2);
    tcase_add_loop_test(tests, a_truncated_model_gives_no_image, 0, 2);
    tcase_add_test(tests, the_orbit_is_counter_clockwise_from_above);
    tcase_add_test(tests, frames_follow_the_clock);
    tcase_add_loop_test(tests, stats_describe_each_frame, 0, TW_BACKEND_COUNT);
    tcase_add_test(tests, the_host_changes_nothing);
    tcase_add_test(tests, only_another_backends_setting_warns);
    tcase_add_test(tests, bench_times_the_frames_that_render_draws);
}
