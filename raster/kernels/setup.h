/* Triangle setup, one triangle to a lane. */
#ifndef RASTER_KERNELS_SETUP_H
#define RASTER_KERNELS_SETUP_H

#include "raster/kernels/depth_plane.h"

/* A visit is a triangle of the Setup, then the column and the row of a tile of the screen, in one
   word. Visits can be added, which adds their columns and their rows. */
enum { COLUMN_SHIFT = TRIANGLE_BITS, ROW_SHIFT = TRIANGLE_BITS + 10 };

WIDE uint32_t pack_visit(uint32_t triangle, uint32_t column, uint32_t row) {
    return triangle | column << COLUMN_SHIFT | row << ROW_SHIFT;
}

WIDE vu pack_visits(vu triangles, vu columns, vu rows) {
    return triangles | columns << COLUMN_SHIFT | rows << ROW_SHIFT;
}

WIDE uint32_t visit_triangle(uint32_t visit) {
    return visit & TRIANGLE_MASK;
}

WIDE uint32_t visit_column(uint32_t visit) {
    return visit >> COLUMN_SHIFT & 1023;
}

WIDE uint32_t visit_row(uint32_t visit) {
    return visit >> ROW_SHIFT;
}

/* A candidate is a triangle of the Setup and a block of the canvas that it may cover. RasterLists
   holds the two in one word, and the block's position in another. */
typedef struct Candidate {
    uint32_t triangle, block, position;
} Candidate;

/* The words of one triangle in consecutive blocks, one to a lane. */
WIDE vu pack_candidates(uint32_t triangle, uint32_t tile, uint32_t first_block) {
    return (((vu)vi_lane_numbers() + first_block) << TRIANGLE_BITS) +
           (tile * TILE_BLOCKS << TRIANGLE_BITS | triangle);
}

WIDE Candidate candidate_at(const RasterLists *lists, size_t i) {
    return (Candidate){lists->blocks[i] & TRIANGLE_MASK, lists->blocks[i] >> TRIANGLE_BITS,
                       lists->positions[i]};
}

/* An origin tells where a triangle of the Setup came from: its packet's index there, and its
   lane. */
WIDE uint32_t pack_origin(uint32_t packet, uint32_t lane) {
    return (packet << 8) + lane;
}

WIDE uint32_t origin_packet(uint32_t origin) {
    return origin >> 8;
}

WIDE uint8_t origin_lane(uint32_t origin) {
    return (uint8_t)origin;
}

/* Which way a triangle's box reaches past its first tile. */
enum {
    SPANS_TWO_COLUMNS = 1 << 27,
    SPANS_TWO_ROWS = 1 << 28,
    SPANS_MORE = 1 << 29,
    VISIT_BITS = (1 << 27) - 1
};

/* Cell tests allow this many pixels of slack, far more than their floats can be off by. */
static const float CELL_SLACK = 0.0625F;

/* In sub-pixels the edge function is a * (x - x0) + b * (y - y0), less one unless the edge is a top
   or a left one. Whole-pixel steps leave its low 8 bits alone, so shifting them out keeps its sign
   exact. What remains is computed modulo 2^32, which is right wherever the true value fits. */
