/* The picture is cut into strips by its size alone. Each is filtered with Up and deflated on its
   own, flushed to a byte boundary, and becomes one IDAT chunk; together they are one zlib stream.
 */
#include "images/png_write.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"
#include "base/threads.h"
#include "images/picture.h"

enum { FILTER_NONE = 0, FILTER_UP = 2, COLOR_TYPE_GRAY = 0, COLOR_TYPE_RGBA = 6 };
enum { CHUNK_HEAD = 8, CHUNK_OVERHEAD = 12, ADLER_MODULUS = 65521 };
enum { STRIP_BYTES = 1 << 18, MAX_THREADS = 8, FRAMING_BYTES = 128 };

typedef struct Strip {
    size_t filtered_size, chunk_size; /* the latter is 0 until the strip is done */
    uint32_t adler;
} Strip;

typedef struct Encoding {
    const tw_pixels *picture;
    size_t row_size; /* without its filter byte */
    uint32_t strip_rows, strip_count;
    Strip *strips;
    uint8_t *chunks; /* room for each strip's chunk */
    size_t chunk_room;
    atomic_uint next_strip;
} Encoding;

typedef struct Scratch {
    struct isal_zstream stream;
    uint8_t tables[ISAL_DEF_LVL3_DEFAULT];
    uint8_t filtered[];
} Scratch;

static void put_big_endian(uint8_t *place, uint32_t value) {
    for (int i = 0; i < 4; i++) place[i] = (uint8_t)(value >> (24 - 8 * i));
}

/* Frames the `size` bytes that are already at chunk + CHUNK_HEAD, and returns the chunk's end. */
static uint8_t *close_chunk(uint8_t *chunk, const char type[4], size_t size) {
    put_big_endian(chunk, (uint32_t)size);
    memcpy(chunk + 4, type, 4);
    put_big_endian(chunk + CHUNK_HEAD + size, crc32_gzip_refl(0, chunk + 4, size + 4));
    return chunk + CHUNK_OVERHEAD + size;
}

static uint8_t *put_chunk(uint8_t *chunk, const char type[4], const uint8_t *data, size_t size) {
    memcpy(chunk + CHUNK_HEAD, data, size);
    return close_chunk(chunk, type, size);
}

static uint8_t *put_text(uint8_t *chunk, const char *keyword, const char *text) {
    char *const data = (char *)chunk + CHUNK_HEAD;
    return close_chunk(chunk, "tEXt", (size_t)(stpcpy(stpcpy(data, keyword) + 1, text) - data));
}

static void filter_row(const tw_pixels *picture, uint32_t y, size_t size,
                       uint8_t *restrict filtered) {
    const uint8_t *row = picture_row(picture, y);
    *filtered++ = y ? FILTER_UP : FILTER_NONE;
    if (!y) {
        memcpy(filtered, row, size);
        return;
    }
    const uint8_t *above = picture_row(picture, y - 1);
    for (size_t i = 0; i < size; i++) filtered[i] = (uint8_t)(row[i] - above[i]);
}

static void encode_strip(const Encoding *encoding, uint32_t index, Scratch *scratch) {
    Strip *strip = &encoding->strips[index];
    uint32_t first = index * encoding->strip_rows;
    for (uint32_t y = first; y < first + encoding->strip_rows && y < encoding->picture->height;
         y++) {
        filter_row(encoding->picture, y, encoding->row_size,
                   scratch->filtered + strip->filtered_size);
        strip->filtered_size += encoding->row_size + 1;
    }
    strip->adler = isal_adler32(1, scratch->filtered, strip->filtered_size);

    uint8_t *chunk = encoding->chunks + index * encoding->chunk_room;
    struct isal_zstream *stream = &scratch->stream;
    isal_deflate_stateless_init(stream);
    /* At ISA-L's faster levels about one stream in 5,000 comes out in other bytes, depending on the
       address of `stream`. The tables are cleared so that no earlier strip has a say either. */
    memset(scratch->tables, 0, sizeof scratch->tables);
    stream->level = 3;
    stream->level_buf = scratch->tables;
    stream->level_buf_size = sizeof scratch->tables;
    stream->end_of_stream = index + 1 == encoding->strip_count;
    stream->flush = stream->end_of_stream ? NO_FLUSH : FULL_FLUSH;
    stream->next_in = scratch->filtered;
    stream->avail_in = (uint32_t)strip->filtered_size;
    stream->next_out = chunk + CHUNK_HEAD;
    stream->avail_out = (uint32_t)(encoding->chunk_room - CHUNK_OVERHEAD);
    if (isal_deflate_stateless(stream) != COMP_OK) return;
    strip->chunk_size = (size_t)(close_chunk(chunk, "IDAT", stream->total_out) - chunk);
}

static void *encode_strips(void *user) {
    Encoding *encoding = user;
    Scratch *scratch = calloc(1, sizeof *scratch + encoding->chunk_room);
    for (uint32_t index; scratch && (index = encoding->next_strip++) < encoding->strip_count;) {
        encode_strip(encoding, index, scratch);
    }
    free(scratch);
    return NULL;
}

