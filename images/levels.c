#include "images/levels.h"

#include <string.h>

#include "raster/codecs/codecs.h"

size_t image_level_bytes(const tw_texture_desc *desc, uint32_t level) {
    uint32_t width = image_level_side(desc->width, level);
    uint32_t height = image_level_side(desc->height, level);
    if (desc->compression.codec == TW_CODEC_NONE) return (size_t)width * height * 4;
    return codec_level_bytes(desc->compression, width, height);
}

size_t image_total_bytes(const tw_texture_desc *desc) {
    size_t total = image_level_bytes(desc, 0);
    for (uint32_t level = 1; level < desc->level_count; level++) {
        total += image_level_bytes(desc, level);
    }
    return total;
}

void image_place_levels(tw_texture_desc *desc, const uint8_t *bytes) {
    for (uint32_t level = 0; level < desc->level_count; level++) {
        desc->levels[level] = bytes;
        bytes += image_level_bytes(desc, level);
    }
}

void image_unpack_level(const tw_texture_desc *desc, uint32_t level, uint32_t *texels) {
    tw_compression compression = desc->compression;
    if (compression.codec == TW_CODEC_NONE) {
        memcpy(texels, desc->levels[level], image_level_bytes(desc, level));
        return;
    }
    size_t width = image_level_side(desc->width, level);
    size_t height = image_level_side(desc->height, level);
    size_t block_bytes = codec_block_bytes(compression), block_width = compression.block_width;
    tw_format format = desc->format ? desc->format : TW_FORMAT_RGBA8_SRGB;
    size_t words = tw_format_describe(format).bytes / sizeof *texels;
    const uint8_t *block = desc->levels[level];
    for (size_t top = 0; top < height; top += compression.block_height) {
        for (size_t left = 0; left < width; left += block_width, block += block_bytes) {
            uint32_t decoded[CODEC_MAX_BLOCK_TEXELS];
            codec_decode_block(compression, format, block, decoded);
            size_t columns = width - left < block_width ? width - left : block_width;
            for (size_t y = 0; y < compression.block_height && top + y < height; y++) {
                memcpy(texels + ((top + y) * width + left) * words,
                       decoded + y * block_width * words, columns * words * 4);
            }
        }
    }
}
