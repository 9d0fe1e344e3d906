/* Making small image files in memory, and reading them back. */
#ifndef TESTS_IMAGES_WRITING_H
#define TESTS_IMAGES_WRITING_H

#include "images/container.h"
#include "images/image.h"

typedef struct File {
    uint8_t bytes[4096];
    size_t size;
    bool big_endian;
    uint32_t spare_bits; /* of the last byte */
} File;

void put(File *file, const void *bytes, size_t size);
void put_for_stb(void *file, void *bytes, int size);
void put_words(File *file, const uint32_t *words, size_t count);
void put_bits(File *file, uint32_t bits, uint32_t count); /* from the lowest */

#define PUT_WORDS(file, ...) \
    put_words(file, (uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}) / 4)

typedef enum ColorModel { MODEL_RGB = 1, MODEL_ETC1S = 163, MODEL_UASTC = 166 } ColorModel;

typedef struct Ktx2Recipe {
    uint32_t width, height, level_count;
    ColorModel model;
    uint32_t format; /* Vulkan's */
    Supercompression scheme;
    bool linear;
    uint32_t channels[2]; /* of the descriptor's samples; a second of 0 is left out */
    const File *global_data;
} Ktx2Recipe;

/* It applies Zstandard or zlib to the levels itself. */
File write_ktx2(const Ktx2Recipe *recipe, const File *levels);
File write_webp(const uint32_t *texels, int width, int height); /* lossless */

DecodedImage decode_file(const File *file);
void expect_refusal(const uint8_t *bytes, size_t size, const char *cause);

/* Flips random bits. Whatever still decodes must lie within the file or have its own storage. */
void expect_damage_is_safe(const File *file);

#endif
