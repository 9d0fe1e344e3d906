/* stb_image inflates a PNG's whole stream, however small the header says that the picture is, and
   slowly. So ISA-L inflates no more than the picture needs, and stb_image gets that as stored
   blocks. stb_image verifies no checksum, so that is done here too. libpng and libspng would
   need none of this, but they inflate with zlib and take a quarter to two fifths longer. */
#include <isa-l/igzip_lib.h>

#include <isa-l/crc.h>
#include <stb_image.h>
#include <stdlib.h>
#include <string.h>

#include "images/container.h"
#include "images/image.h"

enum {
    SIGNATURE_BYTES = 8,
    CHUNK_HEAD = 8,
    CHUNK_CRC = 4,
    ZLIB_HEAD = 2,
    STORED_HEAD = 5,
    STORED_MOST = 65535
};

typedef struct Chunk {
    size_t start, length, end; /* of the whole chunk, but the length is that of its data */
} Chunk;

/* Steps to the next whole chunk before the file's IEND, of a type unless that is NULL. */
static bool next_chunk(ImageBytes file, const char *type, Chunk *chunk) {
    for (size_t at = chunk->end; file.size - at >= CHUNK_HEAD + CHUNK_CRC;) {
        const size_t length = (size_t)container_number(file.data + at, 4, true),
                     end = at + CHUNK_HEAD + length + CHUNK_CRC;
        if (length > file.size || end > file.size || memcmp(file.data + at + 4, "IEND", 4) == 0)
            break;
        if (!type || memcmp(file.data + at + 4, type, 4) == 0) {
            *chunk = (Chunk){at, length, end};
            return true;
        }
        at = end;
    }
    return false;
}

/* What is wrong with the chunks, or NULL. Only those that decide pixels need a good CRC: the
   critical ones, whose type begins with a capital, and the one that holds transparency. */
static const char *check_chunks(ImageBytes file) {
    Chunk chunk = {.end = SIGNATURE_BYTES};
    while (next_chunk(file, NULL, &chunk)) {
        const uint8_t *type = file.data + chunk.start + 4;
        if ((*type < 'a' || memcmp(type, "tRNS", 4) == 0) &&
            crc32_gzip_refl(0, type, 4 + chunk.length) !=
                container_number(file.data + chunk.end - CHUNK_CRC, 4, true))
            return "a chunk has a bad checksum";
    }
    const bool ends =
        file.size - chunk.end >= CHUNK_HEAD && memcmp(file.data + chunk.end + 4, "IEND", 4) == 0;
    return ends ? NULL : "truncated or damaged";
}

/* The most bytes that the picture can inflate to, with room for the filter bytes and the partly
   filled bytes of an interlaced picture's rows. */
static double filtered_bytes(const uint8_t *header) {
    static const uint8_t channels[8] = {1, 0, 3, 1, 2, 0, 4, 0};
    const double width = (double)container_number(header, 4, true),
                 height = (double)container_number(header + 4, 4, true);
    return (width * channels[header[9] & 7] * header[8] / 8 + 4) * height + 16;
}

/* Returns how many bytes came out, or 0 if they are damaged. `last` steps to the last IDAT chunk.
 */
static size_t inflate_chunks(ImageBytes file, Chunk *last, size_t skipped, uint8_t *out,
                             size_t room) {
    struct inflate_state state;
    isal_inflate_init(&state);
    state.crc_flag = skipped ? ISAL_ZLIB_NO_HDR_VER : ISAL_DEFLATE; /* the first checks Adler-32 */
    state.next_out = out;
    state.avail_out = (uint32_t)room;
    bool going = true;
    do {
        const size_t head = skipped < last->length ? skipped : last->length;
        skipped -= head;
        state.next_in = (uint8_t *)file.data + last->start + CHUNK_HEAD + head;
        state.avail_in = (uint32_t)(last->length - head);
        if (going && isal_inflate(&state) < 0) return 0;
        going = going && state.avail_out && state.block_state != ISAL_BLOCK_FINISH;
    } while (next_chunk(file, "IDAT", last));
    return room - state.avail_out;
}

