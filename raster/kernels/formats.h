/* Texel formats to and from linear floats. Every write to a pixel rounds through these, in tile
   memory too, which is what lets the backends agree. */
#ifndef RASTER_KERNELS_FORMATS_H
#define RASTER_KERNELS_FORMATS_H

#include "raster/format.h"
#include "raster/wide/wide.h"

/* The 16-bit form of an 8-bit channel is 128 times it. */
enum { FIXED_ONE = 255 * 128 };

/* A line, plus a quartic past the knee, fitted to the sRGB curve. Each of the 256 codes comes out
   within 0.12 of a code, and 0 and 255 exactly. */
WIDE vh srgb_to_linear(vh encoded) {
    vh past_knee = vh_excess(encoded, vh_splat(1036));
    vh curve = vh_multiply_q15(past_knee, vh_splat(-4479)) + 18057;
    curve = vh_multiply_q15(past_knee, curve) + 19426;
    curve = vh_multiply_q15(past_knee, curve) - 291;
    return vh_multiply_q15(past_knee, curve) + vh_multiply_q15(encoded, vh_splat(2536));
}

/* A quintic in the square root, within 0.09 of a code before rounding. */
WIDE vu linear_to_srgb(vf value) {
    value = vf_clamp(value, 0, 1);
    vf root = vf_sqrt(value);
    vf curve = vf_fma(root, vf_splat(131.912672F), vf_splat(-414.033655F));
    curve = vf_fma(root, curve, vf_splat(518.051688F));
    curve = vf_fma(root, curve, vf_splat(-357.697549F));
    curve = vf_fma(root, curve, vf_splat(387.077357F));
    curve = vf_fma(root, curve, vf_splat(-10.227942F));
    return (vu)vi_round(
        vf_select(vf_less(value, vf_splat(0.0031308F)), value * (12.92F * 255), curve));
}

WIDE vu to_unorm(vf value, float largest) {
    return (vu)vi_round(vf_clamp(value, 0, 1) * largest);
}

WIDE vf from_unorm(vu bits, uint32_t largest) {
    return vf_from_int((vi)(bits & largest)) * (1.0F / (float)largest);
}

/* x86 and Arm give different bits to a NaN that a sum makes, and a shader could see them. */
WIDE vf with_fixed_nan(vf value) {
    return vf_select(vf_less_equal(value, value), value, (vf)vu_splat(0x7FC00000));
}

WIDE vf without_nan(vf value) {
    return vf_select(vf_less_equal(value, value), value, vf_splat(0));
}

/* To a float with no sign and 5 bits of exponent, with ties to even. A NaN or a negative value
   becomes 0, and what is too large becomes the largest finite one. */
WIDE vu to_small_float(vf value, uint32_t fraction_bits) {
    const uint32_t dropped = 23 - fraction_bits;
    vf magnitude = vf_clamp(value, 0, (float)(65536 - (32768 >> fraction_bits)));
    vu bits = (vu)magnitude;
    vu normal =
        (bits - (112U << 23) + ((1U << (dropped - 1)) - 1) + (bits >> dropped & 1)) >> dropped;
    vu subnormal =
        (vu)vi_round(vf_min(magnitude, vf_splat(0x1p-14F)) * (float)(1 << (14 + fraction_bits)));
    return vu_select(vf_less(magnitude, vf_splat(0x1p-14F)), subnormal, normal);
}

WIDE vu to_half(vf value) {
    const vu half = vu_round_to_half(vf_clamp(vf_abs(value), 0, 65504));
    return vu_select(vf_less(value, vf_splat(0)), half | 0x8000, half);
}

