/* How textures lie in memory: level after level, in each layer after layer, and in each of those
   sample after sample. An uncompressed sample is rows of texels inside a border one texel wide that
   repeats the opposite edge. So a bilinear footprint is always two pairs of neighbors, one row
   apart, in every wrap mode. Rows of 4-byte texels start on a cache line. A borderless texture
   has the same strides, but starts at its first texel and is read one texel at a time.

   An element is a texel, or a block if the texture is compressed. */
#ifndef RASTER_TEXTURE_H
#define RASTER_TEXTURE_H

#include <stdatomic.h>

#include "raster/box.h"
#include "raster/format.h"
#include "tilewright/texture.h"

/* What Bifrost keeps with an image for each 16x16 tile. */
typedef struct TileSignature {
    uint64_t crc;    /* of the tile's texels */
    uint64_t inputs; /* of the layers that it was composed from; 0 if it was not */
} TileSignature;

/* What a compressed texture or view keeps for decoded_copy.h. */
typedef struct DecodedCopy {
    tw_texture *texture; /* NULL until it is worth making */
    uint32_t version;    /* of the base, that the copy and the count belong to */
    atomic_bool busy;
    _Atomic(uint64_t) lookups;
} DecodedCopy;

enum { CUBE_FACES = 6 };

struct tw_texture {
    uint32_t width, height, level_count, layers, samples;
    tw_shape shape;
    tw_format format;
    tw_compression compression;
    uint32_t element_bytes;
    /* For each level, in elements: where its first is, and how far one sample is from the next. */
    int32_t level_start[16], sample_stride[16];
    uint8_t *storage;
    tw_swizzle swizzle[4];
    tw_texture *base; /* the one that a view shows; any other texture is its own */
    uint32_t first_level, first_layer;
    DecodedCopy decoded;

    /* Only a base has the rest. */
    uint64_t identity; /* for the memory model */
    size_t bytes;      /* of its storage */
    bool owns_storage, borderless;
    TileSignature *signatures; /* allocated by the first Bifrost pass that stores to it */
    atomic_bool signatures_valid;
    /* It grows when texels are written other than as an attachment, but only once for each time
     * that it is observed, so that threads which store texels do not contend for it. */
    atomic_uint version;
    atomic_bool version_observed;
    char label[96];
};

static inline uint32_t level_size(uint32_t size, uint32_t level) {
    return size >> level ? size >> level : 1;
}

static inline uint32_t full_level_count(uint32_t width, uint32_t height) {
    return floor_log2(width | height) + 1;
}

static inline tw_extent texture_extent(const tw_texture *texture, uint32_t level) {
    return (tw_extent){level_size(texture->width, level), level_size(texture->height, level),
                       level_size(texture->layers, texture->shape == TW_SHAPE_3D ? level : 0),
                       texture->samples};
}

/* The texels that an element covers. */
static inline uint32_t element_width(const tw_texture *texture) {
    return texture->compression.codec ? texture->compression.block_width : 1;
}

static inline uint32_t element_height(const tw_texture *texture) {
    return texture->compression.codec ? texture->compression.block_height : 1;
}

/* Texels from one row to the next. It is a macro so that it serves wide types too. */
#define ROW_STRIDE(width) (((width) + 2 + 15) >> 4 << 4)

/* One level and layer of a texture, with all its samples. */
typedef struct Subresource {
    const tw_texture *texture; /* NULL if there is none */
    uint32_t level, layer;     /* counted in its base */
    uint32_t width, height;    /* in elements */
    uint8_t *first;
    ptrdiff_t row_bytes, sample_bytes;
} Subresource;

/* It needs no storage. */
tw_placement texture_placement(const tw_texture *texture, uint32_t level, uint32_t layer);

Subresource texture_subresource(const tw_texture *texture, uint32_t level, uint32_t layer);

/* Where there is a border, rows -1 and `height` exist, and so do texels -1 and `width` of a row. */
static inline uint8_t *subresource_at(const Subresource *image, uint32_t sample, int32_t x,
                                      int32_t y) {
    return image->first + sample * image->sample_bytes + y * image->row_bytes +
           x * (ptrdiff_t)image->texture->element_bytes;
}

/* Whether a texture or a view includes the subresource. */
bool texture_includes(const tw_texture *texture, const Subresource *image);

/* Whoever changes texels calls this afterwards. Separate boxes touch separate memory. */
void subresource_refresh_border(const Subresource *image, Box changed);

/* The same from another copy of the changed texels, which may be quicker to read. */
void subresource_write_border(const Subresource *image, Box changed, const void *texels,
                              ptrdiff_t row_bytes);

/* And this, unless the texture is a pass's attachment. Any thread may. */
static inline void texture_note_write(const tw_texture *texture) {
    tw_texture *base = texture->base;
    if (base->signatures_valid) base->signatures_valid = false;
    if (!base->version_observed) return;
    base->version_observed = false;
    base->version++;
}

static inline uint32_t texture_observe_version(tw_texture *base) {
    base->version_observed = true;
    return base->version;
}

/* Does both, for all of a texture. */
void texture_written(const tw_texture *texture);

/* Copies rows of elements into a box of one sample, and does both for it. */
void subresource_copy_in(const Subresource *image, uint32_t sample, Box box, const void *rows,
                         size_t row_bytes);

/* Between packed texels and planes of words that lie `plane_words` apart. */
void unpack_texels(const void *texels, uint32_t texel_bytes, size_t count, uint32_t *planes,
                   size_t plane_words);
void pack_texels(void *texels, uint32_t texel_bytes, size_t count, const uint32_t *planes,
                 size_t plane_words);

/* These take descriptions that are valid, with their defaults filled in. */

/* Fills in all but the storage, and returns its size; 0 if offsets of 32 bits cannot span it. */
size_t texture_lay_out(tw_texture *texture, const tw_texture_desc *desc);

tw_texture texture_view(const tw_texture *parent, const tw_texture_view_desc *desc);

/* NULL when memory runs out. */
tw_texture *texture_build(const tw_texture_desc *desc);
void texture_free(tw_texture *texture);

/* Fills every level after the first from the one before it. */
void texture_generate_mipmaps(const tw_texture *texture);

#endif
