/* The formats of texels and of vertex attributes.

   A shader sees four channels, of which a missing color is 0 and a missing alpha 1. The channels of
   UINT and SINT formats are 32-bit integers, which travel in floats bit for bit, clear values and
   border colors too. See tw_float_from_bits and tw_bits_of. */
#ifndef TILEWRIGHT_FORMAT_H
#define TILEWRIGHT_FORMAT_H

#include <stdint.h>

#include "tilewright/error.h"

/* Channels are listed from the lowest bit of a little-endian texel. With no suffix, they stand
   evenly for 0 to 1, and with SNORM for -1 to 1. F is floating point. */
typedef enum tw_format {
    TW_FORMAT_NONE,
    TW_FORMAT_RGBA8_SRGB, /* color is sRGB, alpha is linear and straight */
    TW_FORMAT_RGBA8,
    TW_FORMAT_RGB10_A2,
    TW_FORMAT_RG16F,
    TW_FORMAT_RGBA16F,
    TW_FORMAT_R32F, /* also holds depth or stencil */
    TW_FORMAT_BGRA8_SRGB,
    TW_FORMAT_BGRA8,
    TW_FORMAT_R8,
    TW_FORMAT_R8_SNORM,
    TW_FORMAT_R8_UINT, /* also holds stencil */
    TW_FORMAT_R8_SINT,
    TW_FORMAT_RG8,
    TW_FORMAT_RG8_SNORM,
    TW_FORMAT_RG8_UINT,
    TW_FORMAT_RG8_SINT,
    TW_FORMAT_RGBA8_SNORM,
    TW_FORMAT_RGBA8_UINT,
    TW_FORMAT_RGBA8_SINT,
    TW_FORMAT_R16, /* also holds depth */
    TW_FORMAT_R16_SNORM,
    TW_FORMAT_R16_UINT,
    TW_FORMAT_R16_SINT,
    TW_FORMAT_R16F,
    TW_FORMAT_RG16,
    TW_FORMAT_RG16_SNORM,
    TW_FORMAT_RG16_UINT,
    TW_FORMAT_RG16_SINT,
    TW_FORMAT_RGBA16,
    TW_FORMAT_RGBA16_SNORM,
    TW_FORMAT_RGBA16_UINT,
    TW_FORMAT_RGBA16_SINT,
    TW_FORMAT_R32_UINT,
    TW_FORMAT_R32_SINT,
    TW_FORMAT_RG32_UINT,
    TW_FORMAT_RG32_SINT,
    TW_FORMAT_RG32F,
    TW_FORMAT_RGB32_UINT, /* these three are for vertex attributes only */
    TW_FORMAT_RGB32_SINT,
    TW_FORMAT_RGB32F,
    TW_FORMAT_RGBA32_UINT,
    TW_FORMAT_RGBA32_SINT,
    TW_FORMAT_RGBA32F,
    TW_FORMAT_RGB10_A2_UINT,
    TW_FORMAT_B5_G6_R5,  /* Vulkan's R5G6B5, whose names start at the highest bit */
    TW_FORMAT_BGR5_A1,   /* its A1R5G5B5 */
    TW_FORMAT_ARGB4,     /* its B4G4R4A4 */
    TW_FORMAT_RG11_B10F, /* floats with no sign */
    TW_FORMAT_RGB9_E5,   /* three fractions that share an exponent */
    TW_FORMAT_COUNT
} tw_format;

typedef struct tw_format_info {
    uint32_t bytes, channels;
    bool holds_integers;
} tw_format_info;

/* Zeros if there is no such format. */
TW_API tw_format_info tw_format_describe(tw_format format);

/* Compressed textures stay compressed, and blocks decode to the texture's format as they are
   sampled. That is RGBA8 or RGBA8_SRGB, except where noted. */
typedef enum tw_codec {
    TW_CODEC_NONE,
    TW_CODEC_ASTC, /* LDR profile, any 2D block size */
    TW_CODEC_ETC2_RGB,
    TW_CODEC_ETC2_RGB_A1,
    TW_CODEC_ETC2_RGBA,
    /* These four also decode to RG16, which keeps every bit. RG16_SNORM reads their signed kind. */
    TW_CODEC_EAC_R11,
    TW_CODEC_EAC_RG11,
    TW_CODEC_BC4,
    TW_CODEC_BC5,
    TW_CODEC_BC1_RGB,
    TW_CODEC_BC1_RGBA,
    TW_CODEC_BC2,
    TW_CODEC_BC3,
    TW_CODEC_BC7,
    /* These two decode to RGBA16F alone. */
    TW_CODEC_BC6H,
    TW_CODEC_BC6H_SIGNED,
} tw_codec;

typedef struct tw_compression {
    tw_codec codec;
    uint8_t block_width, block_height; /* 4x4 for all but ASTC */
} tw_compression;

#endif
