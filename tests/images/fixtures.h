/* What the image tests share. */
#ifndef TESTS_IMAGES_FIXTURES_H
#define TESTS_IMAGES_FIXTURES_H

#include "images/image.h"
#include "images/levels.h"
#include "tests/support.h"

#define COUNT(array) (int)(sizeof(array) / sizeof *(array))

/* Opens a file of the shared assets' textures folder. */
DecodedImage open_texture(const char *name);

/* A one-level image of seeded random blocks; for ASTC they lean toward the legal ones. */
DecodedImage random_texture(tw_compression compression, tw_format format, uint32_t blocks_a_side);

size_t unpacked_words(const tw_texture_desc *desc, uint32_t level);

/* The caller frees the texels. */
uint32_t *unpack(const tw_texture_desc *desc, uint32_t level);

/* Writes a level as another decoder sees it. */
typedef void ReferenceDecoder(const tw_texture_desc *desc, uint32_t level, uint32_t *texels);

/* Compares every level, and frees the image. The tolerance is in steps of the image's format. */
void expect_same_texels(DecodedImage image, ReferenceDecoder *reference, int tolerance);

void add_container_tests(TCase *tests);
void add_etc1s_tests(TCase *tests);
void add_fallback_tests(TCase *tests);
void add_jpeg_tests(TCase *tests);
void add_png_tests(TCase *tests);
void add_radiance_tests(TCase *tests);
void add_s3tc_tests(TCase *tests);
void add_scene_tests(TCase *tests);
void add_uastc_tests(TCase *tests);
void add_webp_tests(TCase *tests);

#endif
