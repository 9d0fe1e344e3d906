/* Decoders for single blocks of compressed textures. The sampler calls them on a cache miss. */
#ifndef RASTER_CODECS_CODECS_H
#define RASTER_CODECS_CODECS_H

#include "tilewright/texture.h"

enum { CODEC_MAX_BLOCK_TEXELS = 12 * 12, CODEC_ASTC_SIZES = 14 };

/* ASTC at each of its block sizes, in the order in which OpenGL and Vulkan number them. */
tw_compression codec_astc(uint32_t size_index);

/* Bytes in a block, or 0 if the codec has no such block size. */
uint32_t codec_block_bytes(tw_compression compression);

/* The channels that a codec stores, from red on. A format that it decodes to may have more. */
uint32_t codec_channels(tw_codec codec);

/* Bytes in one level of a texture; partial blocks count whole. The block size must exist. */
size_t codec_level_bytes(tw_compression compression, uint32_t width, uint32_t height);

/* Whether a codec's blocks can be read as that format. tw_codec lists the pairs. */
bool codec_decodes_to(tw_codec codec, tw_format format);

/* Writes block_width x block_height texels of a format that the codec decodes to, row after row. A
   texel is one word, or two for RGBA16F. Missing colors are 0 and a missing alpha is opaque. Any
   bytes are safe to decode. RGBA8_SRGB selects ASTC's sRGB decode mode; texels stay sRGB-encoded.
 */
void codec_decode_block(tw_compression compression, tw_format format, const uint8_t *block,
                        uint32_t *words);

/* Whether a legal ASTC block holds HDR colors, which decode to the error color. */
bool codec_block_is_hdr(tw_compression compression, const uint8_t *block);

#endif
