/* A fused multiply-add for a CPU or a browser that has none. The product of two floats is exact as
   a double, so only rounding the sum twice, to a double and then to a float, can go wrong. */
#ifndef WEB_KERNELS_EXACT_FMA_H
#define WEB_KERNELS_EXACT_FMA_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef float FourFloats __attribute__((vector_size(16)));

/* An inexact sum is rounded to the neighbor whose last bit is odd. That is never a tie between two
   floats, and lies on the same side of each tie as the exact sum. */
static inline float exact_fma(float a, float b, float c) {
    const double product = (double)a * b;
    double sum = product + c;
    const double from_c = sum - product, lost = (product - (sum - from_c)) + (c - from_c);
    uint64_t bits;
    memcpy(&bits, &sum, sizeof bits);
    /* An infinite sum makes `lost` a NaN. */
    if ((lost > 0 || lost < 0) && !(bits & 1)) bits += (lost > 0) == (sum > 0) ? 1 : UINT64_MAX;
    memcpy(&sum, &bits, sizeof sum);
    return (float)sum;
}

static __attribute__((noinline, cold)) FourFloats exact_fma_each(FourFloats a, FourFloats b,
                                                                 FourFloats c) {
    for (int i = 0; i < 4; i++) a[i] = exact_fma(a[i], b[i], c[i]);
    return a;
}

static inline FourFloats exact_fma_of_four(FourFloats a, FourFloats b, FourFloats c) {
    typedef double Doubles __attribute__((vector_size(32)));
    typedef uint32_t Words __attribute__((vector_size(32)));
    typedef uint32_t FourWords __attribute__((vector_size(16)));
    typedef uint64_t Halves __attribute__((vector_size(16)));
    const Doubles sum = __builtin_convertvector(a, Doubles) * __builtin_convertvector(b, Doubles) +
                        __builtin_convertvector(c, Doubles);
    const Words words = (Words)sum;
    const FourWords low = {words[0], words[2], words[4], words[6]},
                    high = {words[1], words[3], words[5], words[7]};
    /* The second rounding errs only from a tie. In a normal float's range that is one pattern of
       the 29 bits that are dropped; below it, every sum but zero is taken for one. */
    const Halves doubtful = (Halves)((low << 3 == 0x80000000U) | ((high << 1) - 1 < 0x70200000U));
    if (doubtful[0] | doubtful[1]) return exact_fma_each(a, b, c);
    return __builtin_convertvector(sum, FourFloats);
}

#endif
