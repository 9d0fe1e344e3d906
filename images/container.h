/* What the readers of image files share. Messages give the cause; the caller adds the name. */
#ifndef IMAGES_CONTAINER_H
#define IMAGES_CONTAINER_H

#include "images/image.h"

typedef struct ImageBytes {
    const uint8_t *data;
    size_t size;
} ImageBytes;

/* Where the stored texels differ from left to right, top to bottom and RGBA. */
typedef struct ImageArrangement {
    bool flip_x, flip_y;
    char swizzle[4]; /* for each channel one of "rgba01"; all zero if the file gives none */
} ImageArrangement;

typedef enum ImageKind {
    IMAGE_OTHER,
    IMAGE_PNG,
    IMAGE_JPEG,
    IMAGE_WEBP,
    IMAGE_ASTC,
    IMAGE_KTX1,
    IMAGE_KTX2
} ImageKind;

/* These are KTX 2's numbers. */
typedef enum Supercompression {
    SCHEME_NONE,
    SCHEME_BASIS_LZ,
    SCHEME_ZSTANDARD,
    SCHEME_ZLIB
} Supercompression;

/* What the header of an .astc or KTX file says. */
typedef struct Container {
    tw_texture_desc desc; /* its levels lie within the file, or are left to container_expand */
    ImageArrangement arrangement;
    bool declared_linear;
    bool unpack; /* its blocks must become texels, so that mip levels can be made */
    bool uastc;
    bool gray; /* ETC1S's first slice has one channel */
    Supercompression scheme;
    ImageBytes levels[TW_MAX_LEVELS], global_data; /* as KTX 2 stores them */
} Container;

ImageKind container_kind(ImageBytes file); /* by its signature */

TW_MUST_CHECK bool ktx1_read(ImageBytes file, Container *container, tw_error *error);
TW_MUST_CHECK bool ktx2_read(ImageBytes file, Container *container, tw_error *error);

/* Inflates and transcodes the levels, if they need it. The caller frees `storage` in any case. */
TW_MUST_CHECK bool container_expand(Container *container, void **storage, tw_error *error);

/* The second gives rows of RGBA8, or NULL. */
TW_MUST_CHECK bool webp_read_size(ImageBytes file, tw_texture_desc *desc, tw_error *error);
uint8_t *webp_load(ImageBytes file, int *width, int *height, tw_error *error);

/* The data of a PNG's first chunk of a type; empty if there is none. */
ImageBytes png_find_chunk(ImageBytes file, const char *type);

/* These give what stb_image does for four channels, or NULL. They set `damage` for a fault that
   stb_image itself lets pass. The size must fit an int. */
uint8_t *png_load(ImageBytes file, int *width, int *height, const char **damage);
uint8_t *jpeg_load(ImageBytes file, int *width, int *height, const char **damage);

/* These set the compression and the format from a KTX file's numbers. */
TW_MUST_CHECK bool ktx_format_from_gl(uint32_t internal_format, uint32_t format, uint32_t type,
                                      tw_texture_desc *desc, tw_error *error);
TW_MUST_CHECK bool ktx_format_from_vulkan(uint32_t format, tw_texture_desc *desc, tw_error *error);

/* The part of a file at an offset; `what` names it if the file ends too soon. */
TW_MUST_CHECK bool container_slice(ImageBytes file, uint64_t offset, uint64_t size,
                                   const char *what, ImageBytes *slice, tw_error *error);

/* For a file of the size in `desc` that is left to stb_image. */
TW_MUST_CHECK bool container_check_whole(ImageBytes file, const tw_texture_desc *desc,
                                         tw_error *error);

TW_MUST_CHECK bool container_check_astc_block(tw_compression compression, tw_error *error);

/* Checks and stores the size and the number of levels. */
TW_MUST_CHECK bool container_set_size(tw_texture_desc *desc, uint32_t width, uint32_t height,
                                      uint32_t level_count, tw_error *error);

TW_MUST_CHECK bool container_check_level(const tw_texture_desc *desc, uint32_t level, uint64_t size,
                                         tw_error *error);

/* Checks and stores a level that the file says is `size` bytes at `offset`. */
TW_MUST_CHECK bool container_set_level(tw_texture_desc *desc, uint32_t level, ImageBytes file,
                                       uint64_t offset, uint64_t size, tw_error *error);

/* These fill the error and return false. */
bool container_refuse_hdr(tw_error *error);
bool container_refuse_3d(tw_error *error);

/* An unsigned number of up to eight bytes. */
static inline uint64_t container_number(const uint8_t *bytes, uint32_t size, bool big_endian) {
    uint64_t number = 0;
    for (uint32_t i = 0; i < size; i++) number = number << 8 | bytes[big_endian ? i : size - 1 - i];
    return number;
}

/* The same at an offset in a file. Past the end it is 0. */
static inline uint64_t container_field(ImageBytes file, uint64_t offset, uint32_t size,
                                       bool big_endian) {
    return offset + size <= file.size ? container_number(file.data + offset, size, big_endian) : 0;
}

#endif
