/* The two ways in which the coders turn a rectangle of words into bits. Both give each channel a
   fixed width, from 0 to 8 bits, and store the four widths in 16 bits. */
#ifndef HARDWARE_CODERS_PATCH_H
#define HARDWARE_CODERS_PATCH_H

#include <stdint.h>

enum { PATCH_PART = 4 }; /* words a side; a part is 64 bytes */

/* Every side is a multiple of PATCH_PART. */
typedef struct Patch {
    uint32_t *words;
    uint32_t stride, width, height;
} Patch;

static inline Patch patch_within(Patch patch, uint32_t x, uint32_t y, uint32_t width,
                                 uint32_t height) {
    return (Patch){patch.words + y * patch.stride + x, patch.stride, width, height};
}

/* Parts are numbered row by row. */
static inline Patch patch_part(Patch patch, uint32_t part) {
    const uint32_t across = patch.width / PATCH_PART;
    return patch_within(patch, part % across * PATCH_PART, part / across * PATCH_PART, PATCH_PART,
                        PATCH_PART);
}

static inline uint32_t patch_raw_bytes(Patch patch) {
    return 4 * patch.width * patch.height;
}

static inline uint32_t patch_part_count(Patch patch) {
    return patch.width * patch.height / (PATCH_PART * PATCH_PART);
}

typedef enum PatchCoding {
    PATCH_RAW,
    /* Each channel's minimum, the widths, then every word's offset from the minimum. */
    PATCH_OFFSETS,
    /* The first word, then for each part its widths and its words' signed differences from the word
       to the left, or in the patch's first column from the one above. */
    PATCH_DELTAS,
} PatchCoding;

uint32_t patch_bits(Patch patch, PatchCoding coding);

/* `bytes` must start as zeros. Bits fill each byte from its lowest. */
void patch_write(Patch patch, PatchCoding coding, uint8_t *bytes);
void patch_read(Patch patch, PatchCoding coding, const uint8_t *bytes);

void bits_put(uint8_t *bytes, uint32_t position, uint32_t value, uint32_t count);
uint32_t bits_get(const uint8_t *bytes, uint32_t position, uint32_t count);

#endif
