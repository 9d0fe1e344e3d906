/* Every file here is compiled once for each instruction set, which TW_TARGET names. */
#ifndef RASTER_KERNELS_KERNEL_H
#define RASTER_KERNELS_KERNEL_H

#include "raster/kernels.h"
#include "raster/wide/wide.h"

#define JOIN_NAME(name, target) name##_##target
#define NAME_FOR(name, target) JOIN_NAME(name, target)
#define KERNEL(name) NAME_FOR(name, TW_TARGET)

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are parts of declarations
#define DECLARE_KERNEL(result, name, parameters) result KERNEL(name) parameters;
KERNELS(DECLARE_KERNEL)

/* Visits the vectors that make up a block's 16 pixels or a tile's 16 blocks. */
#define EACH_PART(first) UNROLLED for (uint32_t first = 0; (first) < 16; (first) += LANES)
// NOLINTEND(bugprone-macro-parentheses)

/* Positions, as in box.h, one to a lane. */
WIDE vu pack_positions(vu x, vu y) {
    return x | y << 16;
}

WIDE vi positions_x(vu positions) {
    return (vi)(positions & 0xFFFF);
}

WIDE vi positions_y(vu positions) {
    return (vi)(positions >> 16);
}

WIDE vmask compare_lanes(tw_compare compare, vf value, vf stored) {
    const vmask less = vf_less(value, stored), greater = vf_less(stored, value);
    if (compare == TW_COMPARE_LESS) return less;
    if (compare == TW_COMPARE_LESS_EQUAL) return mask_not(greater);
    return (less & mask_from_bits(compare & TW_COMPARE_LESS ? ALL_LANES : 0)) |
           (greater & mask_from_bits(compare & TW_COMPARE_GREATER ? ALL_LANES : 0)) |
           (mask_not(less | greater) & mask_from_bits(compare & TW_COMPARE_EQUAL ? ALL_LANES : 0));
}

/* For each quad_set, the first pixel of each of its quads. */
static const uint32_t PRESENT_QUADS[16][4] = {
    {0},  {0},     {4},     {0, 4},     {8},     {0, 8},     {4, 8},     {0, 4, 8},
    {12}, {0, 12}, {4, 12}, {0, 4, 12}, {8, 12}, {0, 8, 12}, {4, 8, 12}, {0, 4, 8, 12},
};

/* The top left pixels of quads that pack_quad has made. */
WIDE vi quads_x(vu words) {
    return (vi)(words & (pack_quad(0, 1, 0) - 1)) * 2;
}

WIDE vi quads_y(vu words) {
    return (vi)(words >> (QUAD_ROW_SHIFT - 1) & (pack_quad(0, 1, 0) - 1) * 2);
}

/* The number of a quad's first pixel in its block. In Morton order, an odd column of quads adds 4
   and an odd row 8, so the lowest bit of each moves to bit 2 and to bit 3. */
WIDE uint32_t quad_first_pixel(const ShadingScratch *scratch, uint32_t quad) {
    uint32_t word = scratch->quads[quad];
    return (word << 2 & 4) | (word >> (QUAD_ROW_SHIFT - 3) & 8);
}

#endif
