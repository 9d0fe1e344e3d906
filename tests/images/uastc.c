/* UASTC's transcoding to ASTC, against a decoder that goes straight from a block to its texels. */
#include <string.h>

#include "base/integers.h"
#include "images/basis/uastc.h"
#include "raster/codecs/astc_tables.h"
#include "raster/codecs/bits.h"
#include "raster/codecs/codecs.h"
#include "tests/images/fixtures.h"
#include "tests/images/writing.h"

#define MAGENTA 0xFFFF00FFU

/* The specification's partition tables, with two bits for each texel's subset. */
static const uint32_t one[] = {0};
static const uint32_t two[] = {
    0x50505050, 0x40404040, 0x01010101, 0x54505040, 0x05151555, 0x55545450, 0x00010515, 0x01051555,
    0x50400000, 0x00000105, 0x55544000, 0x01155555, 0x00000115, 0x00005555, 0x55555500, 0x00555555,
    0x55551501, 0x40545555, 0x00405054, 0x00004050, 0x15050100, 0x50545555, 0x15050501, 0x00404050,
    0x50545455, 0x14141414, 0x55000055, 0x11111111, 0x00550055, 0x05145041};
static const uint32_t three[] = {0xA5A50000, 0xAA005555, 0xAA000055, 0x0000AA55,
                                 0x25252525, 0x94949494, 0x58585858, 0x56560202,
                                 0x92929292, 0x55AA0055, 0xA05050A0};
static const uint32_t seventh[] = {0x00005500, 0x10101010, 0x00010505, 0x50504000, 0x55005555,
                                   0x04040404, 0x55555040, 0x50505054, 0x05500005, 0x00005454,
                                   0x15150000, 0x05000005, 0x00005054, 0x55554000, 0x14555555,
                                   0x01050505, 0x01015555, 0x01051450, 0x00005455};

#define PATTERNS(table, subsets, bits) table, COUNT(table), subsets, bits
#define WHOLE PATTERNS(one, 1, 0)

typedef struct Mode {
    uint32_t code, code_bits, hint_bits, channels, base, endpoint_bits, weight_bits, planes;
    const uint32_t *patterns;
    uint32_t pattern_count, subsets, pattern_bits;
} Mode;

/* Every mode but the solid one. */
static const Mode modes[] = {
    {0x01, 4, 15, 3, 3, 6, 4, 1, WHOLE},
    {0x35, 6, 15, 3, 1, 8, 2, 1, WHOLE},
    {0x1D, 5, 15, 3, 1, 4, 3, 1, PATTERNS(two, 2, 5)},
    {0x03, 5, 15, 3, 3, 2, 2, 1, PATTERNS(three, 3, 4)},
    {0x13, 5, 15, 3, 5, 3, 2, 1, PATTERNS(two, 2, 5)},
    {0x0B, 5, 15, 3, 1, 8, 3, 1, WHOLE},
    {0x1B, 5, 15, 3, 5, 5, 2, 2, WHOLE},
    {0x07, 5, 15, 3, 5, 3, 2, 1, PATTERNS(seventh, 2, 5)},
    {0x0F, 5, 23, 4, 1, 4, 2, 1, PATTERNS(two, 2, 5)},
    {0x02, 3, 17, 4, 3, 4, 4, 1, WHOLE},
    {0x00, 2, 17, 4, 3, 4, 2, 2, WHOLE},
    {0x06, 3, 17, 4, 3, 6, 3, 1, WHOLE},
    {0x1F, 5, 23, 4, 1, 8, 1, 2, WHOLE},
    {0x0D, 5, 23, 4, 1, 8, 2, 1, WHOLE},
    {0x05, 7, 23, 2, 1, 8, 4, 1, WHOLE},
    {0x15, 6, 23, 2, 1, 8, 2, 1, PATTERNS(two, 2, 5)},
    {0x25, 6, 23, 2, 1, 8, 2, 2, WHOLE},
    {0x09, 4, 15, 3, 1, 5, 5, 1, WHOLE},
};

