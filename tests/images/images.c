/* What the block decoders promise without a reference at hand. */
#include <stdlib.h>
#include <string.h>

#include "raster/codecs/codecs.h"
#include "tests/images/fixtures.h"

static uint64_t hash_texels(uint64_t hash, tw_compression compression, tw_format format) {
    DecodedImage image = random_texture(compression, format, 24);
    uint32_t *texels = unpack(&image.desc, 0);
    for (size_t i = 0; i < unpacked_words(&image.desc, 0); i++) {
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

/* The value is that of a build that passes the comparisons in bc.c, etc2.c and s3tc.c. */
START_TEST(bc_and_wide_eac_give_the_same_bits_everywhere) {
    uint64_t hash = 0;
    for (tw_codec codec = TW_CODEC_EAC_R11; codec <= TW_CODEC_BC6H_SIGNED; codec++) {
        for (tw_format format = 0; format < TW_FORMAT_COUNT; format++) {
            if (!codec_decodes_to(codec, format)) continue;
            hash = hash_texels(hash, (tw_compression){codec, 4, 4}, format);
        }
    }
    ck_assert_uint_eq(hash, 14218210885702594275U);
}
END_TEST

START_TEST(reserved_bptc_modes_are_black) {
    uint8_t block[16];
    uint32_t words[32];
    memset(block, 0xFF, sizeof block);
    for (block[0] = 19; block[0] < 32; block[0] += 4) {
        for (tw_codec codec = TW_CODEC_BC6H; codec <= TW_CODEC_BC6H_SIGNED; codec++) {
            memset(words, 0xFF, sizeof words);
            codec_decode_block((tw_compression){codec, 4, 4}, TW_FORMAT_RGBA16F, block, words);
            for (int i = 0; i < 32; i++) ck_assert_uint_eq(words[i], i % 2 ? 0x3C000000 : 0);
        }
    }
    block[0] = 0;
    codec_decode_block((tw_compression){TW_CODEC_BC7, 4, 4}, TW_FORMAT_RGBA8, block, words);
    for (int i = 0; i < 16; i++) ck_assert_uint_eq(words[i], 0);
}
END_TEST

START_TEST(codecs_decode_to_their_formats_alone) {
    const uint64_t bytes = 1 << TW_FORMAT_RGBA8 | 1 << TW_FORMAT_RGBA8_SRGB;
    const uint64_t any = bytes | 1 << TW_FORMAT_RG16 | 1 << TW_FORMAT_RG16_SNORM;
    const uint64_t halves = 1 << TW_FORMAT_RGBA16F;
    /* These are in the order of tw_codec, and the last is past its end. */
    const uint64_t expected[] = {0,     bytes, bytes, bytes, bytes, any,    any,    any, any,
                                 bytes, bytes, bytes, bytes, bytes, halves, halves, 0};
    for (int codec = 0; codec < COUNT(expected); codec++) {
        for (tw_format format = 0; format <= TW_FORMAT_COUNT; format++) {
            ck_assert_uint_eq(codec_decodes_to((tw_codec)codec, format),
                              expected[codec] >> format & 1);
        }
    }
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
    ck_assert_uint_eq(codec_block_bytes((tw_compression){TW_CODEC_BC7, 8, 8}), 0);
    ck_assert_uint_eq(codec_block_bytes((tw_compression){TW_CODEC_NONE, 4, 4}), 0);
    ck_assert_uint_eq(codec_level_bytes((tw_compression){TW_CODEC_EAC_R11, 4, 4}, 5, 9), 48);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, decoders_give_the_same_bits_everywhere);
    tcase_add_test(tests, bc_and_wide_eac_give_the_same_bits_everywhere);
    tcase_add_test(tests, reserved_bptc_modes_are_black);
    tcase_add_test(tests, codecs_decode_to_their_formats_alone);
    tcase_add_loop_test(tests, illegal_and_hdr_blocks_are_magenta, 0, 3);
    tcase_add_test(tests, only_real_block_sizes_exist);
    add_container_tests(tests);
    add_etc1s_tests(tests);
    add_fallback_tests(tests);
    add_jpeg_tests(tests);
    add_png_tests(tests);
    add_radiance_tests(tests);
    add_s3tc_tests(tests);
    add_scene_tests(tests);
    add_uastc_tests(tests);
    add_webp_tests(tests);
}