WIDE void set_up_edge(Setup *setup, const SamplePattern *pattern, uint32_t first, int edge,
                      const vf from[4], const vf to[4]) {
    vf slope_x = from[VERTEX_Y] - to[VERTEX_Y], slope_y = to[VERTEX_X] - from[VERTEX_X];
    vf at_block_center = vf_fma(slope_x, 2 - from[VERTEX_X], slope_y * (2 - from[VERTEX_Y]));
    vf radius = vf_splat(1.5F + pattern->reach + CELL_SLACK);
    vf_store(setup->slope_x[edge] + first, slope_x);
    vf_store(setup->slope_y[edge] + first, slope_y);
    vf_store(setup->offset[edge] + first,
             vf_fma(vf_abs(slope_x) + vf_abs(slope_y), radius, at_block_center));

    vi a = vi_truncate(slope_x * 256), b = vi_truncate(slope_y * 256);
    vi x = vi_truncate(from[VERTEX_X] * 256), y = vi_truncate(from[VERTEX_Y] * 256);
    /* The top-left rule. An edge is a left one if a > 0, and a top one if a is 0 and b > 0. With b
       clamped to 0..1, 2a + b is at least 1 in exactly those cases. Taking 1 away and spreading the
       sign gives a bias of 0 for them and -1 for the others, which then lose the samples that lie
       exactly on them. */
    vi bias = (a + a + vi_max(vi_min(b, vi_splat(1)), vi_splat(0)) - 1) >> 31;
    vi at_center = a * (128 - (x & 255)) + b * (128 - (y & 255)) + bias;
    vu c = (vu)(at_center >> 8) - (vu)a * (vu)(x >> 8) - (vu)b * (vu)(y >> 8);
    vi_store(setup->a[edge] + first, a);
    vi_store(setup->b[edge] + first, b);
    if (pattern->count == 1) {
        vu_store(setup->c[0][edge] + first, c);
        return;
    }
    /* Samples lie whole sixteenths of a pixel from the center, so the part of the function that was
       shifted out above matters to them only in its upper four bits. */
    vi sixteenths = (at_center & 255) >> 4;
    for (uint32_t s = 0; s < pattern->count; s++) {
        vi shift =
            sixteenths + a * (int32_t)pattern->offsets[s][0] + b * (int32_t)pattern->offsets[s][1];
        vu_store(setup->c[s][edge] + first, c + (vu)(shift >> 4));
    }
}

/* Returns twice the area. */
WIDE vf set_up_depth(Setup *setup, uint32_t first, vf corner[3][4], const SamplePattern *pattern,
                     bool with_bounds) {
    DepthPlane plane = depth_plane_of(corner);
    if (setup->draw->covers_boxes) plane.across = plane.down = vf_splat(0);
    const vf *dx = plane.dx, *dy = plane.dy, area = plane.area, depth_dx = plane.across,
             depth_dy = plane.down;
    /* Adding -0 changes no number. */
    const vf bias = setup->draw->biased ? depth_bias_of(setup->draw, corner, plane) : -vf_splat(0),
             depth = corner[0][VERTEX_DEPTH] + bias;
    vf anchor_x = corner[0][VERTEX_X] - 0.5F, anchor_y = corner[0][VERTEX_Y] - 0.5F;
    vf_store(setup->anchor_x + first, anchor_x);
    vf_store(setup->anchor_y + first, anchor_y);
    vf_store(setup->depth + first, depth);
    vf_store(setup->depth_dx + first, depth_dx);
    vf_store(setup->depth_dy + first, depth_dy);
    vf zero = vf_splat(0), least_offset = zero;
    for (uint32_t s = 0; pattern->count > 1 && s < pattern->count; s++) {
        vf offset = vf_fma(depth_dx, vf_splat(pattern->pixel_offsets[s][0]),
                           depth_dy * pattern->pixel_offsets[s][1]);
        vf_store(setup->depth_offset[s] + first, offset);
        least_offset = vf_min(offset, least_offset);
    }
    if (!with_bounds) return area;

    vf low = zero, high = vf_splat(BLOCK_SIZE - 1);
    /* Rounding to 16 bits can bring a sample nearer than its plane. */
    const float step = setup->draw->depth_step;
    vf_store(setup->least_offset + first, least_offset - step);
    vf_store(setup->near_anchor_x + first,
             anchor_x - vf_select(vf_less(depth_dx, zero), high, low));
    vf_store(setup->near_anchor_y + first,
             anchor_y - vf_select(vf_less(depth_dy, zero), high, low));
    /* Rounding can carry the plane past the nearest corner by a few ulps of its largest terms. */
    vf terms = vf_fma(vf_abs(depth_dx), vf_abs(dx[1]) + vf_abs(dx[2]) + 1,
                      vf_fma(vf_abs(depth_dy), vf_abs(dy[1]) + vf_abs(dy[2]) + 1, vf_abs(depth)));
    vf nearest = vf_min(depth, vf_min(corner[1][VERTEX_DEPTH], corner[2][VERTEX_DEPTH]) + bias);
    vf_store(setup->nearest + first, vf_fma(terms, vf_splat(-0x1p-19F), nearest) - step);
    return area;
}

