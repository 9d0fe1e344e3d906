/* The ETC2 and EAC decoders against llvmpipe's. */
#include "tests/images/llvmpipe.h"

START_TEST(random_blocks_decode_as_in_llvmpipe) {
    start_llvmpipe();
    tw_compression compression = {(tw_codec)_i, 4, 4};
    expect_same_texels(random_texture(compression, TW_FORMAT_RGBA8, 256), decode_with_llvmpipe, 0);
}
END_TEST

START_TEST(eac_keeps_every_bit_as_in_llvmpipe) {
    start_llvmpipe();
    tw_compression compression = {_i / 2 ? TW_CODEC_EAC_RG11 : TW_CODEC_EAC_R11, 4, 4};
    tw_format format = _i % 2 ? TW_FORMAT_RG16_SNORM : TW_FORMAT_RG16;
    expect_same_texels(random_texture(compression, format, 256), decode_with_llvmpipe, 0);
}
END_TEST

START_TEST(files_decode_as_in_llvmpipe) {
    static const char *const names[] = {"etc1.ktx",       "etc2-rgb.ktx",  "etc2-rgba1.ktx",
                                        "etc2-rgba8.ktx", "etc2-sRGB.ktx", "rgba_mipmap_etc2.ktx2"};
    start_llvmpipe();
    for (int i = 0; i < COUNT(names); i++) {
        expect_same_texels(open_texture(names[i]), decode_with_llvmpipe, 0);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, random_blocks_decode_as_in_llvmpipe, TW_CODEC_ETC2_RGB,
                        TW_CODEC_EAC_RG11 + 1);
    tcase_add_loop_test(tests, eac_keeps_every_bit_as_in_llvmpipe, 0, 4);
    add_asset_test(tests, files_decode_as_in_llvmpipe);
}
