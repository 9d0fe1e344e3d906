/* A block is one or two big-endian 64-bit words. Except in the planar mode, a word describes a
   small palette and gives each texel an index into it, column after column. */
#include "raster/codecs/etc2.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"
#include "raster/codecs/texels.h"

typedef struct Rgb {
    int red, green, blue;
} Rgb;

typedef uint32_t Palette[4];

static uint64_t load_word(const uint8_t *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return be64toh(word);
}

/* Bits `high` down to `low`, as the specification numbers them. */
static int field(uint64_t word, int high, int low) {
    return (int)(word >> low & ((1U << (high - low + 1)) - 1));
}

static int clamp(int value, int limit) {
    value = value < 0 ? 0 : value;
    return value > limit ? limit : value;
}

static Rgb widen_rgb(Rgb color, int bits) {
    return (Rgb){widen(color.red, bits), widen(color.green, bits), widen(color.blue, bits)};
}

/* The opaque texel that is `shift` brighter than a color. */
static inline uint32_t shifted(Rgb color, int shift) {
    return opaque_black |
           (uint32_t)(clamp(color.red + shift, 255) | clamp(color.green + shift, 255) << 8 |
                      clamp(color.blue + shift, 255) << 16);
}

/* A block's second palette is for its right half or, if `stacked`, its lower half. */
static inline void paint(uint64_t word, const Palette first, const Palette second, bool stacked,
                         uint32_t *texels) {
    const uint32_t *quarters[2][2] = {{first, stacked ? first : second},
                                      {stacked ? second : first, second}};
    for (int y = 0; y < 4; y++) {
        for (int x = 0; x < 4; x++) {
            int place = x * 4 + y;
            texels[y * 4 + x] =
                quarters[y / 2][x / 2][(word >> (15 + place) & 2) | (word >> place & 1)];
        }
    }
}

/* ETC1's modes: each half has a color and four steps of brightness. In a block with holes, the
   small steps give way to the color itself and to transparent black. */
static void decode_halves(uint64_t word, Rgb first, Rgb second, bool holes, uint32_t *texels) {
    static const uint8_t steps[8][2] = {{2, 8},   {5, 17},  {9, 29},   {13, 42},
                                        {18, 60}, {24, 80}, {33, 106}, {47, 183}};
    Palette palettes[2];
    for (int half = 0; half < 2; half++) {
        Rgb color = half ? second : first;
        const uint8_t *step = steps[half ? field(word, 36, 34) : field(word, 39, 37)];
        palettes[half][0] = shifted(color, holes ? 0 : step[0]);
        palettes[half][1] = shifted(color, step[1]);
        palettes[half][2] = holes ? 0 : shifted(color, -step[0]);
        palettes[half][3] = shifted(color, -step[1]);
    }
    paint(word, palettes[0], palettes[1], field(word, 32, 32), texels);
}

static const uint8_t distances[8] = {3, 6, 11, 16, 23, 32, 41, 64};

/* Three channels of four bits, red highest. */
static Rgb rgb444(int bits) {
    return widen_rgb((Rgb){bits >> 8, bits >> 4 & 15, bits & 15}, 4);
}

static void decode_t(uint64_t word, bool holes, uint32_t *texels) {
    Rgb lone = rgb444(field(word, 60, 59) << 10 | field(word, 57, 48));
    Rgb center = rgb444(field(word, 47, 36));
    int distance = distances[field(word, 35, 34) << 1 | field(word, 32, 32)];
    Palette palette = {shifted(lone, 0), shifted(center, distance), holes ? 0 : shifted(center, 0),
                       shifted(center, -distance)};
    paint(word, palette, palette, false, texels);
}

static void decode_h(uint64_t word, bool holes, uint32_t *texels) {
    int first = field(word, 62, 56) << 5 | field(word, 52, 51) << 3 | field(word, 49, 47);
    int second = field(word, 46, 35);
    /* The order of the two colors is the distance's lowest bit. */
    int distance =
        distances[field(word, 34, 34) << 2 | field(word, 32, 32) << 1 | (first >= second)];
    Palette palette = {shifted(rgb444(first), distance), shifted(rgb444(first), -distance),
                       holes ? 0 : shifted(rgb444(second), distance),
                       shifted(rgb444(second), -distance)};
    paint(word, palette, palette, false, texels);
}

static Rgb rgb676(int bits) {
    return (Rgb){widen(bits >> 13, 6), widen(bits >> 6 & 127, 7), widen(bits & 63, 6)};
}

/* A channel at a texel, from its values at the origin, 4 texels right and 4 texels down. */
static inline uint32_t on_plane(int origin, int right, int down, int texel) {
    static const int16_t columns[TEXELS] = {0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3};
    static const int16_t rows[TEXELS] = {0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3};
    int16_t quarters = (int16_t)(columns[texel] * (right - origin) + rows[texel] * (down - origin) +
                                 4 * origin + 2);
    return (uint32_t)clamp(quarters >> 2, 255);
}

