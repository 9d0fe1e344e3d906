#include "images/basis/huffman.h"

enum { LENGTH_SYMBOLS = 21, FIRST_ZERO_RUN = 17, FIRST_REPEAT = 19 };

uint32_t stream_take_number(BitStream *stream, uint32_t width) {
    uint32_t number = 0;
    for (uint32_t shift = 0; shift < 32; shift += width) {
        number |= stream_take(stream, width) << shift;
        if (!stream_take(stream, 1)) return number;
    }
    stream->damaged = true;
    return 0;
}

/* A code is stored from its highest bit on. */
static uint32_t reverse_code(uint64_t bits, uint32_t length) {
    return (uint32_t)(reverse_half(bits) >> (64 - length));
}

/* Deflate's canonical codes. Returns false, with no codes, if the lengths need more than exist. */
static bool build(const uint8_t *lengths, uint32_t count, HuffmanTable *table) {
    uint32_t counts[HUFFMAN_LONGEST + 1] = {0}, code = 0, start = 0;
    memset(table, 0, offsetof(HuffmanTable, symbols));
    for (uint32_t symbol = 0; symbol < count; symbol++) counts[lengths[symbol]]++;
    for (uint32_t length = 1; length <= HUFFMAN_LONGEST; length++) {
        table->first_codes[length] = code;
        table->starts[length] = start;
        if (code + counts[length] > 1U << length) return false;
        code = (code + counts[length]) << 1;
        start += counts[length];
    }
    for (uint32_t symbol = 0; symbol < count; symbol++) {
        const uint32_t length = lengths[symbol];
        if (!length) continue;
        const uint32_t rank = table->counts[length]++;
        table->symbols[table->starts[length] + rank] = (uint16_t)symbol;
        if (length > HUFFMAN_DIRECT_BITS) continue;
        for (uint32_t bits = reverse_code(table->first_codes[length] + rank, length);
             bits < 1 << HUFFMAN_DIRECT_BITS; bits += 1U << length)
            table->direct[bits] = symbol << 8 | length;
    }
    return true;
}

uint32_t huffman_take_long(BitStream *stream, const HuffmanTable *table) {
    const uint32_t longest = reverse_code(stream_peek(stream), HUFFMAN_LONGEST);
    for (uint32_t length = HUFFMAN_DIRECT_BITS + 1; length <= HUFFMAN_LONGEST; length++) {
        const uint32_t rank = (longest >> (HUFFMAN_LONGEST - length)) - table->first_codes[length];
        if (rank >= table->counts[length]) continue;
        stream->position += length;
        return table->symbols[table->starts[length] + rank];
    }
    stream->damaged = true;
    return 0;
}

/* The lengths have a Huffman code of their own, which `scratch` is left holding. */
static bool read_lengths(BitStream *stream, uint32_t count, HuffmanTable *scratch,
                         uint8_t *lengths) {
    static const uint8_t order[LENGTH_SYMBOLS] = {17, 18, 19, 20, 0,  8, 7,  9, 6,  10, 5,
                                                  11, 4,  12, 3,  13, 2, 14, 1, 15, 16};
    /* Short and long runs of zeros, and then of the length before. */
    static const struct { uint8_t bits, least; } runs[] = {{3, 3}, {7, 11}, {2, 3}, {7, 7}};
    uint8_t own_lengths[LENGTH_SYMBOLS] = {0};
    const uint32_t given = stream_take(stream, 5);
    if (given > LENGTH_SYMBOLS) return false;
    for (uint32_t i = 0; i < given; i++) own_lengths[order[i]] = (uint8_t)stream_take(stream, 3);
    if (!build(own_lengths, LENGTH_SYMBOLS, scratch)) return false;
    for (uint32_t done = 0, run; done < count; done += run) {
        uint32_t length = huffman_take(stream, scratch);
        run = 1;
        if (length >= FIRST_ZERO_RUN) {
            const bool repeats = length >= FIRST_REPEAT;
            run = runs[length - FIRST_ZERO_RUN].least +
                  stream_take(stream, runs[length - FIRST_ZERO_RUN].bits);
            length = repeats && done ? lengths[done - 1] : 0;
            if (run > count - done || (repeats && !length)) return false;
        }
        memset(lengths + done, (int)length, run);
    }
    return true;
}

void huffman_read(BitStream *stream, HuffmanTable *table) {
    uint8_t lengths[HUFFMAN_MOST_SYMBOLS];
    const uint32_t count = stream_take(stream, 14);
    const bool read = !count || read_lengths(stream, count, table, lengths);
    if (!build(lengths, read ? count : 0, table) || !read) stream->damaged = true;
}
