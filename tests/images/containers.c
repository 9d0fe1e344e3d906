/* Reading image files, good and bad. */
#include <stb_image_write.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "images/picture.h"
#include "tests/images/fixtures.h"
#include "tests/images/writing.h"

/* A 2x2 image and its 1x1 level. */
static const uint32_t texels[5] = {0x04030201, 0x14131211, 0x24232221, 0x34333231, 0x44434241};

/* One entry, always 32 bytes in all. */
static void put_metadata(File *file, const char *key, const char *value) {
    PUT_WORDS(file, 28);
    size_t end = file->size + 28;
    put(file, key, strlen(key) + 1);
    put(file, value, strlen(value));
    file->size = end;
}

static File ktx1(bool big_endian, const char *key, const char *value) {
    File file = {.big_endian = big_endian};
    put(&file, "\xABKTX 11\xBB\r\n\x1A\n", 12);
    PUT_WORDS(&file, 0x04030201, 0x1401, 1, 0x1908, 0x8C43, 0x1908, 2, 2, 0, 0, 1, 2, 32);
    put_metadata(&file, key, value);
    PUT_WORDS(&file, 16);
    put(&file, texels, 16);
    PUT_WORDS(&file, 4);
    put(&file, texels + 4, 4);
    return file;
}

static File ktx2(const char *key, const char *value) {
    File file = {0};
    put(&file, "\xABKTX 20\xBB\r\n\x1A\n", 12);
    PUT_WORDS(&file, 37, 1, 2, 2, 0, 0, 1, 2, 0, 128, 28, 156, 32, 0, 0, 0, 0);
    PUT_WORDS(&file, 192, 0, 16, 0, 16, 0, 188, 0, 4, 0, 4, 0);
    PUT_WORDS(&file, 28, 0, 0x180002, 0x010101, 0, 4, 0);
    put_metadata(&file, key, value);
    put(&file, texels + 4, 4);
    put(&file, texels, 16);
    return file;
}

typedef enum Kind { KTX1, KTX2, ASTC, PNG, JPEG } Kind;

static File sample(Kind kind) {
    if (kind == KTX1) return ktx1(false, "writer", "test");
    if (kind == KTX2) return ktx2("writer", "test");
    File file = {0};
    if (kind == PNG) stbi_write_png_to_func(put_for_stb, &file, 2, 2, 4, texels, 0);
    if (kind == JPEG) stbi_write_jpg_to_func(put_for_stb, &file, 2, 2, 4, texels, 90);
    if (kind == ASTC) {
        PUT_WORDS(&file, 0x5CA1AB13, 0x02010404, 0x00020000, 0x00000100);
        PUT_WORDS(&file, 0xFFFFFDFC, 0xFFFFFFFF, 0x20201010, 0x40403030);
    }
    return file;
}

static void expect_texels(File file, tw_format format, const uint32_t *expected,
                          uint32_t level_count) {
    DecodedImage image;
    tw_error error;
    ck_assert_msg(image_decode_file(file.bytes, file.size, &image, &error), "%s", error.message);
    ck_assert(image.desc.width == 2 && image.desc.height == 2);
    ck_assert_int_eq(image.desc.format, format);
    ck_assert_uint_eq(image.desc.level_count, level_count);
    uint32_t found[5];
    for (uint32_t level = 0; level < level_count; level++) {
        image_unpack_level(&image.desc, level, found + 4 * level);
    }
    for (int i = 0; i < (level_count == 2 ? 5 : 4); i++) ck_assert_uint_eq(found[i], expected[i]);
    decoded_image_free(&image);
}

START_TEST(a_tga_or_bmp_that_ends_early_is_refused) {
    File file = {0};
    stbi_write_tga_with_rle = _i;
    (_i < 2 ? stbi_write_tga_to_func : stbi_write_bmp_to_func)(put_for_stb, &file, 2, 2, 4, texels);
    expect_texels(file, TW_FORMAT_NONE, texels, 1);
    for (size_t size = 0; size < file.size; size++) {
        DecodedImage image;
        ck_assert_msg(!image_decode_file(file.bytes, size, &image, NULL), "%zu bytes", size);
    }
}
END_TEST