static void decode_planar(uint64_t word, uint32_t *texels) {
    Rgb origin = rgb676(field(word, 62, 56) << 12 | field(word, 54, 48) << 5 |
                        field(word, 44, 43) << 3 | field(word, 41, 39));
    Rgb right = rgb676(field(word, 38, 34) << 14 | field(word, 32, 19));
    Rgb down = rgb676(field(word, 18, 0));
    for (int i = 0; i < TEXELS; i++) {
        texels[i] = opaque_black | on_plane(origin.red, right.red, down.red, i) |
                    on_plane(origin.green, right.green, down.green, i) << 8 |
                    on_plane(origin.blue, right.blue, down.blue, i) << 16;
    }
}

static int signed_delta(uint64_t word, int high) {
    return sign_extend(field(word, high, high - 2), 3);
}

/* With one-bit alpha, the bit that selects the individual mode says "has holes" instead. */
static void decode_color(uint64_t word, bool one_bit_alpha, uint32_t *texels) {
    bool flag_clear = !field(word, 33, 33);
    if (flag_clear && !one_bit_alpha) {
        Rgb first = {field(word, 63, 60), field(word, 55, 52), field(word, 47, 44)};
        Rgb second = {field(word, 59, 56), field(word, 51, 48), field(word, 43, 40)};
        decode_halves(word, widen_rgb(first, 4), widen_rgb(second, 4), false, texels);
        return;
    }
    /* ETC2's three new modes hide in the sums that overflow, which ETC1 forbids. */
    Rgb first = {field(word, 63, 59), field(word, 55, 51), field(word, 47, 43)};
    Rgb second = {first.red + signed_delta(word, 58), first.green + signed_delta(word, 50),
                  first.blue + signed_delta(word, 42)};
    if (second.red & ~31) {
        decode_t(word, flag_clear, texels);
    } else if (second.green & ~31) {
        decode_h(word, flag_clear, texels);
    } else if (second.blue & ~31) {
        decode_planar(word, texels);
    } else {
        decode_halves(word, widen_rgb(first, 5), widen_rgb(second, 5), flag_clear, texels);
    }
}

/* A step of EAC's palette in the format's units. Alpha is computed in 8 bits, and red and green in
   11, which widen to 16 by repeating the highest bits of their magnitude. */
static inline int eac_value(int base, int change, int multiplier, tw_format format, int channel) {
    if (channel == ALPHA) return clamp(base + change * multiplier, 255);
    int offset = change * (multiplier ? multiplier * 8 : 1);
    if (format == TW_FORMAT_RG16_SNORM) {
        int fine = max_int(sign_extend(base, 8), -127) * 8 + offset;
        int magnitude = min_int(abs(fine), 1023), wide = magnitude << 5 | magnitude >> 5;
        return fine < 0 ? -wide : wide;
    }
    int fine = clamp(base * 8 + 4 + offset, 2047);
    return format == TW_FORMAT_RG16 ? fine << 5 | fine >> 6 : (fine * 255 + 1023) / 2047;
}

/* Replaces one channel of the texels. */
static inline void decode_eac(uint64_t word, tw_format format, int channel, uint32_t *texels) {
    /* Indices 0 to 3 step down by these; 4 to 7 step up by one less. */
    static const uint8_t steps[16][4] = {
        {3, 6, 9, 15}, {3, 7, 10, 13}, {2, 5, 8, 13}, {2, 4, 6, 13}, {3, 6, 8, 12}, {3, 7, 9, 11},
        {4, 7, 8, 11}, {3, 5, 8, 11},  {2, 6, 8, 10}, {2, 5, 8, 10}, {2, 4, 8, 10}, {2, 5, 7, 10},
        {3, 4, 7, 10}, {1, 2, 3, 10},  {4, 6, 8, 9},  {3, 5, 7, 9},
    };
    int base = field(word, 63, 56), multiplier = field(word, 55, 52);
    const uint8_t *step = steps[field(word, 51, 48)];
    uint32_t palette[8];
    for (int i = 0; i < 8; i++) {
        int change = i < 4 ? -step[i] : step[i - 4] - 1;
        palette[i] =
            in_channel(eac_value(base, change, multiplier, format, channel), format, channel);
    }
    for (int i = 0; i < TEXELS; i++) {
        int place = i % 4 * 4 + i / 4;
        texels[i] =
            (texels[i] & other_channels(format, channel)) | palette[word >> (45 - 3 * place) & 7];
    }
}

void etc2_decode(tw_codec codec, tw_format format, const uint8_t *block, uint32_t *texels) {
    if (codec == TW_CODEC_EAC_R11 || codec == TW_CODEC_EAC_RG11) {
        clear_texels(format, texels);
        decode_eac(load_word(block), format, 0, texels);
        if (codec == TW_CODEC_EAC_RG11) decode_eac(load_word(block + 8), format, 1, texels);
    } else if (codec == TW_CODEC_ETC2_RGBA) {
        decode_color(load_word(block + 8), false, texels);
        decode_eac(load_word(block), TW_FORMAT_RGBA8, ALPHA, texels);
    } else {
        decode_color(load_word(block), codec == TW_CODEC_ETC2_RGB_A1, texels);
    }
}
