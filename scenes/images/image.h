/* Image files in memory. */
#ifndef SCENES_IMAGES_IMAGE_H
#define SCENES_IMAGES_IMAGE_H

#include "scenes/scene.h"

/* Texels or compressed blocks, ready for tw_texture_create once the caller has chosen between the
   sRGB and the linear format. Its levels may point into the bytes that it came from. */
typedef struct DecodedImage {
    tw_texture_desc desc;
    void *storage;
} DecodedImage;

/* Any thread may call this. A PNG or a JPEG gives one level of RGBA8. */
TW_MUST_CHECK bool image_decode(const SceneImage *image, DecodedImage *decoded, tw_error *error);
void decoded_image_free(DecodedImage *decoded);

#endif