START_TEST(each_container_gives_its_texels) {
    expect_texels(sample(KTX1), TW_FORMAT_RGBA8_SRGB, texels, 2);
    expect_texels(ktx1(true, "KTXorientation", "S=r,T=d"), TW_FORMAT_RGBA8_SRGB, texels, 2);
    expect_texels(sample(KTX2), TW_FORMAT_RGBA8, texels, 2);
    expect_texels(sample(PNG), TW_FORMAT_NONE, texels, 1);
    uint32_t constant[] = {0x40302010, 0x40302010, 0x40302010, 0x40302010};
    expect_texels(sample(ASTC), TW_FORMAT_NONE, constant, 1);
}
END_TEST

START_TEST(orientation_and_swizzle_are_honored) {
    uint32_t upside_down[] = {texels[2], texels[3], texels[0], texels[1], texels[4]};
    uint32_t mirrored[] = {texels[1], texels[0], texels[3], texels[2], texels[4]};
    uint32_t swizzled[] = {0xFF000104, 0xFF001114, 0xFF002124, 0xFF003134, 0xFF004144};
    expect_texels(ktx1(false, "KTXorientation", "S=r,T=u"), TW_FORMAT_RGBA8_SRGB, upside_down, 2);
    expect_texels(ktx2("KTXorientation", "ru"), TW_FORMAT_RGBA8, upside_down, 2);
    expect_texels(ktx2("KTXorientation", "ld"), TW_FORMAT_RGBA8, mirrored, 2);
    expect_texels(ktx2("KTXswizzle", "ar01"), TW_FORMAT_RGBA8, swizzled, 2);
}
END_TEST

static const struct {
    Kind kind;
    uint32_t offset, word;
    const char *cause;
} edits[] = {
    {KTX1, 12, 0, "endianness"},
    {KTX1, 16, 0x1406, "HDR"},
    {KTX1, 28, 0x83F0, "0x83F0"},
    {KTX1, 28, 0x9271, "signed EAC"},
    {KTX1, 36, 0, "empty"},
    {KTX1, 36, 16385, "limit is 16384"},
    {KTX1, 44, 2, "3D"},
    {KTX1, 48, 2, "arrays"},
    {KTX1, 52, 6, "cube maps"},
    {KTX1, 56, 3, "3 mip levels"},
    {KTX1, 60, UINT32_MAX, "metadata"},
    {KTX1, 64, UINT32_MAX, "metadata entry"},
    {KTX1, 96, 12, "has 12 bytes but needs 16"},
    {KTX2, 12, 97, "HDR"},
    {KTX2, 12, 1000066000, "HDR"},
    {KTX2, 12, 145, "vkFormat 145"},
    {KTX2, 40, 99, "99 mip levels"},
    {KTX2, 44, 1, "only one of BasisLZ and ETC1S"},
    {KTX2, 44, 2, "Zstandard data"},
    {KTX2, 44, 3, "zlib data"},
    {KTX2, 44, 0x10000, "scheme 65536"},
    {KTX2, 140, 0x000101A7, "HDR"},
    {KTX2, 84, UINT32_MAX, "truncated"},
    {KTX2, 140, 0x01010101, "premultiplied"},
    {ASTC, 4, 0x02010707, "no 7x7 blocks"},
    {ASTC, 4, 0x02040404, "3D"},
    {ASTC, 16, 0xFFFFFFFC, "HDR"},
    {PNG, 0, 0, "not a PNG, JPEG, WebP, ASTC or KTX"},
    {PNG, 16, 0x01400000, "16385x2"},
    {PNG, 24, 3, "cannot decode the PNG: "},
    {JPEG, 2, 0, "cannot decode the JPEG: "},
};

START_TEST(a_refusal_names_its_cause) {
    File file = sample(edits[_i].kind);
    memcpy(file.bytes + edits[_i].offset, &edits[_i].word, 4);
    expect_refusal(file.bytes, file.size, edits[_i].cause);
}
END_TEST

START_TEST(bad_metadata_is_refused) {
    File turned = ktx2("KTXorientation", "dr"), swizzled = ktx2("KTXswizzle", "rgbx");
    expect_refusal(turned.bytes, turned.size, "KTXorientation");
    expect_refusal(swizzled.bytes, swizzled.size, "KTXswizzle");
}
END_TEST

START_TEST(every_truncation_is_refused) {
    File file = sample((Kind)_i);
    for (size_t size = 0; size < file.size; size++) {
        expect_refusal(file.bytes, size, size < 12 ? "" : "truncated");
    }
}
END_TEST

