/* A UASTC block holds, from its lowest bit: the mode's code, hints for other target formats, a
   partition pattern or the second plane's channel, the endpoints' trits or quints, their plain
   bits, and the weights. */
#include "images/basis/uastc.h"

#include <pthread.h>

#include "raster/codecs/astc_tables.h"
#include "raster/codecs/bits.h"

enum { TEXELS = 16, CODE_BITS = 7, MOST_SUBSETS = 3, MOST_PATTERNS = 30, ALPHA_CHANNEL = 3 };
enum { SOLID_MODE = 8, MODES = 19 };

typedef enum PatternSet { ONE_SUBSET, TWO_SUBSETS, THREE_SUBSETS, MODE_7, PATTERN_SETS } PatternSet;

/* ASTC's color endpoint modes. */
typedef enum Channels { GRAY_ALPHA = 4, RGB = 8, RGBA = 12 } Channels;

typedef struct UastcMode {
    uint8_t code, code_bits, hint_bits;
    uint16_t block_mode; /* ASTC's, which gives the planes and the weights' range */
    Channels channels;
    PatternSet patterns;
} UastcMode;

/* The endpoints' range is not listed, since it is the one that ASTC derives from the rest. */
static const UastcMode modes[MODES] = {
    {0x01, 4, 15, 578, RGB, ONE_SUBSET},           {0x35, 6, 15, 66, RGB, ONE_SUBSET},
    {0x1D, 5, 15, 83, RGB, TWO_SUBSETS},           {0x03, 5, 15, 66, RGB, THREE_SUBSETS},
    {0x13, 5, 15, 66, RGB, TWO_SUBSETS},           {0x0B, 5, 15, 83, RGB, ONE_SUBSET},
    {0x1B, 5, 15, 1090, RGB, ONE_SUBSET},          {0x07, 5, 15, 66, RGB, MODE_7},
    [SOLID_MODE] = {.code = 0x17, .code_bits = 5}, {0x0F, 5, 23, 66, RGBA, TWO_SUBSETS},
    {0x02, 3, 17, 578, RGBA, ONE_SUBSET},          {0x00, 2, 17, 1090, RGBA, ONE_SUBSET},
    {0x06, 3, 17, 83, RGBA, ONE_SUBSET},           {0x1F, 5, 23, 1089, RGBA, ONE_SUBSET},
    {0x0D, 5, 23, 66, RGBA, ONE_SUBSET},           {0x05, 7, 23, 578, GRAY_ALPHA, ONE_SUBSET},
    {0x15, 6, 23, 66, GRAY_ALPHA, TWO_SUBSETS},    {0x25, 6, 23, 1090, GRAY_ALPHA, ONE_SUBSET},
    {0x09, 4, 15, 595, RGB, ONE_SUBSET},
};

/* Each pattern is one of ASTC's partitions, named by its seed. */
static const struct {
    uint8_t subsets, bits, count;
    uint16_t seeds[MOST_PATTERNS];
} pattern_sets[PATTERN_SETS] = {
    [ONE_SUBSET] = {1, 0, 1, {0}},
    [TWO_SUBSETS] = {2, 5, 30, {28,  20,  16,  29,  91,  9,   107, 72,  149, 204,
                                50,  114, 496, 17,  78,  39,  252, 828, 43,  156,
                                116, 210, 476, 273, 684, 359, 246, 195, 694, 524}},
    [THREE_SUBSETS] = {3, 4, 11, {260, 74, 32, 156, 183, 15, 745, 0, 335, 902, 254}},
    [MODE_7] = {2,
                5,
                19,
                {36, 48, 61, 137, 161, 183, 226, 281, 302, 307, 479, 495, 593, 594, 605, 799, 812,
                 988, 993}},
};

typedef struct Pattern {
    uint8_t subsets[TEXELS];
    uint8_t anchors[MOST_SUBSETS]; /* each subset's first texel, in rising order */
} Pattern;

/* These invert or expand the ASTC decoder's tables. */
static struct {
    uint8_t modes[1 << CODE_BITS]; /* by a block's first bits; MODES for the reserved one */
    Pattern patterns[PATTERN_SETS][MOST_PATTERNS];
    uint8_t packed_trits[243], packed_quints[125]; /* by the number that the digits spell */
} tables;

static uint32_t spell(const uint8_t *digits, uint32_t count, uint32_t base) {
    uint32_t number = 0;
    while (count--) number = number * base + digits[count];
    return number;
}

