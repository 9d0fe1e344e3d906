/* How textures lie in memory. An uncompressed level is rows of texels inside a border one texel
   wide that repeats the opposite edge. So a bilinear footprint is always two pairs of neighbors,
   one row apart, in every wrap mode. Rows start on a cache line. */
#ifndef RASTER_TEXTURE_H
#define RASTER_TEXTURE_H

#include "raster/box.h"
#include "raster/format.h"
#include "tilewright/texture.h"

/* What Bifrost keeps with an image for each 16x16 tile. */
typedef struct TileSignature {
    uint64_t crc;    /* of the tile's texels */
    uint64_t inputs; /* of the layers that it was composed from; 0 if it was not */
} TileSignature;

struct tw_texture {
    uint64_t identity; /* for the memory model */
    uint32_t width, height, level_count;
    tw_format format;
    tw_compression compression;
    uint32_t texel_words, block_bytes; /* the one if it is uncompressed, the other if not */
    /* Where each level's first texel is, in texels; for a compressed texture, in blocks. */
    int32_t level_start[16];
    void *storage;
    TileSignature *signatures; /* allocated by the first Bifrost pass that stores to it */
    bool signatures_valid;
};

/* Whether its channels are integers that stand evenly for 0 to 1. */
static inline bool format_is_unorm(tw_format format) {
    return format == TW_FORMAT_RGBA8 || format == TW_FORMAT_RGB10_A2;
}

static inline uint32_t level_size(uint32_t size, uint32_t level) {
    return size >> level ? size >> level : 1;
}

static inline uint32_t full_level_count(uint32_t width, uint32_t height) {
    return floor_log2(width | height) + 1;
}

/* Texels from one row to the next. It is a macro so that it serves wide types too. */
#define ROW_STRIDE(width) (((width) + 2 + 15) >> 4 << 4)

/* Rows -1 and `height` exist, and so do texels -1 and `width` of a row. */
static inline uint32_t *texture_row(const tw_texture *texture, uint32_t level, int32_t y) {
    ptrdiff_t stride = ROW_STRIDE((int32_t)level_size(texture->width, level));
    return (uint32_t *)texture->storage +
           (texture->level_start[level] + y * stride) * (ptrdiff_t)texture->texel_words;
}

/* The description must be valid, with its format filled in. NULL when memory runs out. */
tw_texture *texture_build(const tw_texture_desc *desc);
void texture_free(tw_texture *texture);

void texture_copy_in(tw_texture *texture, uint32_t level, uint32_t x, uint32_t y,
                     const tw_pixels *source);

/* Whoever changes texels calls this afterwards. Separate boxes touch separate memory. */
void texture_refresh_border(tw_texture *texture, uint32_t level, Box changed);

/* Fills every level after the first from the one before it. */
void texture_generate_mipmaps(tw_texture *texture);

#endif
