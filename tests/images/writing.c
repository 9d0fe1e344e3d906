#include "tests/images/writing.h"

#include <isa-l/igzip_lib.h>

#include <string.h>
#include <webp/encode.h>
#include <zstd.h>

#include "tests/images/fixtures.h"

void put(File *file, const void *bytes, size_t size) {
    if (size > sizeof file->bytes - file->size) ck_abort_msg("the file is too long");
    memcpy(file->bytes + file->size, bytes, size);
    file->size += size;
}

void put_for_stb(void *file, void *bytes, int size) {
    put(file, bytes, (size_t)size);
}

void put_words(File *file, const uint32_t *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint32_t word = file->big_endian ? __builtin_bswap32(words[i]) : words[i];
        put(file, &word, 4);
    }
}

void put_bits(File *file, uint32_t bits, uint32_t count) {
    for (; count--; bits >>= 1) {
        if (!file->spare_bits) {
            put(file, "", 1);
            file->spare_bits = 8;
        }
        file->bytes[file->size - 1] |= (uint8_t)((bits & 1) << (8 - file->spare_bits--));
    }
}

static File supercompress(File level, Supercompression scheme) {
    File packed = {0};
    if (scheme == SCHEME_ZSTANDARD) {
        packed.size = ZSTD_compress(packed.bytes, sizeof packed.bytes, level.bytes, level.size, 3);
    } else if (scheme == SCHEME_ZLIB) {
        struct isal_zstream stream;
        isal_deflate_stateless_init(&stream);
        stream.gzip_flag = IGZIP_ZLIB;
        stream.next_in = level.bytes;
        stream.avail_in = (uint32_t)level.size;
        stream.next_out = packed.bytes;
        stream.avail_out = sizeof packed.bytes;
        ck_assert_int_eq(isal_deflate_stateless(&stream), COMP_OK);
        packed.size = stream.total_out;
    }
    return packed.size ? packed : level;
}

File write_ktx2(const Ktx2Recipe *recipe, const File *levels) {
    const uint32_t level_count = recipe->level_count ? recipe->level_count : 1;
    const uint32_t samples = recipe->channels[1] ? 2 : 1;
    const uint32_t descriptor = 80 + 24 * level_count, descriptor_size = 28 + 16 * samples;
    const uint32_t global_size = recipe->global_data ? (uint32_t)recipe->global_data->size : 0;
    File file = {0}, rest = {0};
    put(&file, "\xABKTX 20\xBB\r\n\x1A\n", 12);
    PUT_WORDS(&file, recipe->format, 1, recipe->width, recipe->height, 0, 0, 1, recipe->level_count,
              recipe->scheme, descriptor, descriptor_size, 0, 0, descriptor + descriptor_size, 0,
              global_size, 0);
    PUT_WORDS(&rest, descriptor_size, 0, (descriptor_size - 4) << 16 | 2,
              (recipe->linear ? 0x10100U : 0x20100U) | recipe->model, 0, 0, 0);
    for (uint32_t i = 0; i < samples; i++) PUT_WORDS(&rest, recipe->channels[i] << 24, 0, 0, 0);
    if (global_size) put(&rest, recipe->global_data->bytes, global_size);
    for (uint32_t level = 0; level < level_count; level++) {
        const File stored = supercompress(levels[level], recipe->scheme);
        PUT_WORDS(&file, descriptor + (uint32_t)rest.size, 0, (uint32_t)stored.size, 0,
                  (uint32_t)levels[level].size, 0);
        put(&rest, stored.bytes, stored.size);
    }
    put(&file, rest.bytes, rest.size);
    return file;
}

File write_webp(const uint32_t *texels, int width, int height) {
    File file = {0};
    uint8_t *bytes;
    const size_t size =
        WebPEncodeLosslessRGBA((const uint8_t *)texels, width, height, width * 4, &bytes);
    put(&file, bytes, size);
    WebPFree(bytes);
    return file;
}

DecodedImage decode_file(const File *file) {
    DecodedImage image;
    tw_error error;
    ck_assert_msg(image_decode_file(file->bytes, file->size, &image, &error), "%s", error.message);
    return image;
}

void expect_refusal(const uint8_t *bytes, size_t size, const char *cause) {
    char name[] = "wall";
    DecodedImage decoded;
    tw_error error;
    ck_assert(
        !image_decode(&(StoredImage){name, (uint8_t *)bytes, .size = size}, &decoded, &error));
    ck_assert_msg(strncmp(error.message, "wall: ", 6) == 0 && strstr(error.message, cause),
                  "no \"%s\" in \"%s\"", cause, error.message);
}

void expect_damage_is_safe(const File *file) {
    TestRandom random = {1};
    for (int round = 0; round < 2000; round++) {
        File damaged = *file;
        for (int i = 0; i < 2; i++) {
            uint32_t place = random_below(&random, (uint32_t)damaged.size);
            damaged.bytes[place] ^= (uint8_t)(1 << random_below(&random, 8));
        }
        DecodedImage image;
        if (!image_decode_file(damaged.bytes, damaged.size, &image, NULL)) continue;
        for (uint32_t level = 0; !image.storage && level < image.desc.level_count; level++) {
            const uint8_t *start = image.desc.levels[level];
            ck_assert(start >= damaged.bytes && start + image_level_bytes(&image.desc, level) <=
                                                    damaged.bytes + damaged.size);
        }
        decoded_image_free(&image);
    }
}
