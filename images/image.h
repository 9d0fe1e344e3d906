/* Image files in memory: PNG, JPEG, .astc, KTX and KTX 2, told apart by their content. */
#ifndef IMAGES_IMAGE_H
#define IMAGES_IMAGE_H

#include "tilewright/texture.h"

/* Image files stay encoded until they are uploaded, so that no texture is held twice. */
typedef struct StoredImage {
    char *name; /* for messages, such as "images[3] (wall.png)" */
    uint8_t *bytes;
    size_t size;
    uint32_t width, height; /* 0 if `bytes` is a file; otherwise it is rows of RGBA8 texels */
} StoredImage;

/* Texels or compressed blocks, ready for tw_texture_create once the caller has chosen between the
   sRGB and the linear format. `desc.format` is the one that the file declares, or TW_FORMAT_NONE
   if it does not say. The levels may point into the bytes that they came from, at any alignment. */
typedef struct DecodedImage {
    tw_texture_desc desc;
    void *storage;
} DecodedImage;

/* Any thread may call this. A PNG or a JPEG gives one level of RGBA8; the other containers give
   the levels that they hold. A message begins with the image's name. */
TW_MUST_CHECK bool image_decode(const StoredImage *image, DecodedImage *decoded, tw_error *error);

/* The same for a file's bytes, with a message that gives only the cause. */
TW_MUST_CHECK bool image_decode_file(const uint8_t *bytes, size_t size, DecodedImage *decoded,
                                     tw_error *error);

/* The RGBA8 rows of a format that stb_image reads, or NULL. Unlike stb_image, it refuses a damaged
   PNG or JPEG. The size must fit an int. */
uint8_t *image_load_rgba(const uint8_t *bytes, size_t size, int *width, int *height,
                         tw_error *error);

/* The text that a PNG has under a keyword, with no zero after it; or NULL. */
const char *png_find_text(const uint8_t *bytes, size_t size, const char *keyword, size_t *length);

/* From the header alone, and so without texels. All zero if that is bad. */
tw_texture_desc image_describe(const StoredImage *image);

/* Of the first level, likewise. */
uint64_t image_texel_count(const StoredImage *image);

void decoded_image_free(DecodedImage *decoded);

#endif
