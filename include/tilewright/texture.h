/* Textures, views of them, and samplers. */
#ifndef TILEWRIGHT_TEXTURE_H
#define TILEWRIGHT_TEXTURE_H

#include <stddef.h>
#include <stdint.h>

#include "tilewright/format.h"

enum {
    TW_MAX_SIZE = 16384,
    TW_MAX_LEVELS = 15,
    TW_MAX_LAYERS = 2048,
    TW_MAX_BUFFER_TEXELS = 1 << 27,
    TW_TEXTURE_ALIGNMENT = 64
};

/* Compares a fragment's value, or a lookup's reference, with the stored one. In a depth test, less
   means nearer, whichever way depth runs. The values are sets of outcomes; the default is LESS for
   depth, ALWAYS for stencil, and no comparison for a sampler. */
typedef enum tw_compare {
    TW_COMPARE_DEFAULT,
    TW_COMPARE_LESS = 1,
    TW_COMPARE_EQUAL = 2,
    TW_COMPARE_LESS_EQUAL = 3,
    TW_COMPARE_GREATER = 4,
    TW_COMPARE_NOT_EQUAL = 5,
    TW_COMPARE_GREATER_EQUAL = 6,
    TW_COMPARE_ALWAYS = 7,
    TW_COMPARE_NEVER = 8,
} tw_compare;

typedef enum tw_wrap { TW_WRAP_REPEAT, TW_WRAP_CLAMP, TW_WRAP_MIRROR, TW_WRAP_BORDER } tw_wrap;
typedef enum tw_filter { TW_FILTER_LINEAR, TW_FILTER_NEAREST } tw_filter;
typedef enum tw_mip_filter { TW_MIP_LINEAR, TW_MIP_NEAREST, TW_MIP_NONE } tw_mip_filter;

/* All zero is trilinear and repeating. Integer formats always take the nearest texel and level, and
   cubes ignore the wrap modes and filter across their faces' edges. */
typedef struct tw_sampler {
    tw_wrap wrap_u, wrap_v;
    tw_filter magnify, minify;
    tw_mip_filter mip;
    uint32_t anisotropy; /* taps at most along a footprint's longer axis, up to 16; not in 3D */
    tw_wrap wrap_w;
    float border[4]; /* the texel outside, in linear light, for the channels that the format has */
    /* If set, each texel's red becomes 1 or 0 before it is filtered, as the reference compares. */
    tw_compare compare;
    float bias; /* added to the level. With a lookup's own, it is kept from -16 to 16 */
    float least_level, greatest_level; /* the second needs has_greatest_level */
    bool has_greatest_level;
    /* Coordinates count texels, and only the first level is read. It needs CLAMP or BORDER, and
     * tw_gather ignores it. */
    bool unnormalized;
} tw_sampler;

/* Any but the last two may have several layers, which makes it an array. */
typedef enum tw_shape {
    TW_SHAPE_2D,
    TW_SHAPE_1D,
    TW_SHAPE_CUBE, /* each six layers are the faces +X, -X, +Y, -Y, +Z and -Z */
    TW_SHAPE_3D,   /* its layers are its depth, and halve with each level */
    /* Packed texels in the caller's memory, up to TW_MAX_BUFFER_TEXELS. Shaders fetch and store
       them, and nothing else can use them. */
    TW_SHAPE_BUFFER,
} tw_shape;

typedef struct tw_texture tw_texture;

typedef struct tw_texture_desc {
    uint32_t width, height; /* 1 to TW_MAX_SIZE; 1D and buffers may leave the height out */
    tw_format format;       /* default RGBA8_SRGB */
    tw_compression compression;
    /* Rows of texels or of blocks, tightly packed, top first, and layer after layer; the first
     * `level_count` are copied. Each level is half the one before, rounded down. With none, the
     * texture has `level_count` levels of zeros, or of whatever `memory` holds. */
    const void *levels[TW_MAX_LEVELS];
    uint32_t level_count;
    bool
        generate_mipmaps; /* from the first, in linear light; uncompressed RGBA8 or BGRA8, not 3D */
    /* Its memory starts with its first texel, and no border is kept around the rows. Lookups are
       slower. */
    bool borderless;
    tw_shape shape;
    uint32_t layers;  /* default 1, or 6 for a cube; at most TW_MAX_LAYERS */
    uint32_t samples; /* 1, 4, 8 or 16. With several it is 2D, has one level and is not filtered */
    /* If set, the texture lies in this memory, which the caller keeps. It has tw_texture_bytes, and
       is aligned to TW_TEXTURE_ALIGNMENT, or for a buffer to 4 bytes or one texel. */
    void *memory;
} tw_texture_desc;

