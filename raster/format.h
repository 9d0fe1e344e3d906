/* The one table of formats. Sampling, attachments, vertex fetch, stores and the models' byte counts
   all follow from it. It lies in a header so that a kernel that is given a constant format gets
   constant bits and shifts. */
#ifndef RASTER_FORMAT_H
#define RASTER_FORMAT_H

#include "base/integers.h"
#include "tilewright/format.h"

typedef enum Numeric {
    NUMERIC_UNORM,
    NUMERIC_SRGB,
    NUMERIC_SNORM,
    NUMERIC_UINT,
    NUMERIC_SINT,
    NUMERIC_FLOAT, /* of 32, 16, 11 or 10 bits */
    NUMERIC_SHARED_EXPONENT,
} Numeric;

enum { MAX_TEXEL_WORDS = 4 };

typedef struct Format {
    uint8_t numeric, bytes, channels;
    uint8_t bits[4], shifts[4]; /* of red, green, blue and alpha. No channel spans two words */
    bool
        keeps_non_finite; /* when it is encoded. No row of the table does; see keeping_non_finite */
} Format;

/* Channels of one size, red first. */
#define EVEN(numeric, channels, size) \
    { \
        NUMERIC_##numeric, (channels) * (size) / 8, channels, {size, size, size, size}, \
            .shifts = { \
                0, \
                size, \
                2 * (size), \
                3 * (size) \
            } \
    }

static const Format FORMATS[TW_FORMAT_COUNT] = {
    [TW_FORMAT_RGBA8_SRGB] = EVEN(SRGB, 4, 8),
    [TW_FORMAT_RGBA8] = EVEN(UNORM, 4, 8),
    [TW_FORMAT_RGB10_A2] = {NUMERIC_UNORM, 4, 4, {10, 10, 10, 2}, .shifts = {0, 10, 20, 30}},
    [TW_FORMAT_RG16F] = EVEN(FLOAT, 2, 16),
    [TW_FORMAT_RGBA16F] = EVEN(FLOAT, 4, 16),
    [TW_FORMAT_R32F] = EVEN(FLOAT, 1, 32),
    [TW_FORMAT_BGRA8_SRGB] = {NUMERIC_SRGB, 4, 4, {8, 8, 8, 8}, .shifts = {16, 8, 0, 24}},
    [TW_FORMAT_BGRA8] = {NUMERIC_UNORM, 4, 4, {8, 8, 8, 8}, .shifts = {16, 8, 0, 24}},
    [TW_FORMAT_R8] = EVEN(UNORM, 1, 8),
    [TW_FORMAT_R8_SNORM] = EVEN(SNORM, 1, 8),
    [TW_FORMAT_R8_UINT] = EVEN(UINT, 1, 8),
    [TW_FORMAT_R8_SINT] = EVEN(SINT, 1, 8),
    [TW_FORMAT_RG8] = EVEN(UNORM, 2, 8),
    [TW_FORMAT_RG8_SNORM] = EVEN(SNORM, 2, 8),
    [TW_FORMAT_RG8_UINT] = EVEN(UINT, 2, 8),
    [TW_FORMAT_RG8_SINT] = EVEN(SINT, 2, 8),
    [TW_FORMAT_RGBA8_SNORM] = EVEN(SNORM, 4, 8),
    [TW_FORMAT_RGBA8_UINT] = EVEN(UINT, 4, 8),
    [TW_FORMAT_RGBA8_SINT] = EVEN(SINT, 4, 8),
    [TW_FORMAT_R16] = EVEN(UNORM, 1, 16),
    [TW_FORMAT_R16_SNORM] = EVEN(SNORM, 1, 16),
    [TW_FORMAT_R16_UINT] = EVEN(UINT, 1, 16),
    [TW_FORMAT_R16_SINT] = EVEN(SINT, 1, 16),
    [TW_FORMAT_R16F] = EVEN(FLOAT, 1, 16),
    [TW_FORMAT_RG16] = EVEN(UNORM, 2, 16),
    [TW_FORMAT_RG16_SNORM] = EVEN(SNORM, 2, 16),
    [TW_FORMAT_RG16_UINT] = EVEN(UINT, 2, 16),
    [TW_FORMAT_RG16_SINT] = EVEN(SINT, 2, 16),
    [TW_FORMAT_RGBA16] = EVEN(UNORM, 4, 16),
    [TW_FORMAT_RGBA16_SNORM] = EVEN(SNORM, 4, 16),
    [TW_FORMAT_RGBA16_UINT] = EVEN(UINT, 4, 16),
    [TW_FORMAT_RGBA16_SINT] = EVEN(SINT, 4, 16),
    [TW_FORMAT_R32_UINT] = EVEN(UINT, 1, 32),
    [TW_FORMAT_R32_SINT] = EVEN(SINT, 1, 32),
    [TW_FORMAT_RG32_UINT] = EVEN(UINT, 2, 32),
    [TW_FORMAT_RG32_SINT] = EVEN(SINT, 2, 32),
    [TW_FORMAT_RG32F] = EVEN(FLOAT, 2, 32),
    [TW_FORMAT_RGB32_UINT] = EVEN(UINT, 3, 32),
    [TW_FORMAT_RGB32_SINT] = EVEN(SINT, 3, 32),
    [TW_FORMAT_RGB32F] = EVEN(FLOAT, 3, 32),
    [TW_FORMAT_RGBA32_UINT] = EVEN(UINT, 4, 32),
    [TW_FORMAT_RGBA32_SINT] = EVEN(SINT, 4, 32),
    [TW_FORMAT_RGBA32F] = EVEN(FLOAT, 4, 32),
    [TW_FORMAT_RGB10_A2_UINT] = {NUMERIC_UINT, 4, 4, {10, 10, 10, 2}, .shifts = {0, 10, 20, 30}},
    [TW_FORMAT_B5_G6_R5] = {NUMERIC_UNORM, 2, 3, {5, 6, 5}, .shifts = {11, 5, 0}},
    [TW_FORMAT_BGR5_A1] = {NUMERIC_UNORM, 2, 4, {5, 5, 5, 1}, .shifts = {10, 5, 0, 15}},
    [TW_FORMAT_ARGB4] = {NUMERIC_UNORM, 2, 4, {4, 4, 4, 4}, .shifts = {4, 8, 12, 0}},
    [TW_FORMAT_RG11_B10F] = {NUMERIC_FLOAT, 4, 3, {11, 11, 10}, .shifts = {0, 11, 22}},
    [TW_FORMAT_RGB9_E5] = {NUMERIC_SHARED_EXPONENT, 4, 3, {9, 9, 9}, .shifts = {0, 9, 18}},
};

