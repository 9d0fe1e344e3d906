/* A loop for each operation. It is compiled once for each instruction set, and vectorized there. */
#include "spirv/operations.h"

/* A float of 2^23 or more has no fraction, so adding that much rounds to a whole number. */
TW_INLINE float round_to_even(float x) {
    const float shifter = tw_abs(x) < 0x1p23F ? 0x1p23F : 0;
    return __builtin_copysignf((tw_abs(x) + shifter) - shifter, x);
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

/* tw_exp2 and tw_log2 clamp, where a shader expects zeros and infinities. */
TW_INLINE float power_of_two(float x) {
    const float excess = x > 127 ? 1.0F : 0.0F, power = tw_exp2(x - excess) * (1 + excess);
    return x < -126 ? 0 : x < 128 ? power : x * __builtin_inff();
}

TW_INLINE float binary_logarithm(float x) {
    const float excess = x > 0x1p127F ? 1.0F : 0.0F, power = tw_log2(x * (1 - excess / 2)) + excess;
    return x < 0                  ? __builtin_nanf("")
           : x == 0               ? -__builtin_inff()
           : x < __builtin_inff() ? power
                                  : x;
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

#define DEFINE_KERNEL(name, operands, expression) \
    static void run_##name(uint32_t *out, Operand first, const Operand *second, \
                           const Operand *third, size_t lanes) { \
        Operand b_from = (operands) > 1 ? *second : first, \
                c_from = (operands) > 2 ? *third : first; \
        for (const uint32_t *end = out + lanes; out < end; out += GROUP_LANES) { \
            TW_EACH_OF (lane, GROUP_LANES) { \
                const uint32_t a = first.lanes[lane], b = b_from.lanes[lane], \
                               c = c_from.lanes[lane]; \
                const float x = tw_float_from_bits(a), y = tw_float_from_bits(b), \
                            z = tw_float_from_bits(c); \
                const int32_t i = (int32_t)a, j = (int32_t)b; \
                (void)x, (void)y, (void)z, (void)i, (void)j; \
                out[lane] = (expression); \
            } \
            first.lanes += first.step; \
            b_from.lanes += b_from.step; \
            c_from.lanes += c_from.step; \
        } \
    }
#define DEFINE_FLOAT_KERNEL(name, operands, expression) \
    DEFINE_KERNEL(name, operands, tw_bits_of(expression))

FLOAT_OPERATIONS(DEFINE_FLOAT_KERNEL)
BIT_OPERATIONS(DEFINE_KERNEL)

#define TABLE_FOR(target) spirv_kernels_##target
#define TABLE(target) TABLE_FOR(target)
#define TABLE_ENTRY(name, operands, expression) run_##name,
const Kernel TABLE(TW_TARGET)[] = {FLOAT_OPERATIONS(TABLE_ENTRY) BIT_OPERATIONS(TABLE_ENTRY)};
