#include "images/opacity.h"

#include <stdlib.h>

#include "images/levels.h"

static bool rows_are_opaque(const uint8_t *rgba, size_t count) {
    size_t i = 0;
    while (i < count && rgba[i * 4 + 3] == UINT8_MAX) i++;
    return i == count;
}

static bool levels_are_opaque(const tw_texture_desc *desc, bool *opaque, tw_error *error) {
    uint32_t *unpacked = NULL;
    if (desc->compression.codec) {
        unpacked = calloc((size_t)desc->width * desc->height, sizeof *unpacked);
        if (!unpacked) return TW_OUT_OF_MEMORY(error);
    }
    *opaque = true;
    for (uint32_t level = 0; *opaque && level < desc->level_count; level++) {
        if (unpacked) image_unpack_level(desc, level, unpacked);
        *opaque = rows_are_opaque(unpacked ? (const void *)unpacked : desc->levels[level],
                                  (size_t)image_level_side(desc->width, level) *
                                      image_level_side(desc->height, level));
    }
    free(unpacked);
    return true;
}

bool image_is_opaque(const StoredImage *image, bool *opaque, tw_error *error) {
    DecodedImage decoded;
    if (!image_peek(image, &decoded, error)) return false;
    const bool done = levels_are_opaque(&decoded.desc, opaque, error);
    decoded_image_free(&decoded);
    return done;
}
