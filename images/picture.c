#include "images/picture.h"

#include <limits.h>
#include <stb_image.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "base/file.h"
#include "base/integers.h"
#include "images/difference.h"
#include "images/image.h"

bool picture_create(tw_pixels *picture, uint32_t width, uint32_t height, size_t pixel_bytes,
                    tw_error *error) {
    size_t row_bytes = width * pixel_bytes;
    *picture = (tw_pixels){malloc(row_bytes * height), row_bytes, .width = width, .height = height};
    return picture->data || TW_OUT_OF_MEMORY(error);
}

bool picture_decode(const uint8_t *bytes, size_t size, tw_pixels *picture, tw_error *error) {
    if (size > INT_MAX) return TW_FAIL(error, TW_ERROR_UNSUPPORTED, "larger than 2 GiB");
    /* Rounding to 8 bits would let different pictures pass as equal. */
    if (stbi_is_16_bit_from_memory(bytes, (int)size) || stbi_is_hdr_from_memory(bytes, (int)size)) {
        return TW_FAIL(error, TW_ERROR_UNSUPPORTED, "has more than 8 bits a channel");
    }
    int width, height;
    void *data = image_load_rgba(bytes, size, &width, &height, error);
    if (!data) {
        if (error && error->status == TW_ERROR_INVALID)
            tw_error_prefix(error, "not a readable image");
        return false;
    }
    *picture = (tw_pixels){data, (size_t)width * 4, (uint32_t)width, (uint32_t)height,
                           TW_FORMAT_RGBA8_SRGB};
    return true;
}

bool picture_decode_deep(const uint8_t *bytes, size_t size, tw_pixels *picture, tw_error *error) {
    if (size > INT_MAX || !stbi_is_16_bit_from_memory(bytes, (int)size) ||
        memcmp(bytes, "\x89PNG", 4) != 0)
        return picture_decode(bytes, size, picture, error);
    /* stb_image verifies no checksum, so the decoder that does goes first. */
    int width, height, channels;
    void *data = image_load_rgba(bytes, size, &width, &height, error);
    if (!data) return false;
    stbi_image_free(data);
    data = stbi_load_16_from_memory(bytes, (int)size, &width, &height, &channels, 4);
    *picture =
        (tw_pixels){data, (size_t)width * 8, (uint32_t)width, (uint32_t)height, TW_FORMAT_RGBA16};
    return data || TW_OUT_OF_MEMORY(error);
}

bool picture_read(const char *path, tw_pixels *picture, tw_error *error) {
    *picture = (tw_pixels){0};
    uint8_t *bytes;
    size_t size;
    bool done =
        file_read(path, &bytes, &size, error) && picture_decode(bytes, size, picture, error);
    free(bytes);
    if (!done) tw_error_prefix(error, "%s", path);
    return done;
}

void picture_free(tw_pixels *picture) {
    stbi_image_free(picture->data);
    *picture = (tw_pixels){0};
}

bool picture_hash(const tw_pixels *picture, uint64_t *hash, tw_error *error) {
    XXH3_state_t *state = XXH3_createState();
    if (!state) return TW_OUT_OF_MEMORY(error);
    XXH3_64bits_reset(state);
    for (uint32_t y = 0; y < picture->height; y++) {
        XXH3_64bits_update(state, picture_row(picture, y),
                           (size_t)picture->width * (picture_is_deep(picture) ? 8 : 4));
    }
    *hash = XXH3_64bits_digest(state);
    XXH3_freeState(state);
    return true;
}

PictureDifference picture_compare(const tw_pixels *a, const tw_pixels *b, uint32_t tolerance) {
    return picture_compare_with(a, b, (DifferenceRules){.tolerance = min_uint(tolerance, 255)});
}
