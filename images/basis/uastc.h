/* UASTC, from its chapter of the Khronos Data Format Specification. It is a subset of ASTC 4x4 with
   a simpler layout, so its blocks become ASTC's without loss. */
#ifndef IMAGES_BASIS_UASTC_H
#define IMAGES_BASIS_UASTC_H

#include <stddef.h>
#include <stdint.h>

/* Rewrites blocks of 16 bytes in place. Any bytes are safe: a bad block becomes magenta. */
void uastc_transcode(uint8_t *blocks, size_t count);

#endif
