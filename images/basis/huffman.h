/* BasisLZ's bit streams and Huffman tables, from the KTX 2.0 specification's appendix. */
#ifndef IMAGES_BASIS_HUFFMAN_H
#define IMAGES_BASIS_HUFFMAN_H

#include "images/container.h"
#include "raster/codecs/bits.h"

enum { HUFFMAN_MOST_SYMBOLS = 16383, HUFFMAN_LONGEST = 16, HUFFMAN_DIRECT_BITS = 12 };

/* Bits are read from the lowest of each byte. Past the end they are zeros, so that a reader need
   only ask stream_is_sound now and then. */
typedef struct BitStream {
    ImageBytes bytes;
    size_t position; /* in bits */
    bool damaged;
} BitStream;

typedef struct HuffmanTable {
    /* By the next bits of a stream: a symbol above its length's byte, or 0 for a longer code. */
    uint32_t direct[1 << HUFFMAN_DIRECT_BITS];
    /* By length: the first code, how many there are, and where their symbols start. */
    uint32_t first_codes[HUFFMAN_LONGEST + 1], counts[HUFFMAN_LONGEST + 1];
    uint32_t starts[HUFFMAN_LONGEST + 1];
    uint16_t symbols[HUFFMAN_MOST_SYMBOLS]; /* in the order of their codes */
} HuffmanTable;

static inline bool stream_is_sound(const BitStream *stream) {
    return !stream->damaged && stream->position <= stream->bytes.size * 8;
}

/* At least the next 32 bits. */
static inline uint64_t stream_peek(const BitStream *stream) {
    const size_t at = stream->position / 8, size = stream->bytes.size;
    const uint64_t bits =
        at + 8 <= size ? load_half(stream->bytes.data + at)
        : at < size    ? container_number(stream->bytes.data + at, (uint32_t)(size - at), false)
                       : 0;
    return bits >> stream->position % 8;
}

static inline uint32_t stream_take(BitStream *stream, uint32_t count) {
    const uint32_t bits = (uint32_t)stream_peek(stream) & ((1U << count) - 1);
    stream->position += count;
    return bits;
}

/* A number in groups of `width` bits, each followed by a bit that tells whether more follow. */
uint32_t stream_take_number(BitStream *stream, uint32_t width);

/* A bad table marks the stream as damaged, and is still safe to use. */
void huffman_read(BitStream *stream, HuffmanTable *table);

uint32_t huffman_take_long(BitStream *stream, const HuffmanTable *table);

/* Bits that are no code give 0, and mark the stream as damaged. */
static inline uint32_t huffman_take(BitStream *stream, const HuffmanTable *table) {
    const uint32_t entry = table->direct[stream_peek(stream) & ((1 << HUFFMAN_DIRECT_BITS) - 1)];
    stream->position += entry & 255;
    return entry ? entry >> 8 : huffman_take_long(stream, table);
}

#endif
