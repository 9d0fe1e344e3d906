/* A PNG writer that favors speed. */
#ifndef APP_PNG_H
#define APP_PNG_H

#include "tilewright/texture.h"

/* Encodes RGBA8 pixels with straight alpha. The caller frees `*bytes`. */
TW_MUST_CHECK bool png_encode(const tw_pixels *picture, uint8_t **bytes, size_t *size,
                              tw_error *error);

#endif
