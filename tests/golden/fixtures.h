/* Small files for the tests of suites and auxiliary images. */
#ifndef TESTS_GOLDEN_FIXTURES_H
#define TESTS_GOLDEN_FIXTURES_H

#include "tests/cli/run.h"

void write_text(const char *name, const char *format, ...) TW_PRINTF(2, 3);
char *read_text(const char *name, size_t *size); /* the caller frees it; `size` may be NULL */
ino_t inode_of(const char *name);                /* 0 if there is no such file */

/* Writes quads.gltf: a red and a green unlit quad from -1 to 1 that cross on a slanted line, at
   z = x / 2 + y / 8 and its negative. The red one's node and material have the given JSON name. */
void write_crossing_quads(const char *name);

/* Changes the red of one pixel of a PNG. */
void spoil_pixel(const char *name, uint32_t x, uint32_t y, int change);

Run expect_status(int status, Run result);

#endif
