/* From a coordinate to texels along one axis of a level, and from two axes to weights. */
#ifndef RASTER_KERNELS_AXES_H
#define RASTER_KERNELS_AXES_H

#include "raster/kernels/texturing.h"

/* Into 0..1, except with a border. A NaN or an infinity gives 0. */
WIDE vf wrap(uint8_t mode, vf coordinate) {
    if (mode == TW_WRAP_REPEAT) return vf_max(coordinate - vf_floor(coordinate), vf_splat(0));
    if (mode == TW_WRAP_BORDER) return coordinate;
    if (mode == TW_WRAP_MIRROR) {
        vf half = coordinate * 0.5F;
        coordinate = 1 - vf_abs((half - vf_floor(half)) * 2 - 1);
    }
    return vf_clamp(coordinate, 0, 1);
}

/* The first of two texels along one axis, from -1, and the second one's share. */
typedef struct Axis {
    vi texel;
    vf share;
} Axis;

/* Which lanes take the nearest texel, if `any` may. */
typedef struct Nearest {
    bool any;
    vmask lanes;
} Nearest;

WIDE Axis find_axis(uint8_t mode, bool unnormalized, vf wrapped, vi texels, Nearest nearest) {
    const vf size = vf_from_int(texels), scale = unnormalized ? vf_splat(1) : size,
             last = mode == TW_WRAP_BORDER ? size : size - 1;
    vf position = vf_fma(wrapped, scale, vf_splat(-0.5F));
    if (nearest.any)
        position = vf_select(nearest.lanes, vf_min(vf_floor(wrapped * scale), last), position);
    if (mode != TW_WRAP_REPEAT && mode != WRAP_SEAMLESS)
        position = vf_min(vf_max(position, vf_splat(mode == TW_WRAP_BORDER ? -1 : 0)), last);
    vf whole = vf_floor(position);
    return (Axis){vi_truncate(whole), position - whole};
}

/* What find_axis gives if all lanes have one filter, and there is no border. */
WIDE Axis find_in_level(uint8_t mode, bool unnormalized, vf coordinate, vi texels, bool nearest) {
    if (!nearest)
        return find_axis(mode, unnormalized, unnormalized ? coordinate : wrap(mode, coordinate),
                         texels, (Nearest){0});
    const vf size = vf_from_int(texels),
             place = unnormalized            ? vf_max(vf_min(coordinate, size), vf_splat(0))
                     : mode == TW_WRAP_CLAMP ? vf_max(coordinate, vf_splat(0)) * size
                                             : wrap(mode, coordinate) * size;
    return (Axis){.texel = vi_truncate(vf_min(place, size - 1))};
}

WIDE vu split_weight(vi weight, vf right_share) {
    vi right = vi_round(vf_from_int(weight) * right_share);
    return (vu)(weight - right) | (vu)right << 16;
}

/* Shares a level's weight among a footprint's two rows, as Footprints holds them. */
WIDE void weigh_rows(vi weight, Axis across, Axis down, vu rows[2]) {
    const vi lower_weight = vi_round(vf_from_int(weight) * down.share);
    rows[0] = split_weight(weight - lower_weight, across.share);
    rows[1] = split_weight(lower_weight, across.share);
}

#endif
