/* tw_hdr_read, through the shared library. */
#include "tests/cli/run.h"
#include "tilewright/model.h"

#define HEADER "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n"
#define WRITE(text) write_scratch("sky.hdr", text, sizeof(text) - 1)

static void expect_pixels(TestPath path, uint32_t width, uint32_t height, const float *expected) {
    tw_pixels picture;
    tw_error error;
    ck_assert_msg(tw_hdr_read(path.text, &picture, &error), "%s", error.message);
    ck_assert_int_eq(picture.format, TW_FORMAT_RGBA32F);
    ck_assert(picture.width == width && picture.height == height);
    ck_assert_uint_eq(picture.row_bytes, width * 4 * sizeof(float));
    ck_assert(memcmp(picture.data, expected, picture.row_bytes * height) == 0);
    tw_hdr_free(&picture);
    ck_assert_ptr_null(picture.data);
}

/* A channel is its byte times two to the power of the fourth byte less 136. */
START_TEST(plain_rows_are_read_from_the_top) {
    expect_pixels(WRITE(HEADER "-Y 2 +X 2\n"
                               "\x80\x40\x20\x81\x80\x00\x00\x8B"
                               "\x09\x09\x09\x00\x00\x00\x80\x7F"),
                  2, 2, (float[]){1, 0.5F, 0.25F, 1, 1024, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0.25F, 1});
}
END_TEST

START_TEST(runs_are_expanded) {
    float expected[8][4];
    for (int x = 0; x < 8; x++)
        memcpy(expected[x], (float[]){x < 4 ? 16 : 32, 2, 3, 1}, sizeof expected[x]);
    expect_pixels(WRITE(HEADER "-Y 1 +X 8\n"
                               "\x02\x02\x00\x08\x84\x10\x84\x20\x88\x02\x88\x03\x88\x88"),
                  8, 1, (const float *)expected);
}
END_TEST

static void expect_refusal(TestPath path, tw_status status, const char *cause) {
    tw_error error;
    tw_pixels picture = {&error, 1, 1, 1, TW_FORMAT_R8};
    ck_assert(!tw_hdr_read(path.text, &picture, &error));
    ck_assert_int_eq(error.status, status);
    EXPECT_CONTAINS(error.message, path.text);
    EXPECT_CONTAINS(error.message, cause);
    ck_assert(!picture.data && !picture.width);
    tw_hdr_free(&picture);
    ck_assert(!tw_hdr_read(path.text, &picture, NULL));
}

START_TEST(a_bad_file_is_named) {
    expect_refusal(scratch_path("missing.hdr"), TW_ERROR_SYSTEM, "No such file");
    expect_refusal(WRITE(""), TW_ERROR_INVALID, "not a Radiance");
    expect_refusal(WRITE("\x89PNG\r\n\x1A\n"), TW_ERROR_INVALID, "not a Radiance");
    expect_refusal(WRITE(HEADER "+Y 1 -Y 1\nabcd"), TW_ERROR_INVALID, "-Y HEIGHT +X WIDTH");
    expect_refusal(WRITE(HEADER "-Y 0 +X 1\n"), TW_ERROR_INVALID, "the header");
    expect_refusal(WRITE(HEADER "-Y 1 +X 16385\n"), TW_ERROR_UNSUPPORTED, "16384x8192");
    expect_refusal(WRITE(HEADER "-Y 2 +X 1\nabcd"), TW_ERROR_INVALID, "cut short");
    expect_refusal(WRITE(HEADER "-Y 1 +X 8\n\x02\x02\x00\x08\x88\x10"), TW_ERROR_INVALID,
                   "cut short");
}
END_TEST

START_TEST(nulls_are_refused) {
    tw_pixels picture;
    tw_error error;
    ck_assert(!tw_hdr_read(NULL, &picture, &error));
    EXPECT_CONTAINS(error.message, "needs a path");
    ck_assert(!tw_hdr_read(WRITE(HEADER "-Y 1 +X 1\nabcd").text, NULL, &error));
    ck_assert_int_eq(error.status, TW_ERROR_INVALID);
    tw_hdr_free(&picture);
    tw_hdr_free(NULL);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, plain_rows_are_read_from_the_top);
    tcase_add_test(tests, runs_are_expanded);
    tcase_add_test(tests, a_bad_file_is_named);
    tcase_add_test(tests, nulls_are_refused);
}
