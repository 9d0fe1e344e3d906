#include "tests/textures/reference.h"

#include <math.h>
#include <stdlib.h>

/* A kind, and then each field from the lowest bit. The kinds are unorm, sRGB (g), snorm, unsigned,
   signed (i), float and shared exponent. */
static const char *const LAYOUTS[TW_FORMAT_COUNT] = {
    [TW_FORMAT_RGBA8_SRGB] = "g r8g8b8a8",
    [TW_FORMAT_RGBA8] = "n r8g8b8a8",
    [TW_FORMAT_RGB10_A2] = "n r10g10b10a2",
    [TW_FORMAT_RG16F] = "f r16g16",
    [TW_FORMAT_RGBA16F] = "f r16g16b16a16",
    [TW_FORMAT_R32F] = "f r32",
    [TW_FORMAT_BGRA8_SRGB] = "g b8g8r8a8",
    [TW_FORMAT_BGRA8] = "n b8g8r8a8",
    [TW_FORMAT_R8] = "n r8",
    [TW_FORMAT_R8_SNORM] = "s r8",
    [TW_FORMAT_R8_UINT] = "u r8",
    [TW_FORMAT_R8_SINT] = "i r8",
    [TW_FORMAT_RG8] = "n r8g8",
    [TW_FORMAT_RG8_SNORM] = "s r8g8",
    [TW_FORMAT_RG8_UINT] = "u r8g8",
    [TW_FORMAT_RG8_SINT] = "i r8g8",
    [TW_FORMAT_RGBA8_SNORM] = "s r8g8b8a8",
    [TW_FORMAT_RGBA8_UINT] = "u r8g8b8a8",
    [TW_FORMAT_RGBA8_SINT] = "i r8g8b8a8",
    [TW_FORMAT_R16] = "n r16",
    [TW_FORMAT_R16_SNORM] = "s r16",
    [TW_FORMAT_R16_UINT] = "u r16",
    [TW_FORMAT_R16_SINT] = "i r16",
    [TW_FORMAT_R16F] = "f r16",
    [TW_FORMAT_RG16] = "n r16g16",
    [TW_FORMAT_RG16_SNORM] = "s r16g16",
    [TW_FORMAT_RG16_UINT] = "u r16g16",
    [TW_FORMAT_RG16_SINT] = "i r16g16",
    [TW_FORMAT_RGBA16] = "n r16g16b16a16",
    [TW_FORMAT_RGBA16_SNORM] = "s r16g16b16a16",
    [TW_FORMAT_RGBA16_UINT] = "u r16g16b16a16",
    [TW_FORMAT_RGBA16_SINT] = "i r16g16b16a16",
    [TW_FORMAT_R32_UINT] = "u r32",
    [TW_FORMAT_R32_SINT] = "i r32",
    [TW_FORMAT_RG32_UINT] = "u r32g32",
    [TW_FORMAT_RG32_SINT] = "i r32g32",
    [TW_FORMAT_RG32F] = "f r32g32",
    [TW_FORMAT_RGB32_UINT] = "u r32g32b32",
    [TW_FORMAT_RGB32_SINT] = "i r32g32b32",
    [TW_FORMAT_RGB32F] = "f r32g32b32",
    [TW_FORMAT_RGBA32_UINT] = "u r32g32b32a32",
    [TW_FORMAT_RGBA32_SINT] = "i r32g32b32a32",
    [TW_FORMAT_RGBA32F] = "f r32g32b32a32",
    [TW_FORMAT_RGB10_A2_UINT] = "u r10g10b10a2",
    [TW_FORMAT_B5_G6_R5] = "n b5g6r5",
    [TW_FORMAT_BGR5_A1] = "n b5g5r5a1",
    [TW_FORMAT_ARGB4] = "n a4r4g4b4",
    [TW_FORMAT_RG11_B10F] = "f r11g11b10",
    [TW_FORMAT_RGB9_E5] = "e r9g9b9e5",
};

enum { EXPONENT = 4, END = 5 };

typedef struct Field {
    int first, bits; /* no bits if there is no such field */
} Field;

static Field field_of(tw_format format, int channel) {
    Field field = {0};
    char *next;
    for (const char *text = LAYOUTS[format] + 2; *text; text = next) {
        const int bits = (int)strtol(text + 1, &next, 10);
        if (*text == "rgbae"[channel]) return (Field){field.first, bits};
        field.first += bits;
    }
    return field;
}

static char kind_of(tw_format format, int channel) {
    if (LAYOUTS[format][0] == 'g' && channel == 3) return 'n';
    return LAYOUTS[format][0];
}

uint32_t reference_bytes(tw_format format) {
    return (uint32_t)field_of(format, END).first / 8;
}

bool reference_has_channel(tw_format format, int channel) {
    return field_of(format, channel).bits;
}

bool reference_is_integer(tw_format format) {
    return kind_of(format, 0) == 'u' || kind_of(format, 0) == 'i';
}

bool reference_is_unorm(tw_format format) {
    return kind_of(format, 0) == 'n';
}

bool reference_takes_logic_ops(tw_format format) {
    return strchr("nsui", kind_of(format, 0));
}

static double read_bits(const uint8_t *texel, int first, int bits) {
    double value = 0;
    for (int bit = first + bits; bit-- > first;)
        value = 2 * value + (texel[bit / 8] >> bit % 8 & 1);
    return value;
}

static int exponent_bits(Field field) {
    return field.bits == 32 ? 8 : 5;
}

static int fraction_bits(Field field) {
    return field.bits - exponent_bits(field) - (field.bits >= 16);
}

