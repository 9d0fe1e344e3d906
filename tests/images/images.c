/* What the block decoders promise without a reference at hand. */
#include <stdlib.h>

#include "raster/codecs/codecs.h"
#include "tests/images/fixtures.h"

static uint64_t hash_texels(uint64_t hash, tw_compression compression, tw_format format) {
    DecodedImage image = random_texture(compression, format, 24);
    uint32_t *texels = unpack(&image.desc, 0);
    for (uint32_t i = 0; i < image.desc.width * image.desc.height; i++) {
        hash = (hash ^ hash >> 32 ^ texels[i]) * 0x100000001B3U;
    }
    free(texels);
    decoded_image_free(&image);
    return hash;
}

/* The value is that of a build that agrees exactly with astcenc 4.2 and llvmpipe. */
START_TEST(decoders_give_the_same_bits_everywhere) {
    uint64_t hash = 0;
    for (uint32_t size = 0; size < CODEC_ASTC_SIZES; size++) {
        hash = hash_texels(hash, codec_astc(size), TW_FORMAT_RGBA8);
        hash = hash_texels(hash, codec_astc(size), TW_FORMAT_RGBA8_SRGB);
    }
    for (tw_codec codec = TW_CODEC_ETC2_RGB; codec <= TW_CODEC_EAC_RG11; codec++) {
        hash = hash_texels(hash, (tw_compression){codec, 4, 4}, TW_FORMAT_RGBA8);
    }
    ck_assert_uint_eq(hash, 1678766516592487080U);
}
END_TEST

START_TEST(illegal_and_hdr_blocks_are_magenta) {
    static const uint8_t blocks[][16] = {
        {0},                                              /* a reserved block mode */
        {0xFC, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF}, /* a constant HDR color */
        {0x42, 0x60, 0x01},                               /* HDR endpoints, mode 11 */
    };
    ck_assert_int_eq(codec_block_is_hdr(codec_astc(0), blocks[_i]), _i > 0);
    for (int srgb = 0; srgb < 2; srgb++) {
        uint32_t texels[17] = {0};
        codec_decode_block(codec_astc(0), srgb ? TW_FORMAT_RGBA8_SRGB : TW_FORMAT_RGBA8, blocks[_i],
                           texels);
        for (int i = 0; i < 16; i++) ck_assert_uint_eq(texels[i], 0xFFFF00FF);
        ck_assert_uint_eq(texels[16], 0);
    }
}
END_TEST

START_TEST(only_real_block_sizes_exist) {
    ck_assert_uint_eq(codec_block_bytes((tw_compression){TW_CODEC_ASTC, 10, 6}), 16);
    ck_assert_uint_eq(codec_block_bytes((tw_compression){TW_CODEC_ASTC, 6, 10}), 0);
    ck_assert_uint_eq(codec_block_bytes((tw_compression){TW_CODEC_ETC2_RGB, 8, 8}), 0);
    ck_assert_uint_eq(codec_block_bytes((tw_compression){TW_CODEC_NONE, 4, 4}), 0);
    ck_assert_uint_eq(codec_level_bytes((tw_compression){TW_CODEC_EAC_R11, 4, 4}, 5, 9), 48);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, decoders_give_the_same_bits_everywhere);
    tcase_add_loop_test(tests, illegal_and_hdr_blocks_are_magenta, 0, 3);
    tcase_add_test(tests, only_real_block_sizes_exist);
    add_container_tests(tests);
    add_jpeg_tests(tests);
    add_png_tests(tests);
    add_scene_tests(tests);
}
