/* A little-endian block of 128 bits, as ASTC, BC6H and BC7 have. */
#ifndef RASTER_CODECS_BITS_H
#define RASTER_CODECS_BITS_H

#include <endian.h>
#include <stdint.h>
#include <string.h>

__extension__ typedef unsigned __int128 Bits;

static inline uint64_t load_half(const uint8_t *bytes) {
    uint64_t half;
    memcpy(&half, bytes, sizeof half);
    return le64toh(half);
}

static inline Bits load_bits(const uint8_t *bytes) {
    return (Bits)load_half(bytes + 8) << 64 | load_half(bytes);
}

static inline uint64_t reverse_half(uint64_t bits) {
    bits = (bits & 0x5555555555555555U) << 1 | (bits >> 1 & 0x5555555555555555U);
    bits = (bits & 0x3333333333333333U) << 2 | (bits >> 2 & 0x3333333333333333U);
    bits = (bits & 0x0F0F0F0F0F0F0F0FU) << 4 | (bits >> 4 & 0x0F0F0F0F0F0F0F0FU);
    return __builtin_bswap64(bits);
}

static inline Bits reverse_bits(Bits bits) {
    return (Bits)reverse_half((uint64_t)bits) << 64 | reverse_half((uint64_t)(bits >> 64));
}

/* Removes and returns the lowest bits, fewer than 32 of them. */
static inline uint32_t take_bits(Bits *bits, uint32_t count) {
    uint32_t value = (uint32_t)*bits & ((1U << count) - 1);
    *bits >>= count & 31; /* The mask spares the compiler the case of a shift by a whole half. */
    return value;
}

#endif
