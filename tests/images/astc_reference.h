/* astcenc's decoder, for C. */
#ifndef TESTS_IMAGES_ASTC_REFERENCE_H
#define TESTS_IMAGES_ASTC_REFERENCE_H

#ifdef __cplusplus
extern "C" {
#endif

#include "tilewright/texture.h"

bool astc_reference_decode(const tw_texture_desc *desc, const void *blocks, size_t size,
                           uint32_t width, uint32_t height, void *texels);

#ifdef __cplusplus
}
#endif

#endif
