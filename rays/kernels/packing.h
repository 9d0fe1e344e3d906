/* Chooses which of a batch's rays share a vector. That changes no ray's result or counts, only how
   many of a vector's rays take the same way through the hierarchy. */
#ifndef RAYS_KERNELS_PACKING_H
#define RAYS_KERNELS_PACKING_H

#include <float.h>

#include "raster/kernels/texel_reads.h"
#include "rays/kernels/intersect.h"

/* A batch's real rays, side by side: many of its lanes are helpers, or face away from the light. */
typedef struct PackedRays {
    tw_lanes origin[3], direction[3], reach;
    uint32_t lanes[TW_BATCH_LANES + LANES]; /* where each came from */
    uint32_t count;
} PackedRays;

/* Gives every lane the result of a miss. `live` has four bits for each quad, or is NULL. */
WIDE void pack_rays(const tw_rays *query, uint32_t count, const uint32_t *live,
                    PackedRays *packed) {
    uint32_t used = 0;
    for (uint32_t first = 0; first < count; first += LANES) {
        const vf reach = query->reach ? vf_load(query->reach + first) : vf_splat(FLT_MAX);
        uint32_t real = lanes_below(first, count) & mask_bits(vf_less(vf_splat(0), reach));
        for (uint32_t q = 0; live && q < FOURS; q++)
            real &= ~((~live[first / 4 + q] & 15) << 4 * q);
        if (query->visibility) vf_store(query->visibility + first, vf_splat(1));
        if (!real) continue;
        vf origin[3], direction[3];
        EACH_AXIS (k) {
            origin[k] = vf_load(query->origin[k] + first);
            direction[k] = vf_load(query->direction[k] + first);
        }
        const vf length = wide_length(direction);
        real &= mask_bits(vf_less(vf_splat(0), length) &
                          vf_less(length + wide_length(origin), vf_splat(FLT_MAX)));
        EACH_AXIS (k) {
            vu_store_packed(packed->origin[k] + used, (vu)origin[k], real);
            vu_store_packed(packed->direction[k] + used, (vu)direction[k], real);
        }
        vu_store_packed(packed->reach + used, (vu)vf_min(reach, vf_splat(FLT_MAX)), real);
        vu_store_packed(packed->lanes + used, (vu)vi_lane_numbers() + first, real);
        used += count_bits(real);
    }
    EACH_AXIS (k) {
        vf_store(packed->origin[k] + used, vf_splat(0));
        vf_store(packed->direction[k] + used, vf_splat(1));
    }
    vf_store(packed->reach + used, vf_splat(0));
    vu_store(packed->lanes + used, vu_splat(0));
    packed->count = used;
    for (uint32_t i = 0; query->nearest && i < count; i++)
        query->nearest[i] = (tw_ray_hit){FLT_MAX, TW_NO_HIT, TW_NO_HIT, 0, 0};
}

enum { CELL_BITS = 3, DIRECTION_CELLS = 8 << 2 * CELL_BITS };

/* Numbers the cells of an octahedron around the origin so that neighbors mostly have close numbers:
   first by the face, and on a face in Morton order. */
WIDE vu direction_cells(const vf direction[3]) {
    static const int32_t spread_bits[16] = {0, 1, 4, 5, 16, 17, 20, 21, 21};
    const vf scale = (1 << CELL_BITS) / vf_max(wide_length(direction), vf_splat(0x1p-100F));
    vu cells = vu_splat(0);
    EACH_AXIS (k) {
        cells |= (vu)direction[k] >> 31 << (2 * CELL_BITS + k);
        if (k < 2)
            cells |= (vu)vi_lookup(spread_bits, vi_truncate(vf_abs(direction[k]) * scale)) << k;
    }
    return cells;
}

/* Fills `order` with the rays' numbers, sorted by direction. Rays toward one light are better left
   as they are, next to their neighbors on the screen, and then it returns false. */
WIDE bool sort_by_direction(const PackedRays *packed, uint32_t *order) {
    const uint32_t count = packed->count;
    if (count <= LANES) return false;
    uint32_t cells[TW_BATCH_LANES], scattered = 0;
    for (uint32_t first = 0; first < count; first += LANES) {
        vf direction[3];
        EACH_AXIS (k) direction[k] = vf_load(packed->direction[k] + first);
        const vu own = direction_cells(direction);
        vu_store(cells + first, own);
        scattered +=
            count_bits(lanes_below(first, count) & ~mask_bits(vu_equal(own, vu_splat(own[0]))));
    }
    if (scattered < count / 2) return false;
    /* A counting sort, whose table has 16 bits an entry so that it is quick to clear and to sum. */
    uint16_t starts[DIRECTION_CELLS] = {0};
    for (uint32_t i = 0; i < count; i++) starts[cells[i]]++;
    uint64_t sum = 0;
    for (uint32_t cell = 0; cell < DIRECTION_CELLS; cell += 4) {
        uint64_t four;
        memcpy(&four, starts + cell, sizeof four);
        /* The product holds the running sums of the four counts. */
        const uint64_t ends = (four + sum) * 0x0001000100010001U;
        sum = ends >> 48;
        four = ends - four;
        memcpy(starts + cell, &four, sizeof four);
    }
    for (uint32_t i = 0; i < count; i++) order[starts[cells[i]]++] = i;
    for (uint32_t i = count; i % LANES; i++) order[i] = count; /* a ray of the padding */
    return true;
}

/* One vector of a packed array, in the given order unless that is NULL. */
WIDE vu load_in_order(const void *values, const uint32_t *order, uint32_t first) {
    if (!order) return vu_load((const uint32_t *)values + first);
    return gather_narrow(values, (const int32_t *)order + first, 4, 4);
}

#endif
