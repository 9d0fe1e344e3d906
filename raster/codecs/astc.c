/* From an ASTC block's fields to its texels. Every step fits 16-bit integers, so eight texels go
   through it at once in the compiler's generic vectors, which need no particular instruction set.
   Rows are written in whole vectors, each over the excess of the one before. */
#include "raster/codecs/astc.h"

#include <string.h>

enum { LANES = 8, TEXEL_ROOM = ASTC_MAX_SIDE * ASTC_MAX_SIDE + LANES };

typedef uint16_t Lanes __attribute__((vector_size(2 * LANES)));
typedef int16_t SignedLanes __attribute__((vector_size(2 * LANES)));

static const uint32_t error_color = 0xFFFF00FF;
static const Lanes lane_numbers = {0, 1, 2, 3, 4, 5, 6, 7};

static Lanes splat(uint32_t value) {
    return (Lanes){0} + (uint16_t)value;
}

static Lanes load(const uint16_t *values) {
    Lanes lanes;
    memcpy(&lanes, values, sizeof lanes);
    return lanes;
}

static void store(uint16_t *values, Lanes lanes) {
    memcpy(values, &lanes, sizeof lanes);
}

static Lanes choose(Lanes mask, Lanes chosen, Lanes other) {
    return (chosen & mask) | (other & ~mask);
}

/* The distance in the weight grid from one texel to the next, in 1024ths of a cell. */
static uint32_t grid_step(uint32_t texels, uint32_t weights) {
#define STEP(side) ((1024 + (side) / 2) / ((side)-1))
    static const uint16_t steps[] = {[4] = STEP(4), [5] = STEP(5),   [6] = STEP(6),
                                     [8] = STEP(8), [10] = STEP(10), [12] = STEP(12)};
#undef STEP
    return steps[texels] * (weights - 1);
}

/* Weight infill: a bilinear stretch of the grid over the block, with fractions of four bits. */
static void stretch_weights(const AstcBlock *block, const uint8_t *grid, uint32_t width,
                            uint32_t height, uint16_t *weights) {
    if (block->grid_width == width && block->grid_height == height) {
        for (uint32_t i = 0; i < ASTC_MAX_WEIGHTS; i++) weights[i] = grid[i];
        return;
    }
    uint32_t step_x = grid_step(width, block->grid_width);
    uint32_t step_y = grid_step(height, block->grid_height);
    /* The right part goes first, since its excess falls on the left part of the next row. */
    for (uint32_t part = (width + LANES - 1) / LANES; part-- > 0;) {
        Lanes x = lane_numbers + splat(part * LANES);
        Lanes place = ((x * splat(step_x) + 32) >> 6) & (Lanes)(x < splat(width));
        Lanes across = place & 15, column = place >> 4;
        /* For each grid row, the weights to the left (low byte) and right of each texel. */
        Lanes pairs[ASTC_MAX_SIDE + 1];
        for (uint32_t row = 0; row < block->grid_height; row++) {
            Lanes gathered = {0};
            for (uint32_t lane = 0; lane < LANES; lane++) {
                const uint8_t *left = grid + row * block->grid_width + column[lane];
                gathered[lane] = (uint16_t)(left[0] | left[1] << 8);
            }
            pairs[row] = gathered;
        }
        pairs[block->grid_height] = splat(0);
        for (uint32_t y = 0; y < height; y++) {
            uint32_t place_y = (y * step_y + 32) >> 6;
            Lanes upper = pairs[place_y >> 4], lower = pairs[(place_y >> 4) + 1];
            Lanes down = splat(place_y & 15), both = (across * down + 8) >> 4;
            Lanes sum = (upper & 255) * (16 - across - down + both) +
                        (upper >> 8) * (across - both) + (lower & 255) * (down - both) +
                        (lower >> 8) * both;
            store(weights + y * width + part * LANES, (sum + 8) >> 4);
        }
    }
}

static uint32_t partition_hash(uint32_t seed) {
    seed ^= seed >> 15;
    seed *= 0xEEDE0891U;
    seed ^= seed >> 5;
    seed += seed << 16;
    seed ^= seed >> 7;
    seed ^= seed >> 3;
    seed ^= seed << 6;
    return seed ^ seed >> 17;
}

/* Each partition has a sawtooth over the block, drawn from a hash of the seed. A texel belongs to
   the first partition whose sawtooth is highest there. */
static inline __attribute__((always_inline)) void find_partitions(uint32_t count, uint32_t seed,
                                                                  uint32_t width, uint32_t height,
                                                                  uint16_t *partitions) {
    uint32_t hash = partition_hash(seed + (count - 1) * 1024);
    uint32_t seed_shift = seed & 2 ? 4 : 5, count_shift = count == 3 ? 6 : 5;
    uint32_t shift_x = seed & 1 ? seed_shift : count_shift;
    uint32_t shift_y = seed & 1 ? count_shift : seed_shift;
    uint32_t scale = width * height < 31 ? 2 : 1;
    for (uint32_t part = (width + LANES - 1) / LANES; part-- > 0;) {
        Lanes teeth[ASTC_MAX_PARTITIONS], rises[ASTC_MAX_PARTITIONS];
        for (uint32_t i = 0; i < ASTC_MAX_PARTITIONS; i++) {
            uint32_t root_x = hash >> 8 * i & 15, root_y = hash >> (8 * i + 4) & 15;
            Lanes used = splat(i < count ? 0xFFFF : 0), x = lane_numbers + splat(part * LANES);
            Lanes slope = splat((root_x * root_x >> shift_x) * scale);
            teeth[i] = (x * slope + splat(hash >> (14 - 4 * i))) & used;
            rises[i] = splat((root_y * root_y >> shift_y) * scale) & used;
        }
        for (uint32_t y = 0; y < height; y++) {
            Lanes highest = splat(0), winner = splat(0);
            for (uint32_t i = 0; i < ASTC_MAX_PARTITIONS; i++) {
                Lanes tooth = teeth[i] & 63;
                Lanes higher = (Lanes)((SignedLanes)tooth > (SignedLanes)highest);
                highest = choose(higher, tooth, highest);
                winner = choose(higher, splat(i), winner);
                teeth[i] += rises[i];
            }
            store(partitions + y * width + part * LANES, winner);
        }
    }
}