static void build_pattern(uint32_t subsets, uint32_t seed, Pattern *pattern) {
    if (subsets == 1) return;
    astc_partition_4x4(subsets, seed, pattern->subsets);
    for (uint32_t texel = 0, seen = 0, count = 0; texel < TEXELS; texel++) {
        if (!(seen >> pattern->subsets[texel] & 1)) pattern->anchors[count++] = (uint8_t)texel;
        seen |= 1U << pattern->subsets[texel];
    }
}

static void build_tables(void) {
    memset(tables.modes, MODES, sizeof tables.modes);
    for (uint32_t mode = 0; mode < MODES; mode++) {
        for (uint32_t bits = modes[mode].code; bits < 1 << CODE_BITS;
             bits += 1U << modes[mode].code_bits)
            tables.modes[bits] = (uint8_t)mode;
    }
    for (PatternSet set = 0; set < PATTERN_SETS; set++) {
        for (uint32_t i = 0; i < pattern_sets[set].count; i++)
            build_pattern(pattern_sets[set].subsets, pattern_sets[set].seeds[i],
                          &tables.patterns[set][i]);
    }
    /* The lowest packing wins, since a group that is cut short must end in zeros. */
    for (uint32_t packed = 256; packed-- > 0;) {
        tables.packed_trits[spell(astc_trits[packed], 5, 3)] = (uint8_t)packed;
        if (packed < 128) tables.packed_quints[spell(astc_quints[packed], 3, 5)] = (uint8_t)packed;
    }
}

/* ASTC's void-extent block, with each channel's byte repeated. */
static Bits solid_block(uint32_t rgba) {
    uint64_t channels = 0;
    for (int c = 0; c < 4; c++) channels |= (uint64_t)(rgba >> 8 * c & 255) * 257 << 16 * c;
    return (Bits)channels << 64 | 0xFFFFFFFFFFFFFDFCU;
}

static Bits low_mask(uint32_t count) {
    return ((Bits)1 << count) - 1;
}

/* Gives each value as its digit above its plain bits. Inlined, so that it divides by a constant. */
static inline __attribute__((always_inline)) void
take_values(Bits *stream, uint32_t base, uint32_t bits, uint32_t count, uint8_t *values) {
    const uint32_t group = base == 3 ? 5 : 3;
    for (uint32_t first = 0; base > 1 && first < count; first += group) {
        const uint32_t size = count - first < group ? count - first : group;
        uint32_t number = take_bits(stream, base == 3 ? (8 * size + 4) / 5 : 7);
        for (uint32_t i = 0; i < size; i++, number /= base)
            values[first + i] = (uint8_t)(number % base << bits);
    }
    for (uint32_t i = 0; i < count; i++) values[i] |= (uint8_t)take_bits(stream, bits);
}

/* ASTC's integer sequence encoding. The values must be followed by zeros up to a whole group. */
static inline __attribute__((always_inline)) Bits
pack_values(uint32_t base, uint32_t bits, uint32_t count, const uint8_t *values) {
    static const uint8_t trit_shares[] = {2, 2, 1, 2, 1}, quint_shares[] = {3, 2, 2};
    const uint32_t size = base == 3 ? 5 : base == 5 ? 3 : 2;
    Bits sequence = 0;
    for (uint32_t first = 0, at = 0; first < count; first += size) {
        uint8_t digits[5];
        for (uint32_t i = 0; i < size; i++) digits[i] = (uint8_t)(values[first + i] >> bits);
        const uint32_t number = spell(digits, size, base);
        uint32_t packed = base == 3   ? tables.packed_trits[number]
                          : base == 5 ? tables.packed_quints[number]
                                      : 0;
        uint64_t group = 0;
        uint32_t length = 0;
        for (uint32_t i = 0; i < size; i++) {
            const uint32_t share = base == 3 ? trit_shares[i] : base == 5 ? quint_shares[i] : 0;
            const uint32_t plain = values[first + i] & ((1U << bits) - 1);
            group |= (uint64_t)(plain | (packed & ((1U << share) - 1)) << bits) << length;
            packed >>= share;
            length += bits + share;
        }
        sequence |= (Bits)group << at;
        at += length;
    }
    return sequence;
}

/* ASTC takes a brighter first endpoint to mean blue contraction, which UASTC lacks. So such a pair
   is swapped. Returns a bit for each subset whose weights must then be inverted. */
