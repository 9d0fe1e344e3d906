/* A triangle's plane of depth, with one triangle to a lane. */
#ifndef RASTER_KERNELS_DEPTH_PLANE_H
#define RASTER_KERNELS_DEPTH_PLANE_H

#include "raster/kernels/kernel.h"

typedef struct DepthPlane {
    vf dx[3], dy[3]; /* from the first corner to each of the others */
    vf area;         /* twice the triangle's */
    vf across, down; /* the change of depth in a pixel */
} DepthPlane;

WIDE DepthPlane depth_plane_of(vf corner[3][4]) {
    DepthPlane plane = {0};
    vf dz[3], *dx = plane.dx, *dy = plane.dy;
    for (int k = 1; k < 3; k++) {
        dx[k] = corner[k][VERTEX_X] - corner[0][VERTEX_X];
        dy[k] = corner[k][VERTEX_Y] - corner[0][VERTEX_Y];
        dz[k] = corner[k][VERTEX_DEPTH] - corner[0][VERTEX_DEPTH];
    }
    plane.area = vf_difference_of_products(dx[1], dy[2], dx[2], dy[1]);
    const vf inverse_area = 1 / plane.area;
    plane.across = vf_difference_of_products(dz[1], dy[2], dz[2], dy[1]) * inverse_area;
    plane.down = vf_difference_of_products(dz[2], dx[1], dz[1], dx[2]) * inverse_area;
    return plane;
}

/* What a biased draw adds to depths as the canvas holds them. */
WIDE vf depth_bias_of(const Draw *draw, vf corner[3][4], DepthPlane plane) {
    const tw_depth_bias *bias = &draw->pipeline->depth_bias;
    vf greatest = vf_splat(0);
    for (int k = 0; k < 3; k++) greatest = vf_max(vf_abs(corner[k][VERTEX_DEPTH]), greatest);
    /* The exponent's bits alone are the power of two below a float, whose last bit is 2^-23 of it.
     */
    const vf last_bit = draw->depth_step > 0 ? vf_splat(draw->depth_step)
                                             : (vf)((vu)greatest & 0x7F800000U) * 0x1p-23F;
    vf offset = vf_fma(vf_max(vf_abs(plane.across), vf_abs(plane.down)), vf_splat(bias->slope),
                       last_bit * bias->constant);
    if (bias->clamp > 0) offset = vf_min(offset, vf_splat(bias->clamp));
    if (bias->clamp < 0) offset = vf_max(offset, vf_splat(bias->clamp));
    return offset * draw->depth_sign;
}

WIDE vf clamp_depth(const Draw *draw, vf depth) {
    return vf_clamp(depth, draw->least_depth, draw->greatest_depth);
}

/* As round_depth does. */
WIDE vf round_depths(const Draw *draw, vf clamped) {
    return draw->depth_step > 0 ? vf_from_int(vi_round(clamped * UINT16_MAX)) * draw->depth_step
                                : clamped;
}

#endif