/* As those two, but infinities, NaN and the sign of a half's zero are kept. */
WIDE vu to_any_small_float(vf value, uint32_t bits) {
    const bool has_sign = bits == 16;
    const uint32_t fraction_bits = has_sign ? 10 : bits - 5, infinity = 31U << fraction_bits;
    const vf magnitude = has_sign ? vf_abs(value) : value;
    vu field = vu_select(vf_less(magnitude, vf_splat(__builtin_inff())),
                         has_sign ? to_half(magnitude) : to_small_float(magnitude, fraction_bits),
                         vu_splat(infinity));
    if (has_sign) field |= (vu)value >> 16 & 0x8000;
    return vu_select(vf_less_equal(value, value), field,
                     vu_splat(infinity | 1U << (fraction_bits - 1)));
}

WIDE vf power_of_two(vi exponent) {
    return (vf)((exponent + 127) << 23);
}

/* The three channels take the exponent that the greatest needs once it is rounded. */
WIDE vu to_shared_exponent(const vf color[4]) {
    vf clamped[3], greatest = vf_splat(0);
    for (int k = 0; k < 3; k++) {
        clamped[k] = vf_clamp(color[k], 0, 65408);
        greatest = vf_max(clamped[k], greatest);
    }
    /* Adding half of the ninth bit carries into the exponent exactly where rounding would. */
    const vi exponent = vi_max((((vi)greatest + (1 << 14)) >> 23) - 111, vi_splat(0));
    vu word = (vu)exponent << 27;
    for (int k = 0; k < 3; k++)
        word |= (vu)vi_truncate(clamped[k] * power_of_two(24 - exponent) + 0.5F) << 9 * k;
    return word;
}

/* The functions below take a format's row by value. Where it is a constant, their branches and
   shifts are settled when they are compiled. This gives a row that is constant but for the order
   of red and blue, so that one loop serves RGBA8 and BGRA8 at the same speed. */
WIDE Format with_order_of(tw_format rgba8, tw_format actual) {
    Format format = FORMATS[rgba8];
    format.shifts[0] = FORMATS[actual].shifts[0];
    format.shifts[2] = FORMATS[actual].shifts[2];
    return format;
}

WIDE Format keeping_non_finite(Format format, bool keeps) {
    format.keeps_non_finite = keeps;
    return format;
}

WIDE uint32_t words_of(Format format) {
    return (format.bytes + 3U) / 4;
}

WIDE uint32_t word_holding(Format format, int channel) {
    return format.bytes <= 4 ? 0 : format.shifts[channel] / 32U;
}

WIDE uint32_t shift_in_word(Format format, int channel) {
    return format.bytes <= 4 ? format.shifts[channel] : format.shifts[channel] % 32U;
}

/* Integers that do not fit are clamped. */
WIDE vu encode_channel(Numeric numeric, uint32_t bits, bool keeps_non_finite, vf value) {
    const uint32_t ones = UINT32_MAX >> (32 - bits), largest_signed = ones / 2;
    switch (numeric) {
    case NUMERIC_SRGB:
        return linear_to_srgb(value);
    case NUMERIC_UNORM:
        return to_unorm(value, (float)ones);
    case NUMERIC_SNORM:
        return (vu)vi_round(vf_clamp(without_nan(value), -1, 1) * (float)largest_signed) & ones;
    case NUMERIC_UINT:
        return vu_select(vu_equal((vu)value & ~ones, vu_splat(0)), (vu)value, vu_splat(ones));
    case NUMERIC_SINT:
        return (vu)vi_max(vi_min((vi)value, vi_splat((int32_t)largest_signed)),
                          vi_splat((int32_t)~largest_signed)) &
               ones;
    default:
        /* A NaN's bits differ from one CPU to another, so they are never stored as they are. */
        if (keeps_non_finite)
            return bits == 32 ? (vu)with_fixed_nan(value) : to_any_small_float(value, bits);
        if (bits == 32) return (vu)without_nan(value);
        return bits == 16 ? to_half(value) : to_small_float(value, bits - 5);
    }
}