/* Rewrites the bytes as deflate's stored blocks, and returns their end. Both are in one buffer, so
   `bytes` must lie far enough past `out` for the blocks' headers to fit. */
static uint8_t *store_blocks(uint8_t *out, const uint8_t *bytes, size_t left) {
    do {
        const size_t size = left < STORED_MOST ? left : STORED_MOST;
        left -= size;
        const uint8_t head[STORED_HEAD] = {left == 0, (uint8_t)size, (uint8_t)(size >> 8),
                                           (uint8_t)~size, (uint8_t)(~size >> 8)};
        memcpy(out, head, sizeof head);
        memmove(out + sizeof head, bytes, size);
        out += sizeof head + size;
        bytes += size;
    } while (left);
    return out;
}

uint8_t *png_load(ImageBytes file, int *width, int *height, const char **damage) {
    /* This comes first, as stb_image allocates what a chunk claims before it reads any. */
    *damage = check_chunks(file);
    if (*damage) return NULL;
    const uint8_t *bytes = file.data;
    const size_t size = file.size;
    Chunk header = {.end = SIGNATURE_BYTES}, first = header, apple = header;
    int channels;
    const bool has_pixels = next_chunk(file, "IHDR", &header) && header.length == 13 &&
                            next_chunk(file, "IDAT", &first);
    const double needed = has_pixels ? filtered_bytes(bytes + header.start + CHUNK_HEAD) : 0;
    /* stb_image takes no chunk over 1 GiB, and itself stops at about twice that. */
    if (!has_pixels || needed * 1.001 + (double)size > 1 << 30)
        return stbi_load_from_memory(bytes, (int)size, width, height, &channels, 4);

    /* Apple's variant has no zlib header. */
    const size_t zlib_head = next_chunk(file, "CgBI", &apple) ? 0 : ZLIB_HEAD,
                 room = (size_t)needed;
    const size_t data = first.start + CHUNK_HEAD,
                 inflated = data + ZLIB_HEAD + (room / STORED_MOST + 1) * STORED_HEAD;
    uint8_t *copy = malloc(inflated + room + 2 * CHUNK_CRC + size - first.end);
    if (!copy) return NULL;
    Chunk last = first;
    const size_t count = inflate_chunks(file, &last, zlib_head, copy + inflated, room);
    if (!count) {
        free(copy);
        *damage = "its compressed data is damaged or has a bad checksum";
        return NULL;
    }
    memcpy(copy, bytes, data);
    memcpy(copy + data, (uint8_t[]){0x78, 0x01}, ZLIB_HEAD);
    uint8_t *end = store_blocks(copy + data + zlib_head, copy + inflated, count);
    memset(end, 0, 2 * CHUNK_CRC);
    const uint32_t length = __builtin_bswap32((uint32_t)(end + CHUNK_CRC - (copy + data)));
    memcpy(copy + first.start, &length, sizeof length);
    end += 2 * CHUNK_CRC;
    memcpy(end, bytes + last.end, size - last.end);
    uint8_t *texels = stbi_load_from_memory(copy, (int)((size_t)(end - copy) + size - last.end),
                                            width, height, &channels, 4);
    free(copy);
    return texels;
}

ImageBytes png_find_chunk(ImageBytes file, const char *type) {
    Chunk chunk = {.end = SIGNATURE_BYTES};
    if (!next_chunk(file, type, &chunk)) return (ImageBytes){0};
    return (ImageBytes){file.data + chunk.start + CHUNK_HEAD, chunk.length};
}

const char *png_find_text(const uint8_t *bytes, size_t size, const char *keyword, size_t *length) {
    const size_t skipped = strlen(keyword) + 1;
    for (Chunk chunk = {.end = SIGNATURE_BYTES};
         size >= SIGNATURE_BYTES && next_chunk((ImageBytes){bytes, size}, "tEXt", &chunk);) {
        const char *data = (const char *)bytes + chunk.start + CHUNK_HEAD;
        if (chunk.length < skipped || memcmp(data, keyword, skipped) != 0) continue;
        *length = chunk.length - skipped;
        return data + skipped;
    }
    return NULL;
}
