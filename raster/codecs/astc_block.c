/* The fields of an ASTC block. Its header and colors grow up from bit 0, its weights down from
   bit 127, and the colors get whatever room the rest leaves. */
#include <string.h>

#include "raster/codecs/astc.h"
#include "raster/codecs/astc_tables.h"
#include "raster/codecs/bits.h"

enum { GROUP_SLACK = 4 }; /* read_sequence writes whole groups of up to five values */

typedef struct BlockLayout {
    AstcBlockMode mode;
    uint32_t partition_count, second_plane_channel;
    uint32_t endpoint_modes[ASTC_MAX_PARTITIONS];
    uint32_t color_start, color_count, color_range;
} BlockLayout;

static uint32_t field(Bits bits, uint32_t start, uint32_t count) {
    return (uint32_t)(bits >> start) & ((1U << count) - 1);
}

/* How a range's values are stored: in groups, each value's plain bits followed by its share of the
   group's packed digits. */
typedef struct DigitGrouping {
    uint32_t size;
    uint8_t shares[5];
    const uint8_t *digits; /* `size` of them for each packed number; NULL if there are none */
} DigitGrouping;

/* Inlined so that each grouping's inner loops unroll. */
static inline __attribute__((always_inline)) void read_groups(Bits stream, DigitGrouping grouping,
                                                              uint32_t bits, uint32_t count,
                                                              const uint8_t *unquantized,
                                                              uint8_t *values) {
    uint32_t mask = (1U << bits) - 1;
    for (uint32_t first = 0; first < count; first += grouping.size) {
        uint64_t group = (uint64_t)stream;
        uint32_t plain[5], packed = 0, packed_bits = 0;
        for (uint32_t i = 0; i < grouping.size; i++) {
            plain[i] = (uint32_t)group & mask;
            group >>= bits;
            packed |= ((uint32_t)group & ((1U << grouping.shares[i]) - 1)) << packed_bits;
            group >>= grouping.shares[i];
            packed_bits += grouping.shares[i];
        }
        for (uint32_t i = 0; i < grouping.size; i++) {
            uint32_t digit = grouping.digits ? grouping.digits[packed * grouping.size + i] : 0;
            values[first + i] = unquantized[digit << bits | plain[i]];
        }
        stream >>= (grouping.size * bits + packed_bits) & 63;
    }
}

/* The specification's integer sequence encoding. A last group that is cut short ends in zeros. */
static void read_sequence(Bits stream, AstcRange range, uint32_t count, const uint8_t *unquantized,
                          uint8_t *values) {
    uint32_t length = count * range.bits;
    if (range.base == 3) {
        stream &= ((Bits)1 << (length + (8 * count + 4) / 5)) - 1;
        DigitGrouping trits = {5, {2, 2, 1, 2, 1}, (const uint8_t *)astc_trits};
        read_groups(stream, trits, range.bits, count, unquantized, values);
    } else if (range.base == 5) {
        stream &= ((Bits)1 << (length + (7 * count + 2) / 3)) - 1;
        DigitGrouping quints = {3, {3, 2, 2}, (const uint8_t *)astc_quints};
        read_groups(stream, quints, range.bits, count, unquantized, values);
    } else {
        read_groups(stream, (DigitGrouping){.size = 4}, range.bits, count, unquantized, values);
    }
}

/* Returns how many bits the modes take just below bit `top`, beyond those in the header. */
static uint32_t read_endpoint_modes(Bits bits, uint32_t top, BlockLayout *layout) {
    uint32_t count = layout->partition_count;
    uint32_t selector = count == 1 ? 0 : field(bits, 23, 2);
    if (selector == 0) {
        uint32_t shared = count == 1 ? field(bits, 13, 4) : field(bits, 25, 4);
        for (uint32_t i = 0; i < ASTC_MAX_PARTITIONS; i++) layout->endpoint_modes[i] = shared;
        return 0;
    }
    /* One bit a partition that picks between two classes, then two bits each within the class. */
    uint32_t extra = 3 * count - 4;
    uint32_t choices = field(bits, 25, 4) | field(bits, top - extra, extra) << 4;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t class = selector - 1 + (choices >> i & 1);
        layout->endpoint_modes[i] = class << 2 | (choices >> (count + 2 * i) & 3);
    }
    return extra;
}

static AstcKind constant_kind(Bits bits) {
    bool unbounded = field(bits, 12, 26) == 0x3FFFFFF && field(bits, 38, 26) == 0x3FFFFFF;
    bool ordered =
        field(bits, 12, 13) < field(bits, 25, 13) && field(bits, 38, 13) < field(bits, 51, 13);
    if (field(bits, 10, 2) != 3 || !(unbounded || ordered)) return ASTC_ILLEGAL;
    return field(bits, 9, 1) ? ASTC_CONSTANT_HDR : ASTC_CONSTANT;
}