/* The channel is the lowest bits of `field`. */
WIDE vf decode_channel(Numeric numeric, uint32_t bits, vu field) {
    const uint32_t ones = UINT32_MAX >> (32 - bits), largest_signed = ones / 2;
    const vi with_sign = (vi)(field << (32 - bits)) >> (32 - bits);
    switch (numeric) {
    case NUMERIC_UNORM:
        return from_unorm(field, ones);
    case NUMERIC_SNORM:
        return vf_max(vf_from_int(with_sign) * (1.0F / (float)largest_signed), vf_splat(-1));
    case NUMERIC_UINT:
        return (vf)(field & ones);
    case NUMERIC_SINT:
        return (vf)with_sign;
    case NUMERIC_SHARED_EXPONENT:
        return vf_from_int((vi)(field & ones));
    default:
        if (bits == 32) return (vf)field;
        return vf_from_half(bits == 16 ? field : (field & ones) << (15 - bits));
    }
}

/* Words past the format's own become 0. */
WIDE void encode(Format format, const vf color[4], vu words[MAX_TEXEL_WORDS]) {
    UNROLLED for (int w = 0; w < MAX_TEXEL_WORDS; w++) words[w] = vu_splat(0);
    if (format.numeric == NUMERIC_SHARED_EXPONENT) {
        words[0] = to_shared_exponent(color);
        return;
    }
    UNROLLED for (int k = 0; k < 4; k++) {
        if (k >= format.channels) continue;
        const Numeric numeric =
            format.numeric == NUMERIC_SRGB && k == 3 ? NUMERIC_UNORM : format.numeric;
        words[word_holding(format, k)] |=
            encode_channel(numeric, format.bits[k], format.keeps_non_finite, color[k])
            << shift_in_word(format, k);
    }
}

WIDE bool holds_integers(Format format) {
    return format.numeric == NUMERIC_UINT || format.numeric == NUMERIC_SINT;
}

WIDE vf one_in(Format format) {
    return holds_integers(format) ? (vf)vu_splat(1) : vf_splat(1);
}

/* Missing channels read 0, and a missing alpha 1. Bits past the texel's end may hold anything. */
WIDE void decode(Format format, const vu words[MAX_TEXEL_WORDS], vf color[4]) {
    if (format.numeric == NUMERIC_SRGB) {
        const vu outer = (vu)srgb_to_linear((vh)(words[0] << 7 & 0x7F807F80)),
                 green = (vu)srgb_to_linear((vh)(words[0] >> 1 & 0x7F80));
        color[0] = vf_from_int((vi)(outer >> format.shifts[0] & 0xFFFF)) * (1.0F / FIXED_ONE);
        color[1] = vf_from_int((vi)green) * (1.0F / FIXED_ONE);
        color[2] = vf_from_int((vi)(outer >> format.shifts[2] & 0xFFFF)) * (1.0F / FIXED_ONE);
        color[3] = from_unorm(words[0] >> 24, 255);
        return;
    }
    UNROLLED for (int k = 0; k < 4; k++) {
        color[k] = k < format.channels
                       ? decode_channel(format.numeric, format.bits[k],
                                        words[word_holding(format, k)] >> shift_in_word(format, k))
                   : k == 3 ? one_in(format)
                            : vf_splat(0);
    }
    for (int k = 0; format.numeric == NUMERIC_SHARED_EXPONENT && k < 3; k++)
        color[k] *= power_of_two((vi)(words[0] >> 27) - 24);
}

WIDE vmask same_words(Format format, const vu a[MAX_TEXEL_WORDS], const vu b[MAX_TEXEL_WORDS]) {
    vu differences = a[0] ^ b[0];
    for (uint32_t w = 1; w < words_of(format); w++) differences |= a[w] ^ b[w];
    return vu_equal(differences, vu_splat(0));
}

/* The bits of one of a texel's words that hold these channels. */
WIDE uint32_t channel_bits(Format format, uint32_t channels, uint32_t word) {
    uint32_t bits = 0;
    UNROLLED for (int k = 0; k < 4; k++) {
        if (k < format.channels && channels >> k & 1 && word_holding(format, k) == word)
            bits |= UINT32_MAX >> (32 - format.bits[k]) << shift_in_word(format, k);
    }
    return bits;
}

#endif