static void take_endpoints(Bits *bits, const Mode *mode, uint32_t endpoints[18]) {
    static const uint32_t trit_bits[] = {0, 2, 4, 5, 7, 8};
    const uint32_t count = mode->subsets * mode->channels * 2, group = mode->base == 3 ? 5 : 3;
    uint32_t range = 0, packed = 0;
    while (astc_ranges[range].base != mode->base || astc_ranges[range].bits != mode->endpoint_bits)
        range++;
    for (uint32_t i = 0; i < count; i++, packed /= mode->base) {
        if (mode->base > 1 && i % group == 0)
            packed = take_bits(bits, mode->base == 3 ? trit_bits[min_uint(count - i, 5)] : 7);
        endpoints[i] = packed % mode->base << mode->endpoint_bits;
    }
    for (uint32_t i = 0; i < count; i++)
        endpoints[i] =
            astc_color_values[range][endpoints[i] | take_bits(bits, mode->endpoint_bits)];
}

/* From 0 to 64. */
static uint32_t take_weight(Bits *bits, uint32_t width, bool anchor) {
    const uint32_t stored = take_bits(bits, width - anchor);
    uint32_t repeated = 0;
    for (int i = 0; i < 6; i++) repeated = repeated << width | stored;
    const uint32_t weight = repeated >> (6 * width - 6);
    return weight + (weight > 32);
}

static void decode_as_srgb(Bits bits, const Mode *mode, uint32_t texels[16]) {
    take_bits(&bits, mode->code_bits + mode->hint_bits);
    const uint32_t pattern = take_bits(&bits, mode->pattern_bits);
    const uint32_t apart = mode->planes == 2 && mode->channels > 2 ? take_bits(&bits, 2) : 3;
    uint32_t endpoints[18] = {0}, seen = 0;
    take_endpoints(&bits, mode, endpoints);
    for (uint32_t texel = 0; texel < 16; texel++) {
        texels[texel] = pattern < mode->pattern_count ? 0 : MAGENTA;
        if (texels[texel]) continue;
        const uint32_t subset = mode->patterns[pattern] >> 2 * texel & 3;
        const bool anchor = !(seen >> subset & 1);
        seen |= 1U << subset;
        const uint32_t first = take_weight(&bits, mode->weight_bits, anchor);
        const uint32_t second =
            mode->planes == 2 ? take_weight(&bits, mode->weight_bits, anchor) : first;
        for (uint32_t c = 0; c < 4; c++) {
            const uint32_t channel = mode->channels == 2 ? c / 3 : c;
            const uint32_t weight = c == apart ? second : first;
            uint32_t value = 255;
            if (channel < mode->channels) {
                const uint32_t *pair = &endpoints[2 * (subset * mode->channels + channel)];
                value =
                    ((pair[0] << 8 | 128) * (64 - weight) + (pair[1] << 8 | 128) * weight + 32) >>
                    14;
            }
            texels[texel] |= value << 8 * c;
        }
    }
}

static void fill_block(TestRandom *random, const Mode *mode, uint8_t block[16]) {
    for (int i = 0; i < 16; i++) block[i] = (uint8_t)random_bits(random);
    block[0] = (uint8_t)((uint32_t)block[0] << mode->code_bits | mode->code);
}

static void transcode_and_decode(uint8_t block[16], uint32_t texels[16]) {
    uastc_transcode(block, 1);
    codec_decode_block(codec_astc(0), TW_FORMAT_RGBA8_SRGB, block, texels);
}

START_TEST(every_mode_transcodes_without_loss) {
    TestRandom random = {1};
    for (const Mode *mode = modes; mode < modes + COUNT(modes); mode++) {
        for (int round = 0; round < 2000; round++) {
            uint8_t block[16];
            uint32_t expected[16], found[16];
            fill_block(&random, mode, block);
            decode_as_srgb(load_bits(block), mode, expected);
            transcode_and_decode(block, found);
            if (memcmp(expected, found, sizeof found) != 0)
                ck_abort_msg("code %02X, round %d", mode->code, round);
        }
    }
}
END_TEST

