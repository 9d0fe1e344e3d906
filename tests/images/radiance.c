/* What the header of a Radiance picture changes. */
#include "images/radiance.h"

#include <string.h>

#include "images/picture.h"
#include "tests/images/fixtures.h"
#include "tests/images/writing.h"

/* Each digit becomes a gray pixel of that value. */
static tw_pixels decode(const char *header, const char *digits) {
    File file = {0};
    put(&file, header, strlen(header));
    for (; *digits; digits++) PUT_WORDS(&file, 136U << 24 | (uint32_t)(*digits - '0') * 0x010101);
    tw_pixels picture;
    tw_error error;
    ck_assert_msg(radiance_decode(file.bytes, file.size, &picture, &error), "%s", error.message);
    return picture;
}

/* Each of these is a picture with 1 2 3 above 4 5 6. */
static const char *const orders[][2] = {
    {"#?RADIANCE\n\n-Y 2 +X 3\n", "123456"},
    {"#?RADIANCE\n\n+Y 2 +X 3\n", "456123"},
    {"#?RADIANCE\n\n-Y 2 -X 3\n", "321654"},
    {"#?RADIANCE\n\n+Y 2 -X 3\n", "654321"},
    {"#?RADIANCE\n\n+X 3 -Y 2\n", "142536"},
    {"#?RADIANCE\n\n+X 3 +Y 2\n", "415263"},
    {"#?RADIANCE\n\n-X 3 -Y 2\n", "362514"},
    {"#?RADIANCE\n\n-X 3 +Y 2\n", "635241"},
    {"#?RGBE\r\nFORMAT=32-bit_rle_rgbe\r\n\r\n-Y 2 +X 3\r\n", "123456"},
};

START_TEST(every_order_gives_the_same_picture) {
    tw_pixels picture = decode(orders[_i][0], orders[_i][1]);
    ck_assert(picture.width == 3 && picture.height == 2);
    for (int i = 0; i < 6; i++)
        ck_assert_float_eq(((const float *)picture.data)[3 * i], (float)i + 1);
    picture_free(&picture);
}
END_TEST

START_TEST(exposures_multiply_and_are_divided_out) {
    tw_pixels picture = decode("#?RADIANCE\nEXPOSURE=8\n# EXPOSURE=3\nEXPOSURE= 5e-1\nEXPOSURE=0\n"
                               "COLORCORR=1 2 0.5\n\n-Y 1 +X 1\n",
                               "8");
    const float *rgb = picture.data;
    ck_assert(rgb[0] == 2 && rgb[1] == 1 && rgb[2] == 4);
    picture_free(&picture);
}
END_TEST

void add_radiance_tests(TCase *tests) {
    tcase_add_loop_test(tests, every_order_gives_the_same_picture, 0, COUNT(orders));
    tcase_add_test(tests, exposures_multiply_and_are_divided_out);
}
