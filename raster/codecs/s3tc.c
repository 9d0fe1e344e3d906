/* A block is one or two little-endian 64-bit words. Except for BC2's alpha, a word holds two
   endpoints and gives each texel an index into a palette between them, row after row. The order of
   the endpoints chooses between two kinds of palette. */
#include "raster/codecs/s3tc.h"

#include "base/integers.h"
#include "raster/codecs/bits.h"
#include "raster/codecs/texels.h"

/* Colors mix in halves or thirds, and single channels in fifths or sevenths. With a common
   denominator, every division is by a constant. */
enum { COLOR_PARTS = 6, CHANNEL_PARTS = 35 };

static inline uint32_t divide_nearest(uint32_t value, uint32_t divisor) {
    return (value + divisor / 2) / divisor;
}

/* One channel of a mix of two RGB565 colors, as a byte. `weight` is the second color's share. */
static inline uint32_t mix_field(uint32_t first, uint32_t second, uint32_t weight, uint32_t shift,
                                 uint32_t one) {
    uint32_t sum =
        (first >> shift & one) * (COLOR_PARTS - weight) + (second >> shift & one) * weight;
    return divide_nearest(sum * 255, COLOR_PARTS * one);
}

static inline uint32_t mix_colors(uint32_t first, uint32_t second, uint32_t weight) {
    return opaque_black | mix_field(first, second, weight, 11, 31) |
           mix_field(first, second, weight, 5, 63) << 8 |
           mix_field(first, second, weight, 0, 31) << 16;
}

/* Only BC1 has the palette of three colors and black. */
static void decode_color(uint64_t word, tw_codec codec, uint32_t *texels) {
    uint32_t first = word & 0xFFFF, second = word >> 16 & 0xFFFF;
    bool has_black = first <= second && (codec == TW_CODEC_BC1_RGB || codec == TW_CODEC_BC1_RGBA);
    uint32_t black = codec == TW_CODEC_BC1_RGBA ? 0 : opaque_black;
    uint32_t palette[4] = {mix_colors(first, second, 0), mix_colors(first, second, COLOR_PARTS),
                           mix_colors(first, second, has_black ? 3 : 2),
                           has_black ? black : mix_colors(first, second, 4)};
    for (int i = 0; i < TEXELS; i++) texels[i] = palette[word >> (32 + 2 * i) & 3];
}

static void decode_explicit_alpha(uint64_t word, uint32_t *texels) {
    for (int i = 0; i < TEXELS; i++) {
        texels[i] = (texels[i] & other_channels(TW_FORMAT_RGBA8, ALPHA)) |
                    in_channel(widen((int)(word >> 4 * i & 15), 4), TW_FORMAT_RGBA8, ALPHA);
    }
}

/* Converts a sum of CHANNEL_PARTS endpoints, each counted from the lowest value that it can have.
 */
static inline int channel_value(uint32_t sum, tw_format format) {
    if (format == TW_FORMAT_RG16_SNORM) {
        return (int)divide_nearest(sum * INT16_MAX, CHANNEL_PARTS * INT8_MAX) - INT16_MAX;
    }
    return (int)divide_nearest(format == TW_FORMAT_RG16 ? sum * 257 : sum, CHANNEL_PARTS);
}

/* Replaces one channel of the texels. */
static inline void decode_channel(uint64_t word, tw_format format, int channel, uint32_t *texels) {
    static const uint8_t weights[2][8] = {{0, 35, 7, 14, 21, 28}, {0, 35, 5, 10, 15, 20, 25, 30}};
    bool is_signed = format == TW_FORMAT_RG16_SNORM;
    /* Flipping the sign bit keeps the order of signed bytes, and makes them count up from 0. */
    uint64_t ends = is_signed ? word ^ 0x8080 : word;
    uint32_t first = ends & 255, second = ends >> 8 & 255, highest = 255;
    bool all_mixed = first > second;
    if (is_signed) {
        /* Both -128 and -127 stand for -1. */
        first = max_uint(first, 1) - 1;
        second = max_uint(second, 1) - 1;
        highest--;
    }
    uint32_t palette[8];
    for (int i = 0; i < 8; i++) {
        uint32_t weight = weights[all_mixed][i];
        uint32_t sum = first * (CHANNEL_PARTS - weight) + second * weight;
        /* The palette of fifths ends with the lowest and the highest value. */
        if (i >= 6 && !all_mixed) sum = i == 7 ? highest * CHANNEL_PARTS : 0;
        palette[i] = in_channel(channel_value(sum, format), format, channel);
    }
    for (int i = 0; i < TEXELS; i++) {
        texels[i] =
            (texels[i] & other_channels(format, channel)) | palette[word >> (16 + 3 * i) & 7];
    }
}

void s3tc_decode(tw_codec codec, tw_format format, const uint8_t *block, uint32_t *texels) {
    if (codec == TW_CODEC_BC4 || codec == TW_CODEC_BC5) {
        clear_texels(format, texels);
        decode_channel(load_half(block), format, 0, texels);
        if (codec == TW_CODEC_BC5) decode_channel(load_half(block + 8), format, 1, texels);
    } else if (codec == TW_CODEC_BC2) {
        decode_color(load_half(block + 8), codec, texels);
        decode_explicit_alpha(load_half(block), texels);
    } else if (codec == TW_CODEC_BC3) {
        decode_color(load_half(block + 8), codec, texels);
        decode_channel(load_half(block), TW_FORMAT_RGBA8, ALPHA, texels);
    } else {
        decode_color(load_half(block), codec, texels);
    }
}
