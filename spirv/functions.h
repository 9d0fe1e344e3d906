/* The longer formulas of operations.h. A kernel's speed is set by the longest chain of steps in its
   formula, so these have shorter ones than those of shader.h, and give the zeros and infinities
   that a shader expects. Each polynomial meets its function at Chebyshev's nodes. */
#ifndef SPIRV_FUNCTIONS_H
#define SPIRV_FUNCTIONS_H

#include "tilewright/shader.h"

/* Adding this rounds a small number to a whole one, which is then the sum's low bits. */
#define WHOLE_NUMBER_SHIFTER 0x1.8p23F

/* sin(radians + phase * pi), for a phase of 0 or 0.5. It is within 2e-7 up to 100,000 radians, and
   never outside -1 to 1. */
TW_INLINE float shifted_sine(float radians, float phase) {
    const float shifted = tw_fma(radians, 0.318309886F, phase) + WHOLE_NUMBER_SHIFTER,
                half_turns = (shifted - WHOLE_NUMBER_SHIFTER) - phase,
                x = tw_fma(half_turns, 8.74227766e-8F, tw_fma(half_turns, -3.14159274F, radians)),
                x2 = x * x, x4 = x2 * x2,
                series = tw_fma(
                    tw_fma(x4, -2.4044434e-08F, tw_fma(x2, 2.75348907e-06F, -0.000198410649F)), x4,
                    tw_fma(x2, 0.00833333284F, -0.166666672F)),
                sine = tw_min(tw_max(tw_fma(series, x2 * x, x), -1), 1);
    return tw_float_from_bits(tw_bits_of(sine) ^ tw_bits_of(shifted) << 31);
}

/* The angle of (x, y), within 3e-7. The ratio is brought below tan(pi / 8), where the series
   converges quickly. */
TW_INLINE float arc_tangent(float y, float x) {
    const float across = tw_abs(x), up = tw_abs(y), least = tw_min(across, up),
                most = tw_max(tw_max(across, up), 0x1p-126F), ratio = least / most;
    const bool turned = ratio > 0.41421356F;
    const float t = (ratio - (turned ? 1.0F : 0.0F)) / (turned ? ratio + 1 : 1), t2 = t * t;
    float series = tw_fma(tw_fma(t2, -1.0F / 15, 1.0F / 13), t2, -1.0F / 11);
    series = tw_fma(tw_fma(tw_fma(tw_fma(series, t2, 1.0F / 9), t2, -1.0F / 7), t2, 0.2F), t2,
                    -1.0F / 3);
    float angle = tw_fma(series * t2, t, t) + (turned ? 0.785398163F : 0);
    angle = up > across ? 1.57079633F - angle : angle;
    angle = x < 0 ? 3.14159265F - angle : angle;
    return x != x || y != y ? x + y : __builtin_copysignf(angle, y);
}

/* Within 2 ULP, and exact for whole numbers. It gives 0 in place of a subnormal. */
TW_INLINE float power_of_two(float power) {
    /* The limits come first, so that a NaN passes. */
    const float clamped = tw_min(128 + tw_negative_zero, tw_max(-127 + tw_negative_zero, power)),
                whole = __builtin_floorf(clamped), x = clamped - whole, x2 = x * x,
                scale = tw_float_from_bits(tw_bits_of(whole + (WHOLE_NUMBER_SHIFTER + 127)) << 23),
                high = tw_fma(tw_fma(x, 0.000208179146F, 0.00126921665F), x2,
                              tw_fma(x, 0.0096521955F, 0.0554960221F));
    return tw_fma(tw_fma(high, x2, tw_fma(x, 0.240227208F, 0.693147182F)), x, 1) * scale;
}

/* Within 3 ULP, and exact for powers of two. A subnormal counts as 0. */
TW_INLINE float binary_logarithm(float value) {
    /* The exponent that leaves a factor between sqrt(1/2) and sqrt(2). */
    const int32_t exponent = (int32_t)(tw_bits_of(value) - 0x3F3504F3U) >> 23;
    const float x = tw_float_from_bits(tw_bits_of(value) - ((uint32_t)exponent << 23)) - 1,
                x2 = x * x,
                high = tw_fma(tw_fma(x, -0.107497893F, 0.184760332F), x2,
                              tw_fma(x, -0.191388384F, 0.204857647F)),
                middle = tw_fma(tw_fma(x, -0.239608124F, 0.288552552F), x2,
                                tw_fma(x, -0.360696554F, 0.480898529F)),
                series = tw_fma(tw_fma(high, x2 * x2, middle), x2,
                                tw_fma(x, -0.721347332F, 1.44269502F)),
                finite = tw_fma(series, x, (float)exponent),
                below = value < 0 ? __builtin_nanf("") : -__builtin_inff(),
                beyond = value < 0x1p-126F ? below : value;
    return tw_bits_of(value) - 0x00800000U < 0x7F000000U ? finite : beyond;
}

/* `other` if it is preferred or `number` is a NaN. It picks by bits, since gcc makes branches of
   two such choices in a row, and then leaves the loop unvectorized. */
TW_INLINE float number_or_other(float number, float other, bool prefers_other) {
    const uint32_t mask = -(uint32_t)prefers_other | -(uint32_t)(number != number);
    return tw_float_from_bits((tw_bits_of(other) & mask) | (tw_bits_of(number) & ~mask));
}

TW_INLINE uint32_t reversed_bits(uint32_t bits) {
    bits = (bits >> 1 & 0x55555555) | (bits & 0x55555555) << 1;
    bits = (bits >> 2 & 0x33333333) | (bits & 0x33333333) << 2;
    return __builtin_bswap32((bits >> 4 & 0x0F0F0F0F) | (bits & 0x0F0F0F0F) << 4);
}

/* A half's bits are those of a float with 112 less in its exponent, subnormal or not. */
TW_INLINE uint32_t half_from_float(float x) {
    const uint32_t finite = tw_bits_of(tw_round_to_half(tw_abs(x)) * 0x1p-112F) >> 13;
    return x != x ? 0x7E00 : (tw_abs(x) < 65520 ? finite : 0x7C00) | (tw_bits_of(x) >> 16 & 0x8000);
}

TW_INLINE uint32_t float_from_half(uint32_t half) {
    const uint32_t size = (half & 0x7FFF) << 13,
                   finite = tw_bits_of(tw_float_from_bits(size) * 0x1p112F);
    return (size < 0x0F800000 ? finite : size | 0x7F800000) | (half & 0x8000) << 16;
}

#endif