START_TEST(damaged_files_never_point_outside_themselves) {
    const File file = sample((Kind)_i);
    expect_damage_is_safe(&file);
}
END_TEST

START_TEST(real_files_are_described) {
    static const struct {
        const char *name;
        tw_compression compression;
        tw_format format;
        uint32_t height, level_count;
    } files[] = {
        {"astc_ldr_5x4_Iron_Bars_001_normal.ktx2", {TW_CODEC_ASTC, 5, 4}, TW_FORMAT_RGBA8, 1024, 1},
        {"astc_mipmap_ldr_6x6_kodim17_medium.ktx2",
         {TW_CODEC_ASTC, 6, 6},
         TW_FORMAT_RGBA8_SRGB,
         768,
         10},
        {"vase_plant.ktx", {TW_CODEC_ASTC, 8, 8}, TW_FORMAT_RGBA8_SRGB, 1024, 11},
        {"etc1.ktx", {TW_CODEC_ETC2_RGB, 4, 4}, TW_FORMAT_RGBA8, 128, 1},
        {"etc2-sRGB.ktx", {TW_CODEC_ETC2_RGB, 4, 4}, TW_FORMAT_RGBA8_SRGB, 128, 1},
        {"etc2-rgba1.ktx", {TW_CODEC_ETC2_RGB_A1, 4, 4}, TW_FORMAT_RGBA8, 128, 1},
        {"rgba_mipmap_etc2.ktx2", {TW_CODEC_ETC2_RGBA, 4, 4}, TW_FORMAT_RGBA8_SRGB, 64, 7},
    };
    for (int i = 0; i < COUNT(files); i++) {
        DecodedImage image = open_texture(files[i].name);
        ck_assert_int_eq(image.desc.compression.codec, files[i].compression.codec);
        ck_assert_int_eq(image.desc.compression.block_width, files[i].compression.block_width);
        ck_assert_int_eq(image.desc.compression.block_height, files[i].compression.block_height);
        ck_assert_int_eq(image.desc.format, files[i].format);
        ck_assert_uint_eq(image.desc.height, files[i].height);
        ck_assert_uint_eq(image.desc.level_count, files[i].level_count);
        decoded_image_free(&image);
    }
}
END_TEST

START_TEST(real_files_are_refused) {
    static const char *const files[][2] = {
        {"textures/hdr.astc", "HDR"},
        {"textures/texturearray_astc_8x8_unorm.ktx2", "arrays"},
        {"textures/texturearray_etc2_unorm.ktx2", "arrays"},
    };
    for (int i = 0; i < COUNT(files); i++) {
        uint8_t *bytes;
        size_t size;
        ck_assert(file_read(asset_path(files[i][0]).text, &bytes, &size, NULL));
        expect_refusal(bytes, size, files[i][1]);
        free(bytes);
    }
}
END_TEST

/* The two files were encoded from one picture, each with its own loss. */
START_TEST(real_basis_files_agree_with_each_other) {
    tw_pixels pictures[2];
    for (int i = 0; i < 2; i++) {
        DecodedImage image =
            open_texture(i ? "color_grid_basis.ktx2" : "color_grid_uastc_zstd.ktx2");
        pictures[i] = (tw_pixels){unpack(&image.desc, 0), (size_t)image.desc.width * 4,
                                  image.desc.width, image.desc.height, TW_FORMAT_RGBA8};
        decoded_image_free(&image);
    }
    ck_assert_double_gt(picture_compare(&pictures[0], &pictures[1], 0).psnr, 28);
    for (int i = 0; i < 2; i++) free(pictures[i].data);
}
END_TEST

void add_container_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_tga_or_bmp_that_ends_early_is_refused, 0, 3);
    tcase_add_test(tests, each_container_gives_its_texels);
    tcase_add_test(tests, orientation_and_swizzle_are_honored);
    tcase_add_loop_test(tests, a_refusal_names_its_cause, 0, COUNT(edits));
    tcase_add_test(tests, bad_metadata_is_refused);
    tcase_add_loop_test(tests, every_truncation_is_refused, KTX1, ASTC + 1);
    tcase_add_loop_test(tests, damaged_files_never_point_outside_themselves, KTX1, ASTC + 1);
    add_asset_test(tests, real_files_are_described);
    add_asset_test(tests, real_files_are_refused);
    add_asset_test(tests, real_basis_files_agree_with_each_other);
}
