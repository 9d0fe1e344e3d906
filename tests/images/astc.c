/* The ASTC decoder against astcenc's. */
#include "raster/codecs/codecs.h"
#include "tests/images/astc_reference.h"
#include "tests/images/fixtures.h"

static void decode_with_astcenc(const tw_texture_desc *desc, uint32_t level, uint32_t *texels) {
    uint32_t width = image_level_side(desc->width, level),
             height = image_level_side(desc->height, level);
    const uint8_t *blocks = desc->levels[level];
    ck_assert(
        astc_reference_decode(desc, blocks, image_level_bytes(desc, level), width, height, texels));
    /* For HDR endpoints in linear mode, astcenc 4.2 gives the error color with 254 for 255. */
    tw_compression compression = desc->compression;
    size_t columns = (width + compression.block_width - 1) / compression.block_width;
    for (size_t i = 0; i < (size_t)width * height; i++) {
        if (texels[i] != 0xFEFE00FE) continue;
        size_t block =
            i / width / compression.block_height * columns + i % width / compression.block_width;
        if (codec_block_is_hdr(compression, blocks + block * 16)) texels[i] = 0xFFFF00FF;
    }
}

START_TEST(random_blocks_decode_as_in_astcenc) {
    tw_format format = _i % 2 ? TW_FORMAT_RGBA8_SRGB : TW_FORMAT_RGBA8;
    expect_same_texels(random_texture(codec_astc((uint32_t)_i / 2), format, 100),
                       decode_with_astcenc, ASTCENC_ROUNDING_GAP);
}
END_TEST

START_TEST(files_decode_as_in_astcenc) {
    static const char *const names[] = {
        "astc_ldr_12x12_FlightHelmet_baseColor.ktx2",
        "astc_ldr_5x4_Iron_Bars_001_normal.ktx2",
        "astc_ldr_6x6_Iron_Bars_001_normal.ktx2",
        "astc_mipmap_ldr_6x6_kodim17_medium.ktx2",
        "ldr.astc",
        "sponza_column_a_diff.ktx",
        "vase_plant.ktx",
    };
    for (int i = 0; i < COUNT(names); i++) {
        expect_same_texels(open_texture(names[i]), decode_with_astcenc, ASTCENC_ROUNDING_GAP);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, random_blocks_decode_as_in_astcenc, 0, 2 * CODEC_ASTC_SIZES);
    add_asset_test(tests, files_decode_as_in_astcenc);
}
