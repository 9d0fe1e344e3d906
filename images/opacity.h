/* Whether an image's alpha is 1 in every texel of every level. */
#ifndef IMAGES_OPACITY_H
#define IMAGES_OPACITY_H

#include "images/image.h"

/* Like image_peek, this is only for the thread that loads. */
TW_MUST_CHECK bool image_is_opaque(const StoredImage *image, bool *opaque, tw_error *error);

#endif
