#include "tests/images/fixtures.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "raster/codecs/codecs.h"
#include "raster/format.h"

DecodedImage open_texture(const char *name) {
    char relative[256];
    snprintf(relative, sizeof relative, "textures/%s", name);
    uint8_t *bytes;
    size_t size;
    DecodedImage image;
    tw_error error;
    ck_assert_msg(file_read(asset_path(relative).text, &bytes, &size, &error) &&
                      image_decode_file(bytes, size, &image, &error),
                  "%s: %s", name, error.message);
    if (image.storage) {
        free(bytes);
    } else {
        image.storage = bytes;
    }
    return image;
}

static void fill_random(TestRandom *random, uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) bytes[i] = (uint8_t)random_bits(random);
}

/* Most random blocks are illegal and hardly any is constant, so those kinds are rationed. */
static void fill_astc(TestRandom *random, tw_compression compression, uint8_t *block) {
    uint32_t kind = random_below(random, 16), texels[CODEC_MAX_BLOCK_TEXELS];
    fill_random(random, block, 16);
    if (kind < 2) {
        block[0] = 0xFC;
        block[1] |= kind ? 0xFD : 0x01;
        if (kind) memset(block + 2, 0xFF, 6);
    }
    for (int tries = 0; kind >= 6 && tries < 100; tries++) {
        codec_decode_block(compression, TW_FORMAT_RGBA8_SRGB, block, texels);
        if (texels[0] != 0xFFFF00FF) break;
        fill_random(random, block, 16);
    }
}

DecodedImage random_texture(tw_compression compression, tw_format format, uint32_t blocks_a_side) {
    DecodedImage image = {.desc = {.width = blocks_a_side * compression.block_width,
                                   .height = blocks_a_side * compression.block_height,
                                   .format = format,
                                   .compression = compression,
                                   .level_count = 1}};
    size_t size = image_level_bytes(&image.desc, 0);
    uint8_t *blocks = image.storage = malloc(size);
    ck_assert_ptr_nonnull(blocks);
    image.desc.levels[0] = blocks;
    TestRandom random = {size + image.desc.width + format};
    fill_random(&random, blocks, size);
    for (size_t at = 0; compression.codec == TW_CODEC_ASTC && at < size; at += 16) {
        fill_astc(&random, compression, blocks + at);
    }
    return image;
}

size_t unpacked_words(const tw_texture_desc *desc, uint32_t level) {
    return (size_t)image_level_side(desc->width, level) * image_level_side(desc->height, level) *
           (desc->format ? format_words(desc->format) : 1);
}

uint32_t *unpack(const tw_texture_desc *desc, uint32_t level) {
    uint32_t *texels = calloc(unpacked_words(desc, level), sizeof *texels);
    ck_assert_ptr_nonnull(texels);
    image_unpack_level(desc, level, texels);
    return texels;
}

/* The greatest difference between the channels in two words of texels. */
static int difference(tw_format format, uint32_t ours, uint32_t theirs) {
    uint32_t bits = format ? FORMATS[format].bits[0] : 8, mask = (1U << bits) - 1;
    uint32_t sign = format == TW_FORMAT_RG16_SNORM ? 0x8000 : 0;
    int greatest = 0;
    for (uint32_t shift = 0; shift < 32; shift += bits) {
        int gap = (int)((ours >> shift & mask) ^ sign) - (int)((theirs >> shift & mask) ^ sign);
        greatest = max_int(greatest, abs(gap));
    }
    return greatest;
}

void expect_same_texels(DecodedImage image, ReferenceDecoder *reference, int tolerance) {
    for (uint32_t level = 0; level < image.desc.level_count; level++) {
        size_t count = unpacked_words(&image.desc, level);
        uint32_t *ours = unpack(&image.desc, level), *theirs = calloc(count, sizeof *theirs);
        ck_assert_ptr_nonnull(theirs);
        reference(&image.desc, level, theirs);
        for (size_t i = 0; i < count; i++) {
            if (difference(image.desc.format, ours[i], theirs[i]) <= tolerance) continue;
            ck_abort_msg("level %u, word %zu: %08X, not %08X", level, i, ours[i], theirs[i]);
        }
        free(ours);
        free(theirs);
    }
    decoded_image_free(&image);
}
