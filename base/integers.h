/* Small helpers for whole numbers and their bits. */
#ifndef BASE_INTEGERS_H
#define BASE_INTEGERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline int32_t min_int(int32_t a, int32_t b) {
    return a < b ? a : b;
}

static inline int32_t max_int(int32_t a, int32_t b) {
    return a > b ? a : b;
}

static inline uint32_t min_uint(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static inline uint32_t max_uint(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

static inline uint32_t divide_up(uint32_t value, uint32_t divisor) {
    return (value + divisor - 1) / divisor;
}

static inline size_t round_up(size_t value, size_t multiple) {
    return (value + multiple - 1) / multiple * multiple;
}

/* Visits the positions of a mask's set bits, lowest first. */
#define EACH_BIT(bit, mask) \
    for (uint64_t bit##_rest = (mask), bit; \
         bit##_rest && ((bit) = (uint64_t)__builtin_ctzll(bit##_rest), true); \
         bit##_rest &= bit##_rest - 1)

static inline uint32_t count_bits(uint64_t bits) {
    return (uint32_t)__builtin_popcountll(bits);
}

static inline uint32_t floor_log2(uint32_t value) {
    return 31 - (uint32_t)__builtin_clz(value);
}

/* The lowest `count` bits, up to all 64. */
static inline uint64_t low_bits(uint32_t count) {
    return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

#endif
