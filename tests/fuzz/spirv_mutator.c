#include "tests/fuzz/spirv_mutator.h"

#include <stdlib.h>
#include <string.h>

enum { HEADER_WORDS = 5, BOUND_WORD = 3, MOST_INSTRUCTIONS = 2048, GREATEST_OPCODE = 400 };

static uint32_t word_at(const uint8_t *words, size_t index) {
    uint32_t word;
    memcpy(&word, words + 4 * index, sizeof word);
    return word;
}

static uint32_t below(unsigned *seed, uint32_t limit) {
    return (uint32_t)rand_r(seed) % limit;
}

static uint8_t *choose_module(uint8_t *bytes, size_t size, unsigned *seed) {
    uint8_t *chosen = NULL, *end = bytes + size;
    uint32_t count = 0;
    for (uint8_t *at = bytes; (at = memmem(at, (size_t)(end - at), "\x03\x02\x23\x07", 4)); at++) {
        if (!below(seed, ++count)) chosen = at;
    }
    return chosen;
}

bool spirv_mutate(uint8_t *bytes, size_t size, unsigned seed) {
    uint8_t *module = choose_module(bytes, size, &seed);
    const size_t words = module ? (size_t)(bytes + size - module) / 4 : 0;
    uint32_t starts[MOST_INSTRUCTIONS], count = 0;
    for (uint32_t at = HEADER_WORDS; at < words && count < MOST_INSTRUCTIONS;) {
        const uint32_t first = word_at(module, at), length = first >> 16;
        if (!length || length > words - at || (first & UINT16_MAX) > GREATEST_OPCODE) break;
        starts[count++] = at;
        at += length;
    }
    if (!count) return false;
    const uint32_t start = starts[below(&seed, count)], length = word_at(module, start) >> 16,
                   place = start + below(&seed, length), old = word_at(module, place),
                   near = old + below(&seed, 17) - 8,
                   any_id = below(&seed, word_at(module, BOUND_WORD) | 1),
                   changed = below(&seed, 2)  ? near
                             : place == start ? below(&seed, GREATEST_OPCODE)
                                              : any_id,
                   word = place == start ? length << 16 | (changed & UINT16_MAX) : changed;
    memcpy(module + 4 * (size_t)place, &word, sizeof word);
    return true;
}