void astc_partition_4x4(uint32_t count, uint32_t seed, uint8_t partitions[16]) {
    uint16_t wide[TEXEL_ROOM];
    find_partitions(count, seed, 4, 4, wide);
    for (int i = 0; i < 16; i++) partitions[i] = (uint8_t)wide[i];
}

/* A linear texel is defined as a half float: its 16 bits are cut to 11 significant ones. This
   gives the nearest 255th to that. */
static Lanes linear_to_byte(Lanes value) {
    Lanes lost = value >> 11;
    lost |= lost >> 1;
    lost |= lost >> 2;
    lost |= lost >> 4;
    value &= ~lost;
    Lanes ceiling = (value >> 8) + (((value & 255) + 255) >> 8);
    return (value - ceiling + 128) >> 8;
}

/* The specification widens the endpoints to 16 bits first: times 257 if linear, and times 256 plus
   128 if sRGB, where only the top byte is kept. Both follow exactly from the narrow sum. */
static Lanes interpolate(Lanes ends, Lanes weight, bool srgb) {
    Lanes sum = (ends & 255) * (64 - weight) + (ends >> 8) * weight;
    Lanes rounded = (sum + 32) >> 6;
    return srgb ? rounded : linear_to_byte(sum * 4 + rounded);
}

/* Inlined for each value of its flags. */
static inline __attribute__((always_inline)) void
color_texels(const AstcBlock *block, uint16_t weights[2][TEXEL_ROOM], const uint16_t *partitions,
             uint32_t count, bool partitioned, bool srgb, uint32_t *texels) {
    Lanes ends[ASTC_MAX_PARTITIONS][4];
    uint32_t partition_count = partitioned ? block->partition_count : 1;
    for (uint32_t p = 0; p < partition_count; p++) {
        const AstcEndpoints *endpoints = &block->endpoints[p];
        for (uint32_t c = 0; c < 4; c++) {
            ends[p][c] = splat(endpoints->low[c] | (uint32_t)endpoints->high[c] << 8);
        }
    }
    for (uint32_t next = 0; next < count; next += LANES) {
        uint32_t first = next + LANES <= count ? next : count - LANES;
        Lanes channels[4] = {ends[0][0], ends[0][1], ends[0][2], ends[0][3]};
        for (uint32_t p = 1; p < partition_count; p++) {
            Lanes inside = (Lanes)(load(partitions + first) == splat(p));
            for (uint32_t c = 0; c < 4; c++) channels[c] = choose(inside, ends[p][c], channels[c]);
        }
        for (uint32_t c = 0; c < 4; c++) {
            Lanes weight = load(weights[c == block->second_plane_channel] + first);
            channels[c] = interpolate(channels[c], weight, srgb);
        }
        typedef uint32_t Texels __attribute__((vector_size(4 * LANES)));
        Texels packed = __builtin_convertvector(channels[0] | channels[1] << 8, Texels) |
                        __builtin_convertvector(channels[2] | channels[3] << 8, Texels) << 16;
        memcpy(texels + first, &packed, sizeof packed);
    }
}

static uint32_t constant_color(const uint16_t *channels, bool srgb) {
    Lanes wide = {channels[0], channels[1], channels[2], channels[3]};
    Lanes bytes = srgb ? wide >> 8 : linear_to_byte(wide);
    uint32_t color = 0;
    for (uint32_t c = 0; c < 4; c++) color |= (uint32_t)bytes[c] << 8 * c;
    return color;
}

void astc_decode(const uint8_t *bytes, uint32_t width, uint32_t height, bool srgb,
                 uint32_t *texels) {
    AstcBlock block;
    AstcKind kind = astc_read_block(bytes, width, height, &block);
    uint32_t count = width * height;
    if (kind != ASTC_WEIGHTED) {
        uint32_t color = kind == ASTC_CONSTANT ? constant_color(block.constant, srgb) : error_color;
        for (uint32_t i = 0; i < count; i++) texels[i] = color;
        return;
    }
    uint16_t weights[2][TEXEL_ROOM], partitions[TEXEL_ROOM];
    uint32_t planes = block.second_plane_channel == ASTC_NO_CHANNEL ? 1 : 2;
    for (uint32_t plane = 0; plane < planes; plane++) {
        stretch_weights(&block, block.weights[plane], width, height, weights[plane]);
    }
    if (block.partition_count > 1) {
        find_partitions(block.partition_count, block.partition_seed, width, height, partitions);
        color_texels(&block, weights, partitions, count, true, srgb, texels);
    } else {
        color_texels(&block, weights, NULL, count, false, srgb, texels);
    }
}