START_TEST(solid_and_reserved_blocks_have_one_color) {
    uint8_t blocks[2][16] = {{0x37, 0x40, 0x60, 0x80}, {0x45}};
    uint32_t texels[16];
    transcode_and_decode(blocks[_i], texels);
    for (int i = 0; i < 16; i++) ck_assert_uint_eq(texels[i], _i ? MAGENTA : 0x04030201);
}
END_TEST

/* 6x7 texels are four blocks, and the next level is one. */
static File uastc_file(Ktx2Recipe recipe, uint32_t expected[5][16]) {
    TestRandom random = {2};
    File levels[2] = {0};
    for (int i = 0; i < 5; i++) {
        uint8_t block[16];
        fill_block(&random, &modes[9 + i], block);
        decode_as_srgb(load_bits(block), &modes[9 + i], expected[i]);
        put(&levels[i / 4], block, sizeof block);
    }
    recipe.width = 6;
    recipe.height = 7;
    recipe.model = MODEL_UASTC;
    return write_ktx2(&recipe, levels);
}

START_TEST(a_file_gives_astc_under_each_scheme) {
    static const Supercompression schemes[] = {SCHEME_NONE, SCHEME_ZSTANDARD, SCHEME_ZLIB};
    uint32_t expected[5][16], found[6 * 7];
    const File file = uastc_file((Ktx2Recipe){.scheme = schemes[_i], .level_count = 2}, expected);
    DecodedImage image = decode_file(&file);
    ck_assert_int_eq(image.desc.compression.codec, TW_CODEC_ASTC);
    image_unpack_level(&image.desc, 0, found);
    for (int y = 0; y < 7; y++) {
        for (int x = 0; x < 6; x++)
            ck_assert_uint_eq(found[y * 6 + x], expected[y / 4 * 2 + x / 4][y % 4 * 4 + x % 4]);
    }
    image_unpack_level(&image.desc, 1, found);
    for (int i = 0; i < 9; i++) ck_assert_uint_eq(found[i], expected[4][i / 3 * 4 + i % 3]);
    decoded_image_free(&image);
    expect_damage_is_safe(&file);
}
END_TEST

/* A level count of 0 asks for mip levels to be made, which needs texels. */
START_TEST(two_channels_become_red_and_green) {
    enum { RRRG = 5 };
    uint32_t expected[5][16];
    const File file = uastc_file((Ktx2Recipe){.channels = {_i ? RRRG : 0}}, expected);
    DecodedImage image = decode_file(&file);
    const uint32_t stored = expected[0][0];
    ck_assert_int_eq(image.desc.compression.codec, TW_CODEC_NONE);
    ck_assert_uint_eq(*(const uint32_t *)image.desc.levels[0],
                      _i ? 0xFF000000 | stored >> 24 << 8 | (stored & 255) : stored);
    decoded_image_free(&image);
}
END_TEST

START_TEST(a_level_that_inflates_to_another_size_is_refused) {
    const File level = {.size = _i % 2 ? 15 : 17};
    const File file = write_ktx2(
        &(Ktx2Recipe){4, 4, 1, MODEL_UASTC, .scheme = _i < 2 ? SCHEME_ZSTANDARD : SCHEME_ZLIB},
        &level);
    expect_refusal(file.bytes, file.size, _i < 2 ? "Zstandard data" : "zlib data");
}
END_TEST

void add_uastc_tests(TCase *tests) {
    tcase_add_test(tests, every_mode_transcodes_without_loss);
    tcase_add_loop_test(tests, solid_and_reserved_blocks_have_one_color, 0, 2);
    tcase_add_loop_test(tests, a_file_gives_astc_under_each_scheme, 0, 3);
    tcase_add_loop_test(tests, two_channels_become_red_and_green, 0, 2);
    tcase_add_loop_test(tests, a_level_that_inflates_to_another_size_is_refused, 0, 4);
}
