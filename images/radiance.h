/* Radiance .hdr files, whose pixels are linear light with no upper bound. */
#ifndef IMAGES_RADIANCE_H
#define IMAGES_RADIANCE_H

#include "tilewright/texture.h"

/* Gives tightly packed RGB32F pixels, top row first, for picture_free. The header's EXPOSURE and
   COLORCORR are divided out, and its order of rows and columns is followed. */
TW_MUST_CHECK bool radiance_decode(const uint8_t *bytes, size_t size, tw_pixels *picture,
                                   tw_error *error);

/* The same from a file. The message begins with the path, and a failure leaves zeros. */
TW_MUST_CHECK bool radiance_read(const char *path, tw_pixels *picture, tw_error *error);

#endif
