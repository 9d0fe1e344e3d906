/* Small files for the tests of suites and auxiliary images. */
#ifndef TESTS_GOLDEN_FIXTURES_H
#define TESTS_GOLDEN_FIXTURES_H

#include "tests/cli/run.h"

void write_text(const char *name, const char *format, ...) TW_PRINTF(2, 3);
char *read_text(const char *name, size_t *size);     /* the caller frees it; `size` may be NULL */
ino_t inode_of(const char *name);                    /* 0 if there is no such file */
void copy_scratch(const char *from, const char *to); /* it makes the folders that it needs */

/* Writes quads.gltf: a red and a green unlit quad from -1 to 1 that cross on a slanted line, at
   z = x / 2 + y / 8 and its negative. The red one's node and material have the given JSON name. */
void write_crossing_quads(const char *name);

/* Writes square.gltf: a lit square from -1 to 1 that faces +Z, with UVs. The three texts are JSON
   members with ' for ": those of the document and of the material, and nodes after the square's.
   The first ends with a comma and the last begins with one, unless they are empty. */
void write_square(const char *members, const char *material, const char *nodes);
#define FACING_SQUARE "--eye 0,0,2.4142 --target 0,0,0"

/* Changes the red of one pixel of a PNG. */
void spoil_pixel(const char *name, uint32_t x, uint32_t y, int change);

Run expect_status(int status, Run result);

#endif
