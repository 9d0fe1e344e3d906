/* The texels around each lane's place in its two levels, and their weights. */
#include "raster/kernels/axes.h"

/* Unless it is given, it follows from the longer of a quad's two steps. */
WIDE vf level_of_detail(const tw_texture *texture, const tw_coordinates *at, uint32_t i) {
    if (at->level) return vf_load(at->level + i);
    const vf u = vf_load(at->level_u + i), v = vf_load(at->level_v + i),
             squares =
                 squared_texels(texture, u - VF_LANE_OF_FOUR(u, 0), v - VF_LANE_OF_FOUR(v, 0));
    return half_log2(vf_max(VF_LANE_OF_FOUR(squares, 1), VF_LANE_OF_FOUR(squares, 2)));
}

/* An offset counts texels of the level, so the coordinate is wrapped anew for each. */
WIDE Axis find_offset_axis(Addressing addressing, int axis, const float *coordinates,
                           int32_t offset, vi texels, Nearest nearest) {
    vf coordinate = vf_load(coordinates);
    if (offset)
        coordinate += (float)offset / (addressing.unnormalized ? vf_splat(1) : vf_from_int(texels));
    if (!addressing.unnormalized) coordinate = wrap(addressing.wrap[axis], coordinate);
    return find_axis(addressing.wrap[axis], addressing.unnormalized, coordinate, texels, nearest);
}

/* Gives the slice of a 3D texture, and leaves in `weight` that slice's part of it. */
WIDE vi find_slice(const tw_texture *texture, Addressing addressing, const tw_coordinates *at,
                   uint32_t i, vi level, Nearest nearest, bool farther, vi *weight) {
    const vi depth = level_sizes(texture->layers, level);
    const Axis deep = find_offset_axis(addressing, 2, at->w + i, at->offset[2], depth, nearest);
    const vi farther_weight = vi_round(vf_from_int(*weight) * deep.share),
             slice = deep.texel + (int32_t)farther;
    *weight = farther ? farther_weight : *weight - farther_weight;
    return addressing.wrap[2] == TW_WRAP_BORDER ? slice : wrap_around(slice, depth);
}

WIDE void store_weights(Footprints *found, int k, uint32_t i, vi weight, Axis across, Axis down) {
    vu rows[2];
    weigh_rows(weight, across, down, rows);
    vu_store(found->weights[k][0] + i, rows[0]);
    vu_store(found->weights[k][1] + i, rows[1]);
}

WIDE void find_footprints(Footprints *found, const tw_texture *texture, Addressing addressing,
                          const tw_coordinates *at, uint32_t lanes, bool general, bool farther,
                          bool as_texels) {
    const int32_t last_level = last_level_read(texture, addressing);
    const bool any_nearest =
        addressing.minify == TW_FILTER_NEAREST || addressing.magnify == TW_FILTER_NEAREST;
    const uint32_t width = texture->width, height = texture->height, *upcoming = found->upcoming;
    /* The levels come first, in a loop of their own, which keeps both loops' chains short. */
    tw_lanes details, levels, far_weights;
    uint64_t second_level = 0;
    for (uint32_t i = 0; i < lanes; i += LANES) {
        vf detail = level_of_detail(texture, at, i);
        if (any_nearest) vf_store(details + i, detail);
        detail = level_read(last_level, addressing, detail);
        const vi level = vi_truncate(detail),
                 far_weight = vi_round((detail - vf_from_int(level)) * (float)WEIGHT_ONE);
        vi_store(levels + i, level);
        vi_store(far_weights + i, far_weight);
        second_level |= (uint64_t)(mask_bits(vi_less(vi_splat(0), far_weight)) != 0) << i / LANES;
    }
    for (uint32_t i = 0; i < lanes; i += LANES) {
        const vmask minified =
            vf_less(vf_splat(0), any_nearest ? vf_load(details + i) : vf_splat(0));
        const Nearest nearest = {
            any_nearest,
            (minified & mask_from_bits(addressing.minify == TW_FILTER_NEAREST ? ALL_LANES : 0)) |
                (mask_not(minified) &
                 mask_from_bits(addressing.magnify == TW_FILTER_NEAREST ? ALL_LANES : 0))};
        vi level = vi_load(levels + i);
        const vi far_weight = vi_load(far_weights + i);
        const bool two_levels = second_level >> i / LANES & 1;
        const vf u = wrap(addressing.wrap[0], vf_load(at->u + i)),
                 v = wrap(addressing.wrap[1], vf_load(at->v + i));
        _Pragma("GCC unroll 2") for (int k = 0; k < 2; k++) {
            if (k == 1 && !two_levels) break;
            if (k == 1) level = vi_min(level + 1, vi_splat(last_level));
            const vi columns = level_sizes(width, level), rows = level_sizes(height, level);
            const Axis across = general ? find_offset_axis(addressing, 0, at->u + i, at->offset[0],
                                                           columns, nearest)
                                        : find_axis(addressing.wrap[0], false, u, columns, nearest),
                       down = general ? find_offset_axis(addressing, 1, at->v + i, at->offset[1],
                                                         rows, nearest)
                                      : find_axis(addressing.wrap[1], false, v, rows, nearest);
            vi weight = k ? far_weight : WEIGHT_ONE - far_weight,
               slice = general && at->layer ? vi_load(at->layer + i) : vi_splat(0);
            if (general && texture->shape == TW_SHAPE_3D)
                slice = find_slice(texture, addressing, at, i, level, nearest, farther, &weight);
            store_weights(found, k, i, weight, across, down);
            if (as_texels) {
                vi_store(found->x[k] + i, across.texel);
                vi_store(found->y[k] + i, down.texel);
                vi_store(found->level[k] + i, level);
                vi_store(found->slice[k] + i, slice);
                continue;
            }
            vi stride = ROW_STRIDE(columns);
            vi upper = vi_lookup(texture->level_start, level) + down.texel * stride + across.texel;
            if (general) upper += slice * vi_lookup(texture->sample_stride, level);
            vi_store(found->upper[k] + i, upper);
            vi_store(found->lower[k] + i, upper + stride);
            if (upcoming) prefetch_texels(found, upcoming, 4, (uint32_t)k, i);
        }
    }
    found->second_level = second_level;
    found->one_texel = false;
    if (as_texels) memcpy(found->far_weight, far_weights, lanes * sizeof(int32_t));
}

