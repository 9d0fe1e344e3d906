/* Image files in memory: PNG, JPEG, WebP, .astc, KTX and KTX 2, told apart by their content. */
#ifndef IMAGES_IMAGE_H
#define IMAGES_IMAGE_H

#include "tilewright/texture.h"

/* Texels or compressed blocks, ready for tw_texture_create once the caller has chosen between the
   sRGB and the linear format. `desc.format` is the one that the file declares, or TW_FORMAT_NONE
   if it does not say. The levels may point into the bytes that they came from, at any alignment. */
typedef struct DecodedImage {
    tw_texture_desc desc;
    void *storage;
    bool declared_linear; /* by a KTX 2 file, the only kind that states its transfer function */
} DecodedImage;

/* A file's decoded texels are kept only until they are uploaded, so that none is held twice. */
typedef struct StoredImage {
    char *name; /* for messages, such as "images[3] (wall.png)" */
    uint8_t *bytes;
    size_t size;
    uint32_t width, height; /* 0 if `bytes` is a file; otherwise it is rows of RGBA8 texels */
    bool linear_colors;     /* it is not sRGB-encoded even where a map takes it as a color */
    uint32_t fallback;      /* while a scene loads: 1 + the image to use if this one fails, or 0 */
    struct DecodedAhead *ahead; /* from image_decode_ahead, or NULL */
} StoredImage;

/* How a photograph is turned upright: it is transposed, and then flipped. */
typedef struct ImageOrientation {
    bool transpose, flip_x, flip_y;
} ImageOrientation;

/* Any thread may call this. A PNG, JPEG or WebP gives one level of RGBA8; the other containers give
   the levels that they hold. A message begins with the image's name. */
TW_MUST_CHECK bool image_decode(const StoredImage *image, DecodedImage *decoded, tw_error *error);

/* The same for a file's bytes, with a message that gives only the cause. */
TW_MUST_CHECK bool image_decode_file(const uint8_t *bytes, size_t size, DecodedImage *decoded,
                                     tw_error *error);

/* Decodes a file now, and keeps the result for the next image_decode, or until image_release. The
   message gives only the cause. */
bool image_decode_ahead(StoredImage *image, tw_error *error);
void image_release(const StoredImage *image); /* any thread may call this */

/* As image_decode, but it leaves such a result in place, and is only for the thread that loads. */
TW_MUST_CHECK bool image_peek(const StoredImage *image, DecodedImage *decoded, tw_error *error);

/* From the EXIF data of a JPEG, PNG or WebP file. Decoding never applies it. */
ImageOrientation image_orientation(const uint8_t *bytes, size_t size);

/* The RGBA8 rows of a WebP or of a format that stb_image reads, or NULL. Unlike stb_image, it
   refuses a damaged PNG or JPEG. The size must fit an int. */
uint8_t *image_load_rgba(const uint8_t *bytes, size_t size, int *width, int *height,
                         tw_error *error);

/* The text that a PNG has under a keyword, with no zero after it; or NULL. */
const char *png_find_text(const uint8_t *bytes, size_t size, const char *keyword, size_t *length);

/* From the header alone, and so without texels. All zero if that is bad. */
tw_texture_desc image_describe(const StoredImage *image);

/* Of the first level, likewise. */
uint64_t image_texel_count(const StoredImage *image);

void decoded_image_free(DecodedImage *decoded);
void stored_image_free(StoredImage *image);

#endif
