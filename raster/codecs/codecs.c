#include "raster/codecs/codecs.h"

#include "raster/codecs/astc.h"
#include "raster/codecs/bptc.h"
#include "raster/codecs/etc2.h"
#include "raster/codecs/s3tc.h"
#include "raster/codecs/texels.h"

static const uint8_t astc_sizes[CODEC_ASTC_SIZES][2] = {
    {4, 4}, {5, 4},  {5, 5},  {6, 5},  {6, 6},   {8, 5},   {8, 6},
    {8, 8}, {10, 5}, {10, 6}, {10, 8}, {10, 10}, {12, 10}, {12, 12}};

tw_compression codec_astc(uint32_t size_index) {
    return (tw_compression){TW_CODEC_ASTC, astc_sizes[size_index][0], astc_sizes[size_index][1]};
}

uint32_t codec_block_bytes(tw_compression compression) {
    uint32_t width = compression.block_width, height = compression.block_height;
    bool is_4x4 = width == 4 && height == 4;
    switch (compression.codec) {
    case TW_CODEC_ASTC:
        for (uint32_t i = 0; i < CODEC_ASTC_SIZES; i++) {
            if (astc_sizes[i][0] == width && astc_sizes[i][1] == height) return ASTC_BLOCK_BYTES;
        }
        return 0;
    case TW_CODEC_ETC2_RGB:
    case TW_CODEC_ETC2_RGB_A1:
    case TW_CODEC_EAC_R11:
    case TW_CODEC_BC1_RGB:
    case TW_CODEC_BC1_RGBA:
    case TW_CODEC_BC4:
        return is_4x4 ? 8 : 0;
    case TW_CODEC_ETC2_RGBA:
    case TW_CODEC_EAC_RG11:
    case TW_CODEC_BC2:
    case TW_CODEC_BC3:
    case TW_CODEC_BC5:
    case TW_CODEC_BC6H:
    case TW_CODEC_BC6H_SIGNED:
    case TW_CODEC_BC7:
        return is_4x4 ? 16 : 0;
    default:
        return 0;
    }
}

size_t codec_level_bytes(tw_compression compression, uint32_t width, uint32_t height) {
    size_t columns = (width + compression.block_width - 1) / compression.block_width;
    size_t rows = (height + compression.block_height - 1) / compression.block_height;
    return columns * rows * codec_block_bytes(compression);
}

uint32_t codec_channels(tw_codec codec) {
    switch (codec) {
    case TW_CODEC_EAC_R11:
    case TW_CODEC_BC4:
        return 1;
    case TW_CODEC_EAC_RG11:
    case TW_CODEC_BC5:
        return 2;
    case TW_CODEC_ETC2_RGB:
    case TW_CODEC_BC1_RGB:
    case TW_CODEC_BC6H:
    case TW_CODEC_BC6H_SIGNED:
        return 3;
    default:
        return 4;
    }
}

bool codec_decodes_to(tw_codec codec, tw_format format) {
    if (codec == TW_CODEC_BC6H || codec == TW_CODEC_BC6H_SIGNED) return format == TW_FORMAT_RGBA16F;
    if (is_rg16(format)) {
        return codec == TW_CODEC_EAC_R11 || codec == TW_CODEC_EAC_RG11 || codec == TW_CODEC_BC4 ||
               codec == TW_CODEC_BC5;
    }
    bool exists = codec_block_bytes((tw_compression){codec, 4, 4});
    return exists && (format == TW_FORMAT_RGBA8 || format == TW_FORMAT_RGBA8_SRGB);
}

void codec_decode_block(tw_compression compression, tw_format format, const uint8_t *block,
                        uint32_t *words) {
    switch (compression.codec) {
    case TW_CODEC_ASTC:
        astc_decode(block, compression.block_width, compression.block_height,
                    format == TW_FORMAT_RGBA8_SRGB, words);
        break;
    case TW_CODEC_BC1_RGB:
    case TW_CODEC_BC1_RGBA:
    case TW_CODEC_BC2:
    case TW_CODEC_BC3:
    case TW_CODEC_BC4:
    case TW_CODEC_BC5:
        s3tc_decode(compression.codec, format, block, words);
        break;
    case TW_CODEC_BC6H:
    case TW_CODEC_BC6H_SIGNED:
        bc6h_decode(block, compression.codec == TW_CODEC_BC6H_SIGNED, words);
        break;
    case TW_CODEC_BC7:
        bc7_decode(block, words);
        break;
    default:
        etc2_decode(compression.codec, format, block, words);
    }
}

bool codec_block_is_hdr(tw_compression compression, const uint8_t *block) {
    return compression.codec == TW_CODEC_ASTC &&
           astc_is_hdr(block, compression.block_width, compression.block_height);
}