WIDE void set_up_box(Setup *setup, uint32_t first, Box region) {
    vu low = vu_load(setup->low + first), high = vu_load(setup->high + first);
    vi left = vi_max(positions_x(low), vi_splat(region.left)),
       top = vi_max(positions_y(low), vi_splat(region.top));
    vi right = vi_min(positions_x(high), vi_splat(region.right)),
       bottom = vi_min(positions_y(high), vi_splat(region.bottom));
    vf_store(setup->box[0] + first, vf_from_int(left & -BLOCK_SIZE));
    vf_store(setup->box[1] + first, vf_from_int(top & -BLOCK_SIZE));
    vf_store(setup->box[2] + first, vf_from_int(right));
    vf_store(setup->box[3] + first, vf_from_int(bottom));
    vi columns = (right >> 4) - (left >> 4), rows = (bottom >> 4) - (top >> 4);
    vi spans = vi_select(vi_less(vi_splat(1), columns | rows), vi_splat(SPANS_MORE),
                         (columns & 1) * SPANS_TWO_COLUMNS | (rows & 1) * SPANS_TWO_ROWS);
    vu_store(setup->first_tile + first,
             pack_visits((vu)vi_lane_numbers() + first, (vu)left >> 4, (vu)top >> 4) | (vu)spans);
}

WIDE const Packet *setup_packet(const Setup *setup, size_t triangle) {
    return setup->packets[origin_packet(setup->origins[triangle])];
}

WIDE uint8_t setup_lane(const Setup *setup, size_t triangle) {
    return origin_lane(setup->origins[triangle]);
}

WIDE void gather_corners(const Setup *setup, size_t first, vf corner[3][4]) {
    UNROLLED for (size_t k = 0; k < 4; k++) {
        const float *records[3][FOURS];
        for (size_t q = 0, triangle = first + k; q < FOURS; q++, triangle += 4) {
            const float *vertices = setup->vertices[origin_packet(setup->origins[triangle])];
            for (int c = 0; c < 3; c++) records[c][q] = vertices + setup->corners[c][triangle];
        }
        for (int c = 0; c < 3; c++) corner[c][k] = vf_load_fours(records[c], 0);
    }
    for (int c = 0; c < 3; c++) vf_transpose_fours(corner[c]);
}

WIDE void set_up_triangles(Setup *setup, const SamplePattern *pattern, Box region,
                           bool with_bounds) {
    /* The last vector's spare lanes must name vertices that exist. */
    vu_store(setup->origins + setup->count, vu_splat(0));
    for (int k = 0; k < 3; k++) vu_store(setup->corners[k] + setup->count, vu_splat(0));
    uint32_t too_large = 0;
    for (uint32_t first = 0; first < setup->count; first += LANES) {
        vf corner[3][4];
        gather_corners(setup, first, corner);
        UNROLLED for (int k = 0; k < 3; k++)
            set_up_edge(setup, pattern, first, k, corner[k], corner[(k + 1) % 3]);
        /* The three edge functions add up to this area. Near the triangle none is below -2^27, so
           none is above 256 times the area plus 2^28. */
        vf area = set_up_depth(setup, first, corner, pattern, with_bounds);
        too_large |= mask_bits(vf_less(vf_splat(0x1p22F), area)) & lanes_below(first, setup->count);
        set_up_box(setup, first, region);
    }
    setup->may_overflow = too_large;
}

/* The one formula for depth, at an exact offset from the anchor. It never falls as an offset moves
   up its slope, which is what lets hierarchical Z bound it at a corner. */
WIDE vf depth_at(const Setup *setup, size_t triangle, vf dx, vf dy) {
    return vf_fma(
        dy, vf_splat(setup->depth_dy[triangle]),
        vf_fma(dx, vf_splat(setup->depth_dx[triangle]), vf_splat(setup->depth[triangle])));
}

#endif
