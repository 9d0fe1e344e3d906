/* Writes small models and loads them. */
#ifndef TESTS_POLYGONS_MODELS_H
#define TESTS_POLYGONS_MODELS_H

#include <stdio.h>

#include "scenes/load.h"
#include "tests/support.h"

#define CORNERS "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
#define TRIANGLE CORNERS "vt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n"

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

typedef struct Loaded {
    Scene scene;
    char warnings[4096];
} Loaded;

TestPath write_text(const char *name, const char *text);

void put_bytes(FILE *file, const void *value, size_t size, bool big_endian);

/* The scene must keep every rule. The result lasts until the next call. */
const Loaded *load(TestPath path);
Loaded *load_with(TestPath path, const LoadOptions *options);
const Scene *load_without_warnings(TestPath path);

void expect_error(TestPath path, const char *cause);
void expect_warning(const Loaded *loaded, const char *text);

/* Of the vertex at one of the primitive's indices, in sRGB bytes. */
void expect_color(const ScenePrimitive *primitive, uint32_t corner, int red, int green, int blue);

/* A TGA file of one row of red texels with these alphas. */
void write_tga(const char *name, const uint8_t *alphas, uint8_t count);
void write_opaque_tga(const char *name);

#endif