static uint32_t order_endpoints(Channels channels, uint32_t subsets, uint32_t range,
                                uint8_t *values) {
    const uint32_t each = astc_endpoint_value_count(channels);
    uint32_t swapped = 0;
    for (uint32_t subset = 0; channels != GRAY_ALPHA && subset < subsets; subset++) {
        uint8_t *pairs = values + subset * each;
        int rise = 0;
        for (int i = 0; i < 6; i += 2)
            rise += astc_color_values[range][pairs[i + 1]] - astc_color_values[range][pairs[i]];
        if (rise >= 0) continue;
        swapped |= 1U << subset;
        /* Without the constant bound, GCC fears that its vector stores overrun the array. */
        for (uint32_t i = 0; i < 8 && i < each; i += 2) {
            const uint8_t low = pairs[i];
            pairs[i] = pairs[i + 1];
            pairs[i + 1] = low;
        }
    }
    return swapped;
}

/* An anchor's weights are stored without their highest bit, which is 0. */
static Bits take_weights(Bits stream, AstcBlockMode grid, const Pattern *pattern, uint32_t subsets,
                         uint32_t swapped) {
    const uint32_t bits = astc_ranges[grid.weight_range].bits;
    for (uint32_t subset = 0; subset < subsets; subset++) {
        for (uint32_t plane = 0; plane < grid.planes; plane++) {
            const uint32_t gap = (pattern->anchors[subset] * grid.planes + plane + 1) * bits - 1;
            stream = (stream & low_mask(gap)) | (stream & ~low_mask(gap)) << 1;
        }
    }
    if (subsets == 1) return (swapped ? ~stream : stream) & low_mask(grid.weight_bits);
    uint64_t inverted = 0;
    for (uint32_t texel = 0; swapped && texel < TEXELS; texel++)
        inverted |= (uint64_t)(swapped >> pattern->subsets[texel] & 1) << texel * bits;
    return (stream ^ inverted * ((1U << bits) - 1)) & low_mask(grid.weight_bits);
}

static Bits transcode(Bits stream) {
    const uint32_t magenta = 0xFFFF00FF, number = tables.modes[stream & ((1 << CODE_BITS) - 1)];
    if (number == MODES) return solid_block(magenta);
    const UastcMode *mode = &modes[number];
    take_bits(&stream, mode->code_bits + mode->hint_bits);
    if (number == SOLID_MODE) return solid_block((uint32_t)stream);
    const uint32_t subsets = pattern_sets[mode->patterns].subsets;
    const uint32_t pattern = take_bits(&stream, pattern_sets[mode->patterns].bits);
    if (pattern >= pattern_sets[mode->patterns].count) return solid_block(magenta);

    const AstcBlockMode grid = astc_block_modes[mode->block_mode];
    const uint32_t seed = pattern_sets[mode->patterns].seeds[pattern];
    const uint32_t channels = mode->channels, colors_start = subsets == 1 ? 17 : 29;
    uint32_t colors_end = 128U - grid.weight_bits;
    Bits block = mode->block_mode | (subsets - 1) << 11 |
                 (subsets == 1 ? channels << 13 : seed << 13 | channels << 25);
    if (grid.planes == 2) {
        colors_end -= 2;
        block |= (Bits)(channels == GRAY_ALPHA ? ALPHA_CHANNEL : take_bits(&stream, 2))
                 << colors_end;
    }

    const uint32_t count = subsets * astc_endpoint_value_count(channels);
    const uint32_t range = astc_color_ranges[count / 2][colors_end - colors_start];
    const uint32_t base = astc_ranges[range].base, bits = astc_ranges[range].bits;
    uint8_t values[ASTC_MAX_COLOR_VALUES + 2] = {0};
    if (base == 3) take_values(&stream, 3, bits, count, values);
    if (base == 5) take_values(&stream, 5, bits, count, values);
    if (base == 1) take_values(&stream, 1, bits, count, values);
    const uint32_t swapped = order_endpoints(mode->channels, subsets, range, values);
    const Bits colors = base == 3   ? pack_values(3, bits, count, values)
                        : base == 5 ? pack_values(5, bits, count, values)
                                    : pack_values(1, bits, count, values);
    const Bits weights =
        take_weights(stream, grid, &tables.patterns[mode->patterns][pattern], subsets, swapped);
    return block | colors << colors_start | reverse_bits(weights);
}

void uastc_transcode(uint8_t *blocks, size_t count) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, build_tables);
    for (; count--; blocks += ASTC_BLOCK_BYTES) {
        const Bits block = transcode(load_bits(blocks));
        const uint64_t halves[2] = {htole64((uint64_t)block), htole64((uint64_t)(block >> 64))};
        memcpy(blocks, halves, sizeof halves);
    }
}
