/* BC1 to BC5 against the specification's formulas, evaluated in doubles. */
#include <math.h>
#include <string.h>

#include "raster/codecs/codecs.h"
#include "tests/images/fixtures.h"

static int bits_at(const uint8_t *bytes, int start, int count) {
    int value = 0;
    for (int i = 0; i < count; i++) value |= (bytes[(start + i) / 8] >> (start + i) % 8 & 1) << i;
    return value;
}

/* Codes 0 and 1 are the endpoints, and the later ones divide the way between them evenly. */
static double mix(double first, double second, int code, int parts) {
    if (code < 2) return code ? second : first;
    return ((parts + 1 - code) * first + (code - 1) * second) / parts;
}

static void color_at(const uint8_t *bytes, tw_codec codec, int texel, double *rgba) {
    static const int starts[] = {11, 5, 0}, sizes[] = {5, 6, 5};
    int code = bits_at(bytes, 32 + 2 * texel, 2);
    bool has_four = codec == TW_CODEC_BC2 || codec == TW_CODEC_BC3 ||
                    bits_at(bytes, 0, 16) > bits_at(bytes, 16, 16);
    if (!has_four && code == 3) {
        rgba[3] = codec == TW_CODEC_BC1_RGB;
        return;
    }
    for (int i = 0; i < 3; i++) {
        rgba[i] = mix(bits_at(bytes, starts[i], sizes[i]), bits_at(bytes, 16 + starts[i], sizes[i]),
                      code, has_four ? 3 : 2) /
                  ((1 << sizes[i]) - 1);
    }
}

static double channel_at(const uint8_t *bytes, bool is_signed, int texel) {
    int code = bits_at(bytes, 16 + 3 * texel, 3);
    double first = is_signed ? (int8_t)bytes[0] : bytes[0];
    double second = is_signed ? (int8_t)bytes[1] : bytes[1];
    double one = is_signed ? 127 : 255;
    if (first <= second && code >= 6) return code == 7 ? 1 : is_signed ? -1 : 0;
    return mix(fmax(first / one, -1), fmax(second / one, -1), code, first > second ? 7 : 5);
}

static uint32_t texel_at(const uint8_t *block, tw_codec codec, tw_format format, int texel) {
    bool is_signed = format == TW_FORMAT_RG16_SNORM;
    double rgba[4] = {0, 0, 0, 1};
    if (codec == TW_CODEC_BC4 || codec == TW_CODEC_BC5) {
        rgba[0] = channel_at(block, is_signed, texel);
        if (codec == TW_CODEC_BC5) rgba[1] = channel_at(block + 8, is_signed, texel);
    } else if (codec == TW_CODEC_BC2 || codec == TW_CODEC_BC3) {
        color_at(block + 8, codec, texel, rgba);
        rgba[3] = codec == TW_CODEC_BC2 ? bits_at(block, 4 * texel, 4) / 15.0
                                        : channel_at(block, false, texel);
    } else {
        color_at(block, codec, texel, rgba);
    }
    int bits = is_signed || format == TW_FORMAT_RG16 ? 16 : 8;
    uint32_t mask = (1U << bits) - 1, word = 0;
    for (int i = 0; i < 32 / bits; i++) {
        word |= ((uint32_t)lround(rgba[i] * (mask >> is_signed)) & mask) << bits * i;
    }
    return word;
}

static void decode_in_doubles(const tw_texture_desc *desc, uint32_t level, uint32_t *texels) {
    const uint8_t *block = desc->levels[level];
    for (uint32_t top = 0; top < desc->height; top += 4) {
        for (uint32_t left = 0; left < desc->width; left += 4) {
            for (uint32_t i = 0; i < 16; i++) {
                texels[(top + i / 4) * desc->width + left + i % 4] =
                    texel_at(block, desc->compression.codec, desc->format, (int)i);
            }
            block += codec_block_bytes(desc->compression);
        }
    }
}

START_TEST(s3tc_is_rounded_correctly) {
    tw_compression compression = {(tw_codec)_i, 4, 4};
    for (tw_format format = 0; format < TW_FORMAT_COUNT; format++) {
        if (!codec_decodes_to(compression.codec, format)) continue;
        DecodedImage image = random_texture(compression, format, 256);
        size_t bytes = codec_block_bytes(compression);
        /* The first two bytes take every value, which for BC3 to BC5 is every pair of endpoints. */
        for (size_t i = 0; i < 65536; i++) {
            uint8_t *block = (uint8_t *)image.storage + i * bytes;
            block[0] = (uint8_t)i;
            block[1] = (uint8_t)(i >> 8);
            /* Equal colors decide the kind of palette, and are too rare to leave to chance. */
            if (i % 64 == 0) memcpy(block + bytes - 6, block + bytes - 8, 2);
        }
        expect_same_texels(image, decode_in_doubles, 0);
    }
}
END_TEST

void add_s3tc_tests(TCase *tests) {
    tcase_add_loop_test(tests, s3tc_is_rounded_correctly, TW_CODEC_BC4, TW_CODEC_BC3 + 1);
}