static inline AstcKind read_layout(Bits bits, uint32_t width, uint32_t height,
                                   BlockLayout *layout) {
    if (field(bits, 0, 9) == 0x1FC) return constant_kind(bits);
    AstcBlockMode mode = layout->mode = astc_block_modes[field(bits, 0, 11)];
    layout->partition_count = field(bits, 11, 2) + 1;
    if (!mode.weight_bits || mode.grid_width > width || mode.grid_height > height ||
        (mode.planes == 2 && layout->partition_count == 4)) {
        return ASTC_ILLEGAL;
    }
    uint32_t top = 128U - mode.weight_bits;
    top -= read_endpoint_modes(bits, top, layout);
    layout->second_plane_channel = ASTC_NO_CHANNEL;
    if (mode.planes == 2) {
        top -= 2;
        layout->second_plane_channel = field(bits, top, 2);
    }
    layout->color_start = layout->partition_count == 1 ? 17 : 29;
    layout->color_count = 0;
    for (uint32_t i = 0; i < layout->partition_count; i++) {
        layout->color_count += astc_endpoint_value_count(layout->endpoint_modes[i]);
    }
    if (layout->color_count > ASTC_MAX_COLOR_VALUES || top < layout->color_start) {
        return ASTC_ILLEGAL;
    }
    layout->color_range = astc_color_ranges[layout->color_count / 2][top - layout->color_start];
    return layout->color_range == ASTC_NO_RANGE ? ASTC_ILLEGAL : ASTC_WEIGHTED;
}

static void read_endpoints(Bits bits, const BlockLayout *layout, AstcBlock *block) {
    uint8_t values[ASTC_MAX_COLOR_VALUES + GROUP_SLACK];
    read_sequence(bits >> layout->color_start, astc_ranges[layout->color_range],
                  layout->color_count, astc_color_values[layout->color_range], values);
    const uint8_t *next = values;
    for (uint32_t i = 0; i < layout->partition_count; i++) {
        block->endpoints[i] = astc_endpoints(layout->endpoint_modes[i], next);
        next += astc_endpoint_value_count(layout->endpoint_modes[i]);
    }
}

static void read_weights(Bits bits, AstcBlockMode mode, AstcBlock *block) {
    uint32_t count = (uint32_t)mode.grid_width * mode.grid_height;
    memset(block->weights[0], 0, sizeof block->weights[0]);
    read_sequence(reverse_bits(bits), astc_ranges[mode.weight_range], count * mode.planes,
                  astc_weight_values[mode.weight_range], block->weights[0]);
    if (mode.planes == 1) return;
    uint8_t pairs[ASTC_MAX_WEIGHTS];
    memcpy(pairs, block->weights[0], sizeof pairs);
    memset(block->weights[1], 0, sizeof block->weights[1]);
    for (uint32_t i = 0; i < ASTC_MAX_WEIGHTS / 2; i++) {
        block->weights[0][i] = pairs[2 * i];
        block->weights[1][i] = pairs[2 * i + 1];
    }
}

AstcKind astc_read_block(const uint8_t *bytes, uint32_t width, uint32_t height, AstcBlock *block) {
    Bits bits = load_bits(bytes);
    BlockLayout layout;
    AstcKind kind = read_layout(bits, width, height, &layout);
    if (kind != ASTC_WEIGHTED) {
        for (uint32_t i = 0; i < 4; i++) block->constant[i] = (uint16_t)(bits >> (64 + 16 * i));
        return kind;
    }
    block->grid_width = layout.mode.grid_width;
    block->grid_height = layout.mode.grid_height;
    block->partition_count = layout.partition_count;
    block->partition_seed = field(bits, 13, 10);
    block->second_plane_channel = layout.second_plane_channel;
    read_weights(bits, layout.mode, block);
    read_endpoints(bits, &layout, block);
    return kind;
}

bool astc_is_hdr(const uint8_t *bytes, uint32_t width, uint32_t height) {
    BlockLayout layout;
    AstcKind kind = read_layout(load_bits(bytes), width, height, &layout);
    if (kind != ASTC_WEIGHTED) return kind == ASTC_CONSTANT_HDR;
    for (uint32_t i = 0; i < layout.partition_count; i++) {
        if (astc_endpoint_mode_is_hdr(layout.endpoint_modes[i])) return true;
    }
    return false;
}
