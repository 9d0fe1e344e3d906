/* Decoders for single blocks of compressed textures. The sampler calls them on a cache miss. */
#ifndef RASTER_CODECS_CODECS_H
#define RASTER_CODECS_CODECS_H

#include "tilewright/texture.h"

enum { CODEC_MAX_BLOCK_TEXELS = 12 * 12 };

/* Bytes in a block, or 0 if the codec has no such block size. */
uint32_t codec_block_bytes(tw_compression compression);

/* Writes block_width x block_height RGBA8 texels, row after row, red in the low byte. Any bytes
   are safe to decode. `srgb` selects ASTC's sRGB decode mode; the texels stay sRGB-encoded. */
void codec_decode_block(tw_compression compression, bool srgb, const uint8_t *block,
                        uint32_t *texels);

#endif