#undef EVEN

static inline uint32_t format_bytes(tw_format format) {
    return FORMATS[format].bytes;
}

/* A canvas widens a narrower texel to one word. */
static inline uint32_t format_words(tw_format format) {
    return (format_bytes(format) + 3) / 4;
}

static inline uint32_t format_channels(tw_format format) {
    return FORMATS[format].channels;
}

static inline bool format_is_integer(tw_format format) {
    return FORMATS[format].numeric == NUMERIC_UINT || FORMATS[format].numeric == NUMERIC_SINT;
}

static inline bool format_is_srgb(tw_format format) {
    return FORMATS[format].numeric == NUMERIC_SRGB;
}

static inline bool format_takes_logic_ops(tw_format format) {
    return FORMATS[format].numeric < NUMERIC_FLOAT && !format_is_srgb(format);
}

/* Whether it is RGBA8 or BGRA8, sRGB or not. These are filtered in integers. */
static inline bool format_is_8_bit(tw_format format) {
    return FORMATS[format].numeric <= NUMERIC_SRGB && FORMATS[format].bytes == 4 &&
           FORMATS[format].bits[0] == 8;
}

static inline bool format_is_bgra(tw_format format) {
    return format == TW_FORMAT_BGRA8_SRGB || format == TW_FORMAT_BGRA8;
}

/* The format that differs only in having red first. */
static inline tw_format format_as_rgba(tw_format format) {
    return format == TW_FORMAT_BGRA8_SRGB ? TW_FORMAT_RGBA8_SRGB
           : format == TW_FORMAT_BGRA8    ? TW_FORMAT_RGBA8
                                          : format;
}

#endif