/* As offsets, for LOCATE_ONE_LEVEL. */
WIDE void find_in_one_level(Footprints *found, const tw_texture *texture, Addressing addressing,
                            const tw_coordinates *at, uint32_t lanes, bool nearest) {
    const vi columns = vi_splat((int32_t)texture->width), rows = vi_splat((int32_t)texture->height);
    const int32_t start = texture->level_start[0], stride = ROW_STRIDE((int32_t)texture->width);
    const float *u = at->u, *v = at->v;
    for (uint32_t i = 0; i < lanes; i += LANES) {
        const Axis across = find_in_level(addressing.wrap[0], addressing.unnormalized,
                                          vf_load(u + i), columns, nearest),
                   down = find_in_level(addressing.wrap[1], addressing.unnormalized, vf_load(v + i),
                                        rows, nearest);
        const vi upper = start + down.texel * stride + across.texel;
        vi_store(found->upper[0] + i, upper);
        vi_store(found->lower[0] + i, upper + stride);
        if (found->upcoming) prefetch_texels(found, found->upcoming, 4, 0, i);
        if (!nearest) store_weights(found, 0, i, vi_splat(WEIGHT_ONE), across, down);
    }
    found->second_level = 0;
    found->one_texel = nearest;
}

WIDE void find_with_filter(Footprints *found, const Sampler *sampler, Addressing addressing,
                           const tw_coordinates *at, uint32_t lanes) {
    if (sampler->addressing.magnify == TW_FILTER_NEAREST) {
        find_in_one_level(found, sampler->texture, addressing, at, lanes, true);
    } else {
        find_in_one_level(found, sampler->texture, addressing, at, lanes, false);
    }
}

static __attribute__((noinline)) void locate_in_one_level(Footprints *found, const Sampler *sampler,
                                                          const tw_coordinates *at,
                                                          uint32_t lanes) {
    const uint8_t *wrap = sampler->addressing.wrap;
    if (sampler->addressing.unnormalized || wrap[0] != wrap[1] || wrap[0] == TW_WRAP_MIRROR) {
        find_with_filter(found, sampler, sampler->addressing, at, lanes);
    } else if (wrap[0] == TW_WRAP_CLAMP) {
        find_with_filter(found, sampler, (Addressing){.wrap = {TW_WRAP_CLAMP, TW_WRAP_CLAMP}}, at,
                         lanes);
    } else {
        find_with_filter(found, sampler, (Addressing){0}, at, lanes);
    }
}

static __attribute__((noinline)) void locate_general(Footprints *found, const Sampler *sampler,
                                                     const tw_coordinates *at, uint32_t lanes,
                                                     bool farther, bool as_texels) {
    find_footprints(found, sampler->texture, sampler->addressing, at, lanes, true, farther,
                    as_texels);
}

static __attribute__((noinline)) void locate_plain(Footprints *found, const Sampler *sampler,
                                                   const tw_coordinates *at, uint32_t lanes,
                                                   bool as_texels) {
    find_footprints(found, sampler->texture, sampler->addressing, at, lanes, false, false,
                    as_texels);
}

void KERNEL(locate)(const TextureUnit *unit, const Sampler *sampler, const tw_coordinates *at,
                    Footprint kind, bool as_texels) {
    Footprints *found = &unit->worker->footprints;
    const uint32_t lanes = unit->lanes;
    const Addressing repeating = {0}, clamped = {.wrap = {TW_WRAP_CLAMP, TW_WRAP_CLAMP}};
    if (kind != FOOTPRINT_PLAIN) {
        locate_general(found, sampler, at, lanes, kind == FOOTPRINT_FARTHER_SLICE, as_texels);
    } else if (sampler->locator == LOCATE_ONE_LEVEL && !as_texels) {
        locate_in_one_level(found, sampler, at, lanes);
    } else if (sampler->addressing.unnormalized) {
        /* These coordinates are not flattened, and only their place matters. */
        locate_general(found, sampler,
                       &(tw_coordinates){at->u, at->v, .level = ZERO_LANES, .w = ZERO_LANES}, lanes,
                       false, as_texels);
    } else if (as_texels || sampler->locator == LOCATE_PLAIN) {
        locate_plain(found, sampler, at, lanes, as_texels);
    } else if (sampler->locator == LOCATE_REPEATING) {
        find_footprints(found, sampler->texture, repeating, at, lanes, false, false, false);
    } else {
        find_footprints(found, sampler->texture, clamped, at, lanes, false, false, false);
    }
}
