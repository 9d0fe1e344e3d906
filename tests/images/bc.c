/* The BC decoders against llvmpipe's. */
#include "raster/codecs/codecs.h"
#include "tests/images/llvmpipe.h"

enum { BLOCKS_A_SIDE = 256 };

/* llvmpipe approximates the interpolation in 8 bits, so each tolerance is its greatest error. That
   is under two 8-bit steps in the 16-bit formats. s3tc.c makes the exact comparison. */
START_TEST(s3tc_is_close_to_llvmpipe) {
    static const int tolerances[TW_FORMAT_COUNT] = {
        [TW_FORMAT_RGBA8] = 2, [TW_FORMAT_RG16] = 411, [TW_FORMAT_RG16_SNORM] = 465};
    start_llvmpipe();
    tw_compression compression = {(tw_codec)_i, 4, 4};
    for (tw_format format = 0; format < TW_FORMAT_COUNT; format++) {
        if (!tolerances[format] || !codec_decodes_to(compression.codec, format)) continue;
        expect_same_texels(random_texture(compression, format, BLOCKS_A_SIDE), decode_with_llvmpipe,
                           tolerances[format]);
    }
}
END_TEST

/* The blocks take the modes in turn, the reserved ones too. */
START_TEST(every_bptc_mode_decodes_as_in_llvmpipe) {
    start_llvmpipe();
    bool is_bc7 = _i == TW_CODEC_BC7;
    DecodedImage image =
        random_texture((tw_compression){(tw_codec)_i, 4, 4},
                       is_bc7 ? TW_FORMAT_RGBA8 : TW_FORMAT_RGBA16F, BLOCKS_A_SIDE);
    for (size_t i = 0; i < (size_t)BLOCKS_A_SIDE * BLOCKS_A_SIDE; i++) {
        uint8_t *first = (uint8_t *)image.storage + 16 * i;
        *first = (uint8_t)(is_bc7 ? (*first | 1U) << i % 9 : (*first & ~31U) | i % 32);
    }
    expect_same_texels(image, decode_with_llvmpipe, 0);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, s3tc_is_close_to_llvmpipe, TW_CODEC_BC4, TW_CODEC_BC3 + 1);
    tcase_add_loop_test(tests, every_bptc_mode_decodes_as_in_llvmpipe, TW_CODEC_BC7,
                        TW_CODEC_BC6H_SIGNED + 1);
}
