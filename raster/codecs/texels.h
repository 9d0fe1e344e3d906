/* What the decoders of 4x4 blocks share. Their texels are RG16, RG16_SNORM, or else RGBA8. */
#ifndef RASTER_CODECS_TEXELS_H
#define RASTER_CODECS_TEXELS_H

#include <stdbool.h>

#include "tilewright/format.h"

enum { TEXELS = 16, ALPHA = 3 };

static const uint32_t opaque_black = 0xFF000000;

static inline bool is_rg16(tw_format format) {
    return format == TW_FORMAT_RG16 || format == TW_FORMAT_RG16_SNORM;
}

/* Gives every channel the value that it has when a codec lacks it. */
static inline void clear_texels(tw_format format, uint32_t *texels) {
    for (int i = 0; i < TEXELS; i++) texels[i] = is_rg16(format) ? 0 : opaque_black;
}

/* A value in one channel of a texel whose other channels are 0. */
static inline uint32_t in_channel(int value, tw_format format, int channel) {
    int bits = is_rg16(format) ? 16 : 8;
    return (uint32_t)(((uint64_t)value & ((1U << bits) - 1)) << bits * channel);
}

/* The bits of a texel that lie outside one channel. */
static inline uint32_t other_channels(tw_format format, int channel) {
    return ~in_channel(-1, format, channel);
}

/* Reads a two's complement number from the lowest bits. */
static inline int sign_extend(int value, int bits) {
    int sign = 1 << (bits - 1);
    return ((value & (2 * sign - 1)) ^ sign) - sign;
}

/* Makes a byte of 4 to 8 bits by repeating the highest ones. */
static inline int widen(int value, int bits) {
    return value << (8 - bits) | value >> (2 * bits - 8);
}

#endif
