/* Triangle setup, one triangle to a lane. Nothing here depends on the region being rasterized. */
#ifndef RASTER_KERNELS_SETUP_H
#define RASTER_KERNELS_SETUP_H

#include "raster/kernels/kernel.h"

/* In sub-pixels the edge function is a * (x - x0) + b * (y - y0), less one unless the edge is a top
   or a left one. Whole-pixel steps leave its low 8 bits alone, so shifting them out keeps its sign
   exact. What remains is computed modulo 2^32, which is right wherever the edge crosses a block. */
WIDE void set_up_edge(Setup *setup, const SamplePattern *pattern, uint32_t first, int edge,
                      const vf from[4], const vf to[4]) {
    vf slope_x = from[VERTEX_Y] - to[VERTEX_Y], slope_y = to[VERTEX_X] - from[VERTEX_X];
    vf_store(setup->slope_x[edge] + first, slope_x);
    vf_store(setup->slope_y[edge] + first, slope_y);
    vf_store(setup->offset[edge] + first,
             -vf_fma(slope_x, from[VERTEX_X], slope_y * from[VERTEX_Y]));
    vf_store(setup->spread[edge] + first, vf_abs(slope_x) + vf_abs(slope_y));

    vi a = vi_truncate(slope_x * 256), b = vi_truncate(slope_y * 256);
    vi x = vi_truncate(from[VERTEX_X] * 256), y = vi_truncate(from[VERTEX_Y] * 256);
    vi bias = (a + a + vi_max(vi_min(b, vi_splat(1)), vi_splat(0)) - 1) >> 31;
    vi at_center = a * (128 - (x & 255)) + b * (128 - (y & 255)) + bias;
    vu c = (vu)(at_center >> 8) - (vu)a * (vu)(x >> 8) - (vu)b * (vu)(y >> 8);
    vi_store(setup->a[edge] + first, a);
    vi_store(setup->b[edge] + first, b);
    if (pattern->count == 1) {
        vu_store(setup->c[0][edge] + first, c);
        return;
    }
    vi sixteenths = (at_center & 255) >> 4;
    for (uint32_t s = 0; s < pattern->count; s++) {
        vi shift =
            sixteenths + a * (int32_t)pattern->offsets[s][0] + b * (int32_t)pattern->offsets[s][1];
        vu_store(setup->c[s][edge] + first, c + (vu)(shift >> 4));
    }
}

WIDE void set_up_depth(Setup *setup, uint32_t first, vf corner[3][4]) {
    vf dx[3], dy[3], dz[3];
    for (int k = 1; k < 3; k++) {
        dx[k] = corner[k][VERTEX_X] - corner[0][VERTEX_X];
        dy[k] = corner[k][VERTEX_Y] - corner[0][VERTEX_Y];
        dz[k] = corner[k][VERTEX_DEPTH] - corner[0][VERTEX_DEPTH];
    }
    vf inverse_area = 1 / vf_difference_of_products(dx[1], dy[2], dx[2], dy[1]);
    vf depth_dx = vf_difference_of_products(dz[1], dy[2], dz[2], dy[1]) * inverse_area;
    vf depth_dy = vf_difference_of_products(dz[2], dx[1], dz[1], dx[2]) * inverse_area;
    vf depth = corner[0][VERTEX_DEPTH];
    vf_store(setup->anchor_x + first, corner[0][VERTEX_X] - 0.5F);
    vf_store(setup->anchor_y + first, corner[0][VERTEX_Y] - 0.5F);
    vf_store(setup->depth + first, depth);
    vf_store(setup->depth_dx + first, depth_dx);
    vf_store(setup->depth_dy + first, depth_dy);

    /* Rounding can carry the plane past the nearest corner by a few ulps of its largest terms. */
    vf terms = vf_fma(vf_abs(depth_dx), vf_abs(dx[1]) + vf_abs(dx[2]),
                      vf_fma(vf_abs(depth_dy), vf_abs(dy[1]) + vf_abs(dy[2]), vf_abs(depth)));
    vf nearest = vf_min(vf_min(depth, corner[1][VERTEX_DEPTH]), corner[2][VERTEX_DEPTH]);
    vf_store(setup->nearest + first, vf_fma(terms, vf_splat(-0x1p-19F), nearest));
}

WIDE void set_up_triangles(Setup *setup, const SamplePattern *pattern, const Packet *packet,
                           uint64_t lanes) {
    for (uint32_t first = 0; first < packet->count; first += LANES) {
        if (!(lanes >> first & ALL_LANES)) continue;
        uint32_t indices[3][LANES];
        vu two_corners = vu_load(packet_field(packet, FIELD_CORNERS) + first);
        vu_store(indices[0], two_corners & 0xFFFF);
        vu_store(indices[1], two_corners >> 16);
        vu_store(indices[2], vu_load(packet_field(packet, FIELD_TAG) + first) & 0xFFFF);
        vf corner[3][4];
        for (int k = 0; k < 3; k++) vf_gather_records(packet->vertices, indices[k], corner[k]);
        for (int k = 0; k < 3; k++)
            set_up_edge(setup, pattern, first, k, corner[k], corner[(k + 1) % 3]);
        set_up_depth(setup, first, corner);
    }
}

/* The one formula for depth, at an exact offset from the anchor. It never falls as an offset moves
   up its slope, which is what lets hierarchical Z bound it at a corner. */
WIDE vf depth_at(const Setup *setup, uint32_t lane, vf dx, vf dy) {
    return vf_fma(dy, vf_splat(setup->depth_dy[lane]),
                  vf_fma(dx, vf_splat(setup->depth_dx[lane]), vf_splat(setup->depth[lane])));
}

#endif