static bool encode_in_parallel(Encoding *encoding, uint32_t threads) {
    threads_share(min_uint(min_uint(threads, MAX_THREADS), encoding->strip_count), encode_strips,
                  encoding);
    for (uint32_t i = 0; i < encoding->strip_count; i++) {
        if (!encoding->strips[i].chunk_size) return false;
    }
    return true;
}

/* The low half of Adler-32 is 1 plus the sum of the bytes, and the high half adds up the low half's
   value after each byte. A strip's checksum was taken on its own, so each of those values lacks the
   sum of the bytes before the strip. */
static uint32_t append_adler(uint32_t before, const Strip *strip) {
    uint64_t raise = (before & 0xFFFF) + ADLER_MODULUS - 1;
    uint64_t low = (strip->adler & 0xFFFF) + raise;
    uint64_t high = (before >> 16) + (strip->adler >> 16) + raise * strip->filtered_size;
    return (uint32_t)(high % ADLER_MODULUS << 16 | low % ADLER_MODULUS);
}

static uint8_t *put_start(uint8_t *file, const tw_pixels *picture, const PngOptions *options) {
    static const uint8_t signature[] = {0x89, 'P', 'N', 'G', '\r', '\n', 0x1A, '\n'};
    static const uint8_t zlib_header[] = {0x78, 0x01};

    uint8_t header[13] = {
        [8] = options->gray16 ? 16 : 8, [9] = options->gray16 ? COLOR_TYPE_GRAY : COLOR_TYPE_RGBA};
    put_big_endian(header, picture->width);
    put_big_endian(header + 4, picture->height);
    memcpy(file, signature, sizeof signature);
    uint8_t *chunk = put_chunk(file + sizeof signature, "IHDR", header, sizeof header);
    if (options->comment) chunk = put_text(chunk, "Comment", options->comment);
    return put_chunk(chunk, "IDAT", zlib_header, sizeof zlib_header);
}

/* Closes the gaps between the strips, and returns the file's end. */
static uint8_t *join_strips(const Encoding *encoding) {
    uint8_t *end = encoding->chunks, trailer[4];
    uint32_t adler = 1;
    for (uint32_t i = 0; i < encoding->strip_count; i++) {
        const Strip *strip = &encoding->strips[i];
        memmove(end, encoding->chunks + i * encoding->chunk_room, strip->chunk_size);
        end += strip->chunk_size;
        adler = append_adler(adler, strip);
    }
    put_big_endian(trailer, adler);
    return close_chunk(put_chunk(end, "IDAT", trailer, sizeof trailer), "IEND", 0);
}

bool png_encode_with(const tw_pixels *picture, PngOptions options, uint8_t **bytes, size_t *size,
                     tw_error *error) {
    Encoding encoding = {picture, .row_size = (size_t)picture->width * (options.gray16 ? 2 : 4)};
    encoding.strip_rows = (uint32_t)(STRIP_BYTES / (encoding.row_size + 1) + 1);
    if (encoding.strip_rows > picture->height) encoding.strip_rows = picture->height;
    encoding.strip_count = (picture->height - 1) / encoding.strip_rows + 1;
    /* What does not shrink is stored, at 5 bytes more for each 64 KiB. */
    encoding.chunk_room = (encoding.row_size + 1) * encoding.strip_rows + 1024;
    encoding.strips = calloc(encoding.strip_count, sizeof *encoding.strips);
    *bytes = malloc(FRAMING_BYTES + (options.comment ? strlen(options.comment) : 0) +
                    encoding.strip_count * encoding.chunk_room);
    bool done = *bytes && encoding.strips;
    if (done) {
        encoding.chunks = put_start(*bytes, picture, &options);
        done = encode_in_parallel(&encoding, threads_to_use(options.threads));
    }
    if (done) {
        *size = (size_t)(join_strips(&encoding) - *bytes);
    } else {
        free(*bytes);
        *bytes = NULL;
    }
    free(encoding.strips);
    return done || TW_OUT_OF_MEMORY(error);
}

bool png_encode(const tw_pixels *picture, uint8_t **bytes, size_t *size, tw_error *error) {
    return png_encode_with(picture, (PngOptions){0}, bytes, size, error);
}

uint8_t *png_add_text(const uint8_t *png, size_t *size, const char *keyword, const char *text) {
    enum { AFTER_HEADER = 8 + CHUNK_OVERHEAD + 13 };
    const size_t rest = *size - AFTER_HEADER;
    *size += CHUNK_OVERHEAD + strlen(keyword) + 1 + strlen(text);
    uint8_t *copy = malloc(*size);
    if (copy)
        memcpy(put_text(mempcpy(copy, png, AFTER_HEADER), keyword, text), png + AFTER_HEADER, rest);
    return copy;
}
