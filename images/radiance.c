#include "images/radiance.h"

#include <limits.h>
#include <stb_image.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"

/* stb_image reads zeros past the end of a file, and can then loop for ever, so the rows are walked
   first. A row is either plain RGBE or four channels of runs. */
static bool has_every_row(const uint8_t *bytes, size_t size, uint32_t width, uint32_t height) {
    const uint8_t *end = bytes + size, *next = memmem(bytes, size, "\n\n", 2);
    next = next ? memchr(next + 2, '\n', (size_t)(end - next - 2)) : NULL;
    if (!next) return false;
    next++;
    if (width < 8 || end - next < 4 || next[0] != 2 || next[1] != 2 || next[2] & 0x80)
        return (size_t)(end - next) / 4 / width >= height;
    for (uint32_t channel = 0; channel < 4 * height; channel++) {
        if (channel % 4 == 0) {
            if (end - next < 4 || next[0] != 2 || next[1] != 2 || next[2] & 0x80) return false;
            next += 4;
        }
        for (uint32_t x = 0; x < width;) {
            if (next == end || *next == 0) return false;
            ptrdiff_t run = *next++, stored = run > 128 ? 1 : run;
            if (end - next < stored) return false;
            next += stored;
            x += (uint32_t)(run > 128 ? run - 128 : run);
        }
    }
    return true;
}

bool radiance_decode(const uint8_t *bytes, size_t size, tw_pixels *picture, tw_error *error) {
    if (size > INT_MAX || !stbi_is_hdr_from_memory(bytes, (int)size))
        return TW_FAIL(error, TW_ERROR_INVALID, "not a Radiance .hdr picture");
    int width, height, channels;
    if (!stbi_info_from_memory(bytes, (int)size, &width, &height, &channels) || width < 1 ||
        height < 1) {
        return TW_FAIL(error, TW_ERROR_INVALID,
                       "the header must give FORMAT=32-bit_rle_rgbe and then -Y HEIGHT +X WIDTH");
    }
    if (width > TW_MAX_SIZE || height > TW_MAX_SIZE / 2) {
        return TW_FAIL(error, TW_ERROR_UNSUPPORTED, "a Radiance picture is at most %dx%d",
                       TW_MAX_SIZE, TW_MAX_SIZE / 2);
    }
    if (!has_every_row(bytes, size, (uint32_t)width, (uint32_t)height))
        return TW_FAIL(error, TW_ERROR_INVALID, "the picture is cut short or damaged");
    float *rgb = stbi_loadf_from_memory(bytes, (int)size, &width, &height, &channels, 3);
    if (!rgb)
        return TW_FAIL(error, TW_ERROR_INVALID, "not a readable picture (%s)",
                       stbi_failure_reason());
    *picture = (tw_pixels){rgb, (size_t)width * 3 * sizeof *rgb, (uint32_t)width, (uint32_t)height,
                           TW_FORMAT_RGB32F};
    return true;
}

bool radiance_read(const char *path, tw_pixels *picture, tw_error *error) {
    *picture = (tw_pixels){0};
    uint8_t *bytes;
    size_t size;
    const bool done =
        file_read(path, &bytes, &size, error) && radiance_decode(bytes, size, picture, error);
    free(bytes);
    if (!done) tw_error_prefix(error, "%s", path);
    return done;
}
