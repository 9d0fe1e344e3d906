/* WebP files, which libwebp's encoder makes here. */
#include <stdlib.h>
#include <string.h>
#include <webp/encode.h>

#include "images/picture.h"
#include "tests/images/fixtures.h"
#include "tests/images/writing.h"

static const uint32_t texels[6] = {0xFF030201, 0x80131211, 0x01232221,
                                   0xFF333231, 0xFE434241, 0xFF535251};

START_TEST(a_lossless_file_gives_its_texels_with_straight_alpha) {
    const File file = write_webp(texels, 3, 2);
    DecodedImage image = decode_file(&file);
    ck_assert(image.desc.width == 3 && image.desc.height == 2);
    ck_assert_mem_eq(image.desc.levels[0], texels, sizeof texels);
    ck_assert_uint_eq(
        image_texel_count(&(StoredImage){.bytes = (uint8_t *)file.bytes, .size = file.size}), 6);
    decoded_image_free(&image);
    tw_pixels picture;
    ck_assert(picture_decode(file.bytes, file.size, &picture, NULL));
    ck_assert_mem_eq(picture.data, texels, sizeof texels);
    picture_free(&picture);
}
END_TEST

static File lossy_file(uint32_t color) {
    uint32_t plain[17 * 9];
    for (int i = 0; i < COUNT(plain); i++) plain[i] = color;
    File file = {0};
    uint8_t *bytes;
    const size_t size = WebPEncodeRGBA((const uint8_t *)plain, 17, 9, 17 * 4, 95, &bytes);
    put(&file, bytes, size);
    WebPFree(bytes);
    return file;
}

START_TEST(a_lossy_file_is_close_and_keeps_its_alpha) {
    const File file = lossy_file(0x602080C0);
    DecodedImage image = decode_file(&file);
    const uint8_t *last =
        (const uint8_t *)image.desc.levels[0] + image_level_bytes(&image.desc, 0) - 4;
    ck_assert_int_le(abs(last[0] - 0xC0) + abs(last[1] - 0x80) + abs(last[2] - 0x20), 8);
    ck_assert_uint_eq(last[3], 0x60);
    decoded_image_free(&image);
}
END_TEST

/* The last byte may be only padding. */
START_TEST(a_file_that_ends_early_is_refused) {
    const File file = _i ? lossy_file(0x602080C0) : write_webp(texels, 3, 2);
    for (size_t size = 12; size + 1 < file.size; size++)
        expect_refusal(file.bytes, size, "truncated");
}
END_TEST

START_TEST(an_animation_is_refused) {
    enum { FLAGS = 20, ANIMATED = 2 };
    File file = lossy_file(0x602080C0);
    file.bytes[FLAGS] |= ANIMATED;
    expect_refusal(file.bytes, file.size, "animated");
}
END_TEST

void add_webp_tests(TCase *tests) {
    tcase_add_test(tests, a_lossless_file_gives_its_texels_with_straight_alpha);
    tcase_add_test(tests, a_lossy_file_is_close_and_keeps_its_alpha);
    tcase_add_loop_test(tests, a_file_that_ends_early_is_refused, 0, 2);
    tcase_add_test(tests, an_animation_is_refused);
}
