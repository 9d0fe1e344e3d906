/* The Up filter on every row and libdeflate's fastest level. It runs on one thread: libdeflate
   always ends its output with a final block, so separately compressed strips cannot be joined. */
#include "app/png.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

#include "app/picture.h"

enum { FILTER_NONE = 0, FILTER_UP = 2, COLOR_TYPE_RGBA = 6 };
enum { CHUNK_HEAD = 8, CHUNK_OVERHEAD = 12, HEADER_SIZE = 13 };

static const uint8_t signature[] = {0x89, 'P', 'N', 'G', '\r', '\n', 0x1A, '\n'};

static void put_big_endian(uint8_t *place, uint32_t value) {
    for (int i = 0; i < 4; i++) place[i] = (uint8_t)(value >> (24 - 8 * i));
}

/* Frames the `size` bytes that are already at chunk + CHUNK_HEAD, and returns the chunk's end. */
static uint8_t *close_chunk(uint8_t *chunk, const char type[4], size_t size) {
    put_big_endian(chunk, (uint32_t)size);
    memcpy(chunk + 4, type, 4);
    put_big_endian(chunk + CHUNK_HEAD + size, libdeflate_crc32(0, chunk + 4, size + 4));
    return chunk + CHUNK_OVERHEAD + size;
}

static uint8_t *put_header(uint8_t *chunk, const tw_pixels *picture) {
    uint8_t header[HEADER_SIZE] = {[8] = 8, [9] = COLOR_TYPE_RGBA};
    put_big_endian(header, picture->width);
    put_big_endian(header + 4, picture->height);
    memcpy(chunk + CHUNK_HEAD, header, sizeof header);
    return close_chunk(chunk, "IHDR", sizeof header);
}

static void filter_rows(const tw_pixels *picture, uint8_t *restrict filtered) {
    size_t length = (size_t)picture->width * 4;
    *filtered++ = FILTER_NONE;
    memcpy(filtered, picture->data, length);
    for (uint32_t y = 1; y < picture->height; y++) {
        const uint8_t *row = picture_row(picture, y), *above = picture_row(picture, y - 1);
        filtered += length;
        *filtered++ = FILTER_UP;
        for (size_t i = 0; i < length; i++) filtered[i] = (uint8_t)(row[i] - above[i]);
    }
}

bool png_encode(const tw_pixels *picture, uint8_t **bytes, size_t *size, tw_error *error) {
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
    if (!compressor) return TW_OUT_OF_MEMORY(error);
    /* The largest picture is just over 1 GiB, so one chunk always holds it. */
    size_t filtered_size = ((size_t)picture->width * 4 + 1) * picture->height;
    size_t bound = libdeflate_zlib_compress_bound(compressor, filtered_size);
    uint8_t *filtered = malloc(filtered_size);
    *bytes = filtered ? malloc(sizeof signature + HEADER_SIZE + bound + 3 * CHUNK_OVERHEAD) : NULL;
    if (*bytes) {
        filter_rows(picture, filtered);
        memcpy(*bytes, signature, sizeof signature);
        uint8_t *chunk = put_header(*bytes + sizeof signature, picture);
        size_t packed = libdeflate_zlib_compress(compressor, filtered, filtered_size,
                                                 chunk + CHUNK_HEAD, bound);
        chunk = close_chunk(chunk, "IDAT", packed);
        *size = (size_t)(close_chunk(chunk, "IEND", 0) - *bytes);
    }
    free(filtered);
    libdeflate_free_compressor(compressor);
    return *bytes || TW_OUT_OF_MEMORY(error);
}
