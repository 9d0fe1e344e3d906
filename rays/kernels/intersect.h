/* The box test and the triangle test. Each is plain arithmetic on lanes, so it gives the same bits
   for many rays against one shape as for one ray against many. */
#ifndef RAYS_KERNELS_INTERSECT_H
#define RAYS_KERNELS_INTERSECT_H

#include "raster/kernels/kernel.h"
#include "rays/bvh.h"

#define EACH_AXIS(k) \
    _Pragma("GCC unroll 3") for (int k = 0; (k) < 3; (k)++) // NOLINT: a declaration

/* A ray in each lane, in the space of one hierarchy. */
typedef struct WideRays {
    vf origin[3], direction[3], inverse[3];
    vf shear[3][3]; /* to a space where the ray is the Z axis; only in a mesh */
} WideRays;

/* In place of a lane's number: every lane keeps its own ray. */
enum { OWN_LANES = -1 };

WIDE vf ray_value(const vf *values, int lane) {
    return lane == OWN_LANES ? *values : vf_splat((*values)[lane]);
}

WIDE vf wide_dot(const vf a[3], const vf b[3]) {
    return vf_fma(a[2], b[2], vf_fma(a[1], b[1], a[0] * b[0]));
}

WIDE vf wide_length(const vf vector[3]) {
    return vf_abs(vector[0]) + vf_abs(vector[1]) + vf_abs(vector[2]);
}

/* A component of next to nothing is made a little larger, so that no infinity meets a zero. */
WIDE void invert_direction(const vf direction[3], vf inverse[3]) {
    const vf least = wide_length(direction) * 0x1p-40F;
    EACH_AXIS (k)
        inverse[k] = 1 / vf_select(vf_less(vf_abs(direction[k]), least), least, direction[k]);
}

/* The distance along a ray to a plane p of a node is p * slope + start. */
typedef struct Slabs {
    vf slope[3], start[2][3]; /* [for the plane that it enters by, and leaves by] */
    vmask backward[3];        /* it meets the high plane first */
} Slabs;

/* `node` is NULL for boxes of plain floats. */
WIDE Slabs slabs_for(const WideRays *rays, int lane, const Node8 *node) {
    vf offset[3], inverse[3];
    EACH_AXIS (k) {
        offset[k] = (node ? node->origin[k] : 0) - ray_value(&rays->origin[k], lane);
        inverse[k] = ray_value(&rays->inverse[k], lane);
    }
    if (node && node->rotation) {
        vf direction[3];
        EACH_AXIS (k) direction[k] = ray_value(&rays->direction[k], lane);
        ROTATE(vf, offset, node->rotation);
        ROTATE(vf, direction, node->rotation);
        invert_direction(direction, inverse);
    }
    const vf margin = wide_length(offset) * BOX_MARGIN;
    Slabs slabs;
    EACH_AXIS (k) {
        slabs.slope[k] =
            node ? inverse[k] * (vf)vu_splat((uint32_t)node->step_exponents[k] << 23) : inverse[k];
        const vf slack = margin * vf_abs(inverse[k]);
        slabs.start[0][k] = vf_fma(offset[k], inverse[k], -slack);
        slabs.start[1][k] = vf_fma(offset[k], inverse[k], slack);
        slabs.backward[k] = vf_less(inverse[k], vf_splat(0));
    }
    return slabs;
}

typedef struct WideBoxes {
    vf planes[2][3]; /* [low, high], or once they are sorted, in the order that a ray meets them */
} WideBoxes;

WIDE WideBoxes sort_planes(WideBoxes boxes, const vmask backward[3]) {
    WideBoxes sorted;
    EACH_AXIS (k) {
        sorted.planes[0][k] = vf_select(backward[k], boxes.planes[1][k], boxes.planes[0][k]);
        sorted.planes[1][k] = vf_select(backward[k], boxes.planes[0][k], boxes.planes[1][k]);
    }
    return sorted;
}

WIDE uint32_t test_boxes(const Slabs *slabs, WideBoxes sorted, vf reach) {
    vf enter[3], leave[3];
    EACH_AXIS (k) {
        enter[k] = vf_fma(sorted.planes[0][k], slabs->slope[k], slabs->start[0][k]);
        leave[k] = vf_fma(sorted.planes[1][k], slabs->slope[k], slabs->start[1][k]);
    }
    return mask_bits(
        vf_less_equal(vf_max(vf_max(enter[0], enter[1]), vf_max(enter[2], vf_splat(0))),
                      vf_min(vf_min(leave[0], leave[1]), vf_min(leave[2], reach))));
}

/* After Woop, Benthin and Wald's watertight test: the ray's longest axis becomes Z, and the other
   two are sheared along it. */
WIDE void find_shear(WideRays *rays) {
    const vf *direction = rays->direction, zero = vf_splat(0), one = vf_splat(1);
    const vf x = vf_abs(direction[0]), y = vf_abs(direction[1]), z = vf_abs(direction[2]);
    vf longest[3];
    longest[2] = vf_select(vf_less(vf_max(x, y), z), one, zero);
    longest[1] = vf_select(vf_less(x, y), one - longest[2], zero);
    longest[0] = one - longest[1] - longest[2];
    const vf per_length = 1 / wide_dot(longest, direction);
    EACH_AXIS (k) rays->shear[2][k] = longest[k] * per_length;
    for (int row = 0; row < 2; row++) {
        const vf axis[3] = {longest[2 - row], longest[(3 - row) % 3], longest[1 - row]};
        const vf slope = wide_dot(axis, direction) * per_length;
        EACH_AXIS (k) rays->shear[row][k] = axis[k] - slope * longest[k];
    }
}

typedef struct WideHits {
    vf distance, second, third;
} WideHits;

WIDE vf sheared(const WideRays *rays, int lane, int row, const vf point[3]) {
    vf factors[3];
    EACH_AXIS (k) factors[k] = ray_value(&rays->shear[row][k], lane);
    return wide_dot(factors, point);
}

/* A vertex lands on the same point in every triangle that has it, and the side of an edge that the
   ray passes is exact. So no ray slips between two triangles. It spoils `corners`. */
WIDE uint32_t test_triangles(const WideRays *rays, int lane, vf corners[3][3], vf reach,
                             uint32_t wanted, WideHits *hits) {
    vf x[3], y[3], z[3], areas[3];
    EACH_AXIS (c) {
        EACH_AXIS (k) corners[c][k] -= ray_value(&rays->origin[k], lane);
        x[c] = sheared(rays, lane, 0, corners[c]);
        y[c] = sheared(rays, lane, 1, corners[c]);
    }
    EACH_AXIS (c) {
        const int next = (c + 1) % 3, last = (c + 2) % 3;
        areas[c] = vf_difference_of_products(x[next], y[last], x[last], y[next]);
    }
    const vf zero = vf_splat(0);
    wanted &= mask_bits(vf_less_equal(zero, vf_min(vf_min(areas[0], areas[1]), areas[2])) |
                        vf_less_equal(vf_max(vf_max(areas[0], areas[1]), areas[2]), zero));
    if (!wanted) return 0;
    EACH_AXIS (c) z[c] = sheared(rays, lane, 2, corners[c]);
    const vf per_area = 1 / (areas[0] + areas[1] + areas[2]);
    *hits = (WideHits){wide_dot(areas, z) * per_area, areas[1] * per_area, areas[2] * per_area};
    return wanted & mask_bits(vf_less(zero, hits->distance) & vf_less_equal(hits->distance, reach));
}

#endif
