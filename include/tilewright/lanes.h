/* A shader works on a batch: plain arrays, with one element, or lane, for each vertex, fragment or
   invocation. */
#ifndef TILEWRIGHT_LANES_H
#define TILEWRIGHT_LANES_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum { TW_BATCH_LANES = 256 };

/* One float for each lane. The padding keeps such arrays from sharing cache sets. */
typedef float tw_lanes[TW_BATCH_LANES + 16] __attribute__((aligned(64)));

/* Loops whose iterations do not depend on each other: from 0 up to a count, and over a batch's
   lanes, padding included. */
#ifdef __clang__
#define TW_INDEPENDENT _Pragma("clang loop vectorize(assume_safety) interleave(disable)")
#else
#define TW_INDEPENDENT _Pragma("GCC ivdep") _Pragma("GCC unroll 1")
#endif
// NOLINTBEGIN(bugprone-macro-parentheses): `i` is a name being declared
#define TW_EACH_OF(i, count) TW_INDEPENDENT for (size_t i = 0, i##_end = (count); i < i##_end; i++)
// NOLINTEND(bugprone-macro-parentheses)
#define TW_EACH_LANE(i, batch) TW_EACH_OF (i, (batch)->lanes & ~15U)

#define TW_INLINE static inline __attribute__((always_inline))

/* Integers travel in floats bit for bit: in attributes, flat varyings, texels and colors. */
TW_INLINE float tw_float_from_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

TW_INLINE uint32_t tw_bits_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

#endif
