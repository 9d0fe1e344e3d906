/* Samplers and texture objects. */
#ifndef TILEWRIGHT_TEXTURE_H
#define TILEWRIGHT_TEXTURE_H

#include <stddef.h>
#include <stdint.h>

#include "tilewright/format.h"

enum { TW_MAX_SIZE = 16384, TW_MAX_LEVELS = 15 };

typedef enum tw_wrap { TW_WRAP_REPEAT, TW_WRAP_CLAMP, TW_WRAP_MIRROR } tw_wrap;
typedef enum tw_filter { TW_FILTER_LINEAR, TW_FILTER_NEAREST } tw_filter;
typedef enum tw_mip_filter { TW_MIP_LINEAR, TW_MIP_NEAREST, TW_MIP_NONE } tw_mip_filter;

/* All zero is trilinear and repeating. */
typedef struct tw_sampler {
    tw_wrap wrap_u, wrap_v;
    tw_filter magnify, minify;
    tw_mip_filter mip;
    uint32_t anisotropy; /* taps at most along a footprint's longer axis, up to 16 */
} tw_sampler;

typedef struct tw_texture tw_texture;

typedef struct tw_texture_desc {
    uint32_t width, height; /* 1 to TW_MAX_SIZE */
    tw_format format;       /* default RGBA8_SRGB; that or RGBA8 when compressed */
    tw_compression compression;
    /* Rows of texels or of blocks, tightly packed, top first; they are copied. Each level is half
       the one before, rounded down. With no levels the texture starts as zeros. */
    const void *levels[TW_MAX_LEVELS];
    uint32_t level_count;
    bool generate_mipmaps; /* from the first, in linear light; uncompressed 8-bit formats only */
} tw_texture_desc;

/* One level of an uncompressed texture, in place. */
typedef struct tw_pixels {
    void *data;
    size_t row_bytes; /* from one row to the next */
    uint32_t width, height;
    tw_format format; /* default RGBA8_SRGB */
} tw_pixels;

/* Textures belong to no context, and any thread may create one. */
TW_API tw_texture *tw_texture_create(const tw_texture_desc *desc, tw_error *error);
TW_API void tw_texture_destroy(tw_texture *texture);

TW_API uint32_t tw_texture_level_count(const tw_texture *texture);

/* Makes the other levels of an uncompressed 8-bit texture again from the first, after a pass. */
TW_API TW_MUST_CHECK bool tw_texture_generate_mipmaps(tw_texture *texture, tw_error *error);

/* For reading. `data` is NULL if the texture is compressed or has no such level. */
TW_API tw_pixels tw_texture_pixels(const tw_texture *texture, uint32_t level);

/* Replaces a rectangle of a one-level, uncompressed texture and invalidates its tile signatures. */
TW_API TW_MUST_CHECK bool tw_texture_write(tw_texture *texture, uint32_t x, uint32_t y,
                                           const tw_pixels *source, tw_error *error);

#endif
