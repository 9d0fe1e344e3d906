/* RGBA8 pictures: reading, hashing and comparing them. */
#ifndef IMAGES_PICTURE_H
#define IMAGES_PICTURE_H

#include "tilewright/texture.h"

static inline const uint8_t *picture_row(const tw_pixels *picture, uint32_t y) {
    return (const uint8_t *)picture->data + y * picture->row_bytes;
}

/* Tightly packed, with nothing in it yet. The caller frees its data. */
TW_MUST_CHECK bool picture_create(tw_pixels *picture, uint32_t width, uint32_t height,
                                  size_t pixel_bytes, tw_error *error);

/* Reads an image file of up to 8 bits a channel. The message begins with the path. */
TW_MUST_CHECK bool picture_read(const char *path, tw_pixels *picture, tw_error *error);
TW_MUST_CHECK bool picture_decode(const uint8_t *bytes, size_t size, tw_pixels *picture,
                                  tw_error *error);
void picture_free(tw_pixels *picture); /* one that was read here or from radiance.h, or all zero */

/* As picture_decode, but a PNG of 16 bits a channel gives TW_FORMAT_RGBA16. Only picture_hash and
   difference.h take such a picture. */
TW_MUST_CHECK bool picture_decode_deep(const uint8_t *bytes, size_t size, tw_pixels *picture,
                                       tw_error *error);

static inline bool picture_is_deep(const tw_pixels *picture) {
    return picture->format == TW_FORMAT_RGBA16;
}

/* The 64-bit XXH3 of the rows, tightly packed. */
TW_MUST_CHECK bool picture_hash(const tw_pixels *picture, uint64_t *hash, tw_error *error);

typedef struct PictureDifference {
    uint64_t pixels;  /* those with a channel that is off by more than the tolerance */
    uint32_t largest; /* in any channel; in 16-bit levels if either picture has them */
    uint32_t largest_x, largest_y;
    double psnr; /* in dB, infinite for equal pictures; alpha counts unless both are opaque */
} PictureDifference;

/* The two must be of one size. Every byte counts; difference.h has other rules. */
PictureDifference picture_compare(const tw_pixels *a, const tw_pixels *b, uint32_t tolerance);

#endif