static double decode_float(const uint8_t *texel, Field field) {
    const int fraction = fraction_bits(field), bias = (1 << (exponent_bits(field) - 1)) - 1,
              exponent = (int)read_bits(texel, field.first + fraction, exponent_bits(field));
    const double size =
        ldexp(ldexp(read_bits(texel, field.first, fraction), -fraction) + !!exponent,
              (exponent ? exponent : 1) - bias);
    return field.bits >= 16 && read_bits(texel, field.first + field.bits - 1, 1) > 0 ? -size : size;
}

static double decode_field(tw_format format, int channel, const uint8_t *texel) {
    const Field field = field_of(format, channel);
    if (!field.bits) return channel == 3;
    const double whole = read_bits(texel, field.first, field.bits), range = ldexp(1, field.bits),
                 with_sign = whole >= range / 2 ? whole - range : whole, unit = whole / (range - 1);
    switch (kind_of(format, channel)) {
    case 'n':
        return unit;
    case 'g':
        return unit <= 0.04045 ? unit / 12.92 : pow((unit + 0.055) / 1.055, 2.4);
    case 's':
        return fmax(with_sign / (range / 2 - 1), -1);
    case 'u':
        return whole;
    case 'i':
        return with_sign;
    case 'e':
        return ldexp(whole, (int)read_bits(texel, 27, 5) - 15 - 9);
    default:
        return decode_float(texel, field);
    }
}

Texel reference_decode(tw_format format, const void *texel) {
    Texel decoded;
    for (int k = 0; k < 4; k++) decoded.channels[k] = decode_field(format, k, texel);
    return decoded;
}

double reference_clamp(tw_format format, int channel, double value) {
    const Field field = field_of(format, channel);
    const double range = ldexp(1, field.bits);
    switch (kind_of(format, channel)) {
    case 's':
        return fmin(fmax(value, -1), 1);
    case 'u':
        return fmin(value, range - 1);
    case 'i':
        return fmin(fmax(value, -range / 2), range / 2 - 1);
    case 'e':
        return fmin(fmax(value, 0), 511.0 / 512 * 65536);
    case 'f': {
        const double most =
            field.bits == 32 ? 1e39 : ldexp(2 - ldexp(1, -fraction_bits(field)), 15);
        return fmin(fmax(value, field.bits >= 16 ? -most : 0), most);
    }
    default:
        return fmin(fmax(value, 0), 1);
    }
}

static double srgb_step(double linear) {
    return fmax(1 / 12.92, 2.4 / 1.055 * pow(linear, 1.4 / 2.4)) / 255;
}

double reference_step(tw_format format, int channel, double value, double greatest) {
    const Field field = field_of(format, channel);
    switch (kind_of(format, channel)) {
    case 'n':
        return 1 / (ldexp(1, field.bits) - 1);
    case 'g':
        return 1.3 * srgb_step(value); /* the contract allows 0.6 of a code, and the slope varies */
    case 's':
        return 1 / (ldexp(1, field.bits - 1) - 1);
    case 'e':
        return ldexp(1, ilogb(fmax(greatest * (1 + 1.0 / 1023), 0x1p-16)) - 8);
    case 'f':
        return field.bits == 32
                   ? 0
                   : ldexp(1, ilogb(fmax(fabs(value), 0x1p-14)) - fraction_bits(field));
    default:
        return 0;
    }
}

double reference_error(tw_format format, int channel, double value) {
    const char kind = kind_of(format, channel);
    return kind == 'g' ? 0.125 * srgb_step(value) : kind == 'n' || kind == 's' ? 2e-7 : 0;
}

double value_of(tw_format format, float lane) {
    if (kind_of(format, 0) == 'u') return tw_bits_of(lane);
    return kind_of(format, 0) == 'i' ? (double)(int32_t)tw_bits_of(lane) : lane;
}

float lane_of(tw_format format, double value) {
    return reference_is_integer(format) ? tw_float_from_bits((uint32_t)(int64_t)value)
                                        : (float)value;
}

static void set_bit(uint8_t *texel, int bit, unsigned value) {
    texel[bit / 8] = (uint8_t)((texel[bit / 8] & ~(1U << bit % 8)) | value << bit % 8);
}

void random_texels(TestRandom *random, tw_format format, void *texels, size_t count) {
    const uint32_t bytes = reference_bytes(format);
    for (uint8_t *texel = texels; count--; texel += bytes) {
        for (uint32_t i = 0; i < bytes; i++) texel[i] = (uint8_t)random_bits(random);
        if (kind_of(format, 0) == 'e') set_bit(texel, 31, 0);
        for (int k = 0; kind_of(format, 0) == 'f' && reference_has_channel(format, k); k++) {
            const Field field = field_of(format, k);
            const int top = field.first + fraction_bits(field) + exponent_bits(field) - 1;
            for (int bit = 0; bit < (field.bits == 32 ? 6 : 1); bit++)
                set_bit(texel, top - bit, bit > 0);
        }
    }
}

tw_format random_format(TestRandom *random) {
    for (;;) {
        const tw_format format = 1 + random_below(random, TW_FORMAT_COUNT - 1);
        if (reference_bytes(format) != 12) return format;
    }
}

tw_texture *rig_view(Rig *rig, tw_texture *texture, tw_texture_view_desc desc) {
    tw_error error;
    tw_texture *view = tw_texture_view(texture, &desc, &error);
    EXPECT(view && rig->texture_count < RIG_MAX_DRAWS, "%s", view ? "too many" : error.message);
    return rig->textures[rig->texture_count++] = view;
}
