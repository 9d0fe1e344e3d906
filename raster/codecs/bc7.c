/* A BC7 block's fields come in one order, and its mode says how wide each of them is. */
#include "raster/codecs/bptc.h"

enum { MAX_ENDPOINTS = 6 };

typedef enum PBits { NO_P_BITS, P_BIT_PER_ENDPOINT, P_BIT_PER_SUBSET } PBits;

typedef struct Mode {
    uint8_t subset_count, partition_bits, rotation_bits, index_selection_bits;
    uint8_t color_bits, alpha_bits, p_bits;
    uint8_t index_bits, secondary_index_bits;
} Mode;

static const Mode modes[8] = {
    {3, 4, 0, 0, 4, 0, P_BIT_PER_ENDPOINT, 3, 0}, {2, 6, 0, 0, 6, 0, P_BIT_PER_SUBSET, 3, 0},
    {3, 6, 0, 0, 5, 0, NO_P_BITS, 2, 0},          {2, 6, 0, 0, 7, 0, P_BIT_PER_ENDPOINT, 2, 0},
    {1, 0, 2, 1, 5, 6, NO_P_BITS, 2, 3},          {1, 0, 2, 0, 7, 8, NO_P_BITS, 2, 2},
    {1, 0, 0, 0, 7, 7, P_BIT_PER_ENDPOINT, 4, 0}, {2, 6, 0, 0, 5, 5, P_BIT_PER_ENDPOINT, 2, 0},
};

/* A color with 16 bits for each channel, so that one multiplication weights all four. */
typedef uint64_t Lanes;

static const Lanes each_lane = 0x0001000100010001;

/* Rotation exchanges alpha with a color. This says where a stored channel ends up. */
static uint32_t rotated(uint32_t channel, uint32_t rotation) {
    uint32_t partner = (rotation + ALPHA) % 4;
    return channel == ALPHA ? partner : channel == partner ? ALPHA : channel;
}

/* Writes two rotated endpoints for each subset. A P-bit is one more low bit for every channel. */
static void take_endpoints(Bits *bits, const Mode *mode, uint32_t rotation, Lanes *endpoints) {
    uint32_t count = 2U * mode->subset_count, has_p_bit = mode->p_bits != NO_P_BITS;
    uint32_t shared = mode->p_bits == P_BIT_PER_SUBSET;
    Bits fields = *bits;
    *bits >>= count * (3U * mode->color_bits + mode->alpha_bits);
    uint32_t p_bits = take_bits(bits, has_p_bit * count >> shared);
    for (uint32_t channel = 0; channel < 4; channel++) {
        uint32_t size = channel == ALPHA ? mode->alpha_bits : mode->color_bits;
        uint32_t shift = 16 * rotated(channel, rotation);
        for (uint32_t i = 0; i < count; i++) {
            uint32_t value = take_bits(&fields, size) << has_p_bit | (p_bits >> (i >> shared) & 1);
            endpoints[i] |= (Lanes)(size ? widen((int)value, (int)(size + has_p_bit)) : 255)
                            << shift;
        }
    }
}

/* The result is in the low byte of each lane. */
static inline Lanes interpolate(const Lanes ends[2], uint32_t weight) {
    return (ends[0] * (BPTC_FULL_WEIGHT - weight) + ends[1] * weight +
            each_lane * (BPTC_FULL_WEIGHT / 2)) >>
           BPTC_WEIGHT_BITS;
}

static inline uint32_t pack(Lanes color) {
    color &= each_lane * 255;
    color |= color >> 8;
    return (uint32_t)((color & 0xFFFF) | (color >> 16 & 0xFFFF0000));
}

void bc7_decode(const uint8_t *block, uint32_t *texels) {
    if (!block[0]) {
        memset(texels, 0, TEXELS * sizeof *texels);
        return;
    }
    uint32_t number = (uint32_t)__builtin_ctz(block[0]);
    const Mode *mode = &modes[number];
    Bits bits = load_bits(block) >> (number + 1);
    BptcPartition partition =
        bptc_partition(mode->subset_count, take_bits(&bits, mode->partition_bits));
    uint32_t rotation = take_bits(&bits, mode->rotation_bits);
    uint32_t index_selection = take_bits(&bits, mode->index_selection_bits);
    Lanes endpoints[MAX_ENDPOINTS] = {0};
    take_endpoints(&bits, mode, rotation, endpoints);

    uint8_t weights[TEXELS];
    bptc_take_weights(&bits, mode->index_bits, partition, weights);
    for (int i = 0; i < TEXELS; i++) {
        texels[i] = pack(interpolate(endpoints + 2 * bptc_subset(partition, i), weights[i]));
    }
    if (!mode->secondary_index_bits) return;

    /* These modes have one subset. Their second indices are for alpha, or if selected for color. */
    uint32_t alpha = 255U << 8 * rotated(ALPHA, rotation);
    uint32_t secondary = index_selection ? ~alpha : alpha;
    bptc_take_weights(&bits, mode->secondary_index_bits, partition, weights);
    for (int i = 0; i < TEXELS; i++) {
        texels[i] =
            (texels[i] & ~secondary) | (pack(interpolate(endpoints, weights[i])) & secondary);
    }
}
