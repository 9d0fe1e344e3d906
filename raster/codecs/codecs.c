#include "raster/codecs/codecs.h"

#include "raster/codecs/astc.h"
#include "raster/codecs/etc2.h"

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
        return is_4x4 ? 8 : 0;
    case TW_CODEC_ETC2_RGBA:
    case TW_CODEC_EAC_RG11:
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

void codec_decode_block(tw_compression compression, bool srgb, const uint8_t *block,
                        uint32_t *texels) {
    if (compression.codec == TW_CODEC_ASTC) {
        astc_decode(block, compression.block_width, compression.block_height, srgb, texels);
    } else {
        etc2_decode(compression.codec, block, texels);
    }
}

bool codec_block_is_hdr(tw_compression compression, const uint8_t *block) {
    return compression.codec == TW_CODEC_ASTC &&
           astc_is_hdr(block, compression.block_width, compression.block_height);
}
