/* A file of a released format opens for ever, and a damaged one is refused or plays safely. These
   need no GLSL compiler. */
#include <stdlib.h>

#include "base/file.h"
#include "capture/file.h"
#include "tests/capture/plays.h"

#define RELEASED source_path("tests/capture/released/format-1.capture").text

START_TEST(format_1_opens_whole_and_gives_its_pixels) {
    tw_context *context = new_context();
    Capture *capture = load_capture(RELEASED, context);
    const CaptureContents *all = capture_contents(capture);
    ck_assert_uint_eq(all->width, 360);
    ck_assert_uint_eq(all->height, 24);
    ck_assert_uint_eq(all->pass_count, 16);
    ck_assert_uint_eq(all->draw_count, 20);
    ck_assert_uint_eq(all->dispatch_count, 2);
    ck_assert_uint_eq(all->transfer_count, 15);
    ck_assert_uint_eq(all->mesh_count, 4);
    for (int gpu = 0; gpu < TESTED_GPU_COUNT; gpu++)
        ck_assert_uint_eq(play_capture(capture, context, tested_gpu(gpu)).hash,
                          9586867165313194018U);
    capture_destroy(capture);
    tw_context_destroy(context);
}
END_TEST

static void expect_refused(const char *path, CaptureLimits limits, const char *words) {
    tw_error error;
    tw_context *context = new_context();
    EXPECT(!capture_load(path, context, limits, &error), "it was not refused with '%s'", words);
    EXPECT(strstr(error.message, words), "'%s' lacks '%s'", error.message, words);
    tw_context_destroy(context);
}

START_TEST(a_damaged_or_newer_file_says_so) {
    const CaptureLimits limits = capture_limits(1);
    uint8_t *bytes;
    size_t size;
    ck_assert(file_read(RELEASED, &bytes, &size, NULL));
    for (size_t cut = 8; cut < size; cut += cut < 32 || cut + 97 >= size ? 1 : 97)
        expect_refused(write_scratch("frame", bytes, cut).text, limits, "the capture is cut short");
    expect_refused(write_scratch("frame", bytes, size + 1).text, limits,
                   "something follows its end");
    bytes[size / 2] ^= 16;
    expect_refused(write_scratch("frame", bytes, size).text, limits, "the capture is corrupt");
    bytes[8] = CAPTURE_FORMAT + 1;
    expect_refused(write_scratch("frame", bytes, size).text, limits, "needs a newer Tilewright");
    ck_assert(capture_file_is(scratch_path("frame").text));
    bytes[1] = 'P';
    expect_refused(write_scratch("frame", bytes, size).text, limits, "it is not a capture");
    ck_assert(!capture_file_is(scratch_path("frame").text) &&
              !capture_file_is(scratch_path(".").text));
    free(bytes);
}
END_TEST

START_TEST(each_limit_is_named) {
#define EXPECT_LIMIT(field, value, words) \
    do { \
        CaptureLimits limits = capture_limits(1); \
        limits.field = value; \
        expect_refused(RELEASED, limits, words ", and the limit is " #value "; --allowance"); \
    } while (0)
    EXPECT_LIMIT(stream_bytes, 1000, "bytes once it is decompressed");
    EXPECT_LIMIT(memory_bytes, 100000, "bytes in memory");
    EXPECT_LIMIT(pipelines, 3, "pipelines");
    EXPECT_LIMIT(vertices, 50, "drawn vertices");
    EXPECT_LIMIT(invocations, 2, "invocations of compute shaders");
    EXPECT_LIMIT(samples, 5000, "samples in its passes and transfers");
    ck_assert_uint_eq(capture_limits(0.5).pipelines * 2, capture_limits(0).pipelines);
}
END_TEST

static void damage(CaptureStream *stream, TestRandom *random) {
    for (uint32_t changes = 1 + random_below(random, 3); changes--;) {
        uint8_t *byte = &stream->bytes[random_below(random, (uint32_t)stream->size)];
        const uint32_t kind = random_below(random, 3);
        *byte = (uint8_t)(kind == 0   ? *byte + 1U
                          : kind == 1 ? random_below(random, 16)
                                      : random_bits(random));
    }
    if (!random_below(random, 20)) stream->size = random_below(random, (uint32_t)stream->size);
}

START_TEST(a_damaged_stream_is_refused_or_plays) {
    enum { TRIES = 150 };
    const GpuOptions gpu = tested_gpu(_i);
    CaptureLimits limits = capture_limits(1e-4);
    limits.memory_bytes = 1 << 24;
    limits.pipelines = 100;
    CaptureStream original;
    ck_assert(capture_file_read(RELEASED, UINT32_MAX, &original, NULL));
    tw_context *context = new_context();
    uint8_t *bytes = malloc(original.size);
    TestRandom random = {(uint64_t)_i};
    uint32_t played = 0;
    for (int i = 0; i < TRIES; i++) {
        CaptureStream stream = {memcpy(bytes, original.bytes, original.size), original.size};
        damage(&stream, &random);
        tw_error error = {.status = TW_OK};
        Capture *capture = capture_from_stream(&stream, context, limits, &error);
        PassRunner *runner =
            capture ? runner_create(context, capture_source(capture), &error) : NULL;
        const bool plays =
            runner && runner_configure(runner, &gpu, &error) && runner_play(runner, NULL, &error);
        EXPECT(plays || (error.status && *error.message), "a refusal gives no cause");
        EXPECT(plays || !capture || strstr(error.message, "may never end"),
               "it was only refused as it played: %s", error.message);
        played += plays;
        runner_destroy(runner);
        capture_destroy(capture);
    }
    ck_assert_msg(played > TRIES / 10 && played < TRIES - TRIES / 10, "%u played", played);
    free(bytes);
    free(original.bytes);
    tw_context_destroy(context);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, format_1_opens_whole_and_gives_its_pixels);
    tcase_add_test(tests, a_damaged_or_newer_file_says_so);
    tcase_add_test(tests, each_limit_is_named);
    tcase_add_loop_test(tests, a_damaged_stream_is_refused_or_plays, 0, TESTED_GPU_COUNT);
}
