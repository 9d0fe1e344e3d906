/* The mip levels of an image that is RGBA8 texels or compressed blocks. */
#ifndef IMAGES_LEVELS_H
#define IMAGES_LEVELS_H

#include "tilewright/texture.h"

static inline uint32_t image_level_side(uint32_t side, uint32_t level) {
    return side >> level ? side >> level : 1;
}

size_t image_level_bytes(const tw_texture_desc *desc, uint32_t level);
size_t image_total_bytes(const tw_texture_desc *desc);

/* Points the levels into one run of image_total_bytes, the largest first. */
void image_place_levels(tw_texture_desc *desc, const uint8_t *bytes);

/* Writes a level as tightly packed texels of its format. Blocks with no declared format decode as
   RGBA8_SRGB. */
void image_unpack_level(const tw_texture_desc *desc, uint32_t level, uint32_t *texels);

#endif