/* One level and layer of an uncompressed texture, in place. */
typedef struct tw_pixels {
    void *data;
    size_t row_bytes; /* from one row to the next */
    uint32_t width, height;
    tw_format format; /* default RGBA8_SRGB */
} tw_pixels;

/* Textures belong to no context, and any thread may create one. */
TW_API tw_texture *tw_texture_create(const tw_texture_desc *desc, tw_error *error);
TW_API void tw_texture_destroy(tw_texture *texture);

/* The memory that such a texture lies in, which is at most 8 GiB; 0 if there can be none. */
TW_API size_t tw_texture_bytes(const tw_texture_desc *desc, tw_error *error);

/* In bytes: from the memory's start to a first texel or block, and from one row and one layer to
   the next. */
typedef struct tw_placement {
    size_t offset, row_bytes, layer_bytes;
} tw_placement;

/* Where a level and layer would lie in such a texture's memory; zeros if there is none. */
TW_API tw_placement tw_texture_placement(const tw_texture_desc *desc, uint32_t level,
                                         uint32_t layer);

typedef enum tw_swizzle {
    TW_SWIZZLE_SAME,
    TW_SWIZZLE_ZERO,
    TW_SWIZZLE_ONE,
    TW_SWIZZLE_R,
    TW_SWIZZLE_G,
    TW_SWIZZLE_B,
    TW_SWIZZLE_A,
} tw_swizzle;

typedef struct tw_texture_view_desc {
    /* 2D by default, and then one level of a 3D texture. Or the texture's, or CUBE for 2D layers.
     */
    tw_shape shape;
    tw_format format; /* default: the texture's. Any with texels of the same size may read them */
    uint32_t first_level, level_count; /* the counts default to all the rest */
    uint32_t first_layer, layer_count;
    tw_swizzle swizzle[4]; /* where lookups take each channel from. Writes ignore it */
} tw_texture_view_desc;

/* A texture that shares some of another's texels. It may be used wherever a texture may,
   until that texture is destroyed. Free it with tw_texture_destroy. */
TW_API tw_texture *tw_texture_view(tw_texture *texture, const tw_texture_view_desc *desc,
                                   tw_error *error);

/* Names a texture and all its views for people, in a profile or a capture. The label is copied, and
   cut off after 95 bytes. A texture that has none gives an empty one. */
TW_API void tw_texture_set_label(tw_texture *texture, const char *label);
TW_API const char *tw_texture_label(const tw_texture *texture);

TW_API uint32_t tw_texture_level_count(const tw_texture *texture);
TW_API tw_format tw_texture_format(const tw_texture *texture);

typedef struct tw_extent {
    uint32_t width, height, layers, samples;
} tw_extent;

/* Zeros if it has no such level. */
TW_API tw_extent tw_texture_extent(const tw_texture *texture, uint32_t level);

/* Makes the other levels again from the first, after a pass, as `generate_mipmaps` does. */
TW_API TW_MUST_CHECK bool tw_texture_generate_mipmaps(tw_texture *texture, tw_error *error);

/* `data` is NULL if the texture is compressed or has no such level or layer. Of several samples it
   gives the first. */
TW_API tw_pixels tw_texture_pixels(const tw_texture *texture, uint32_t level); /* layer 0 */
TW_API tw_pixels tw_texture_layer_pixels(const tw_texture *texture, uint32_t level, uint32_t layer);

/* Call it after writing a texture's memory yourself, or through another texture that is no view of
 * it, before the texture is next used. It invalidates the tile signatures, and renews the copies of
 * edge texels that filtering reads. */
TW_API void tw_texture_written(tw_texture *texture);

/* Replaces a rectangle of a one-level, uncompressed texture. tw_upload does more. */
TW_API TW_MUST_CHECK bool tw_texture_write(tw_texture *texture, uint32_t x, uint32_t y,
                                           const tw_pixels *source, tw_error *error);

#endif
