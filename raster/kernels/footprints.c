/* The texels around each lane's place in its two levels, and their weights. */
#include "raster/kernels/texturing.h"

/* Unless it is given, it follows from the longer of a quad's two steps. */
WIDE vf level_of_detail(const tw_texture *texture, const tw_coordinates *at, uint32_t i) {
    if (at->level) return vf_load(at->level + i);
    const vf u = vf_load(at->level_u + i), v = vf_load(at->level_v + i),
             squares =
                 squared_texels(texture, u - VF_LANE_OF_FOUR(u, 0), v - VF_LANE_OF_FOUR(v, 0));
    return half_log2(vf_max(VF_LANE_OF_FOUR(squares, 1), VF_LANE_OF_FOUR(squares, 2)));
}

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

/* An offset counts texels of the level, so the coordinate is wrapped anew for each. */
WIDE Axis find_offset_axis(Addressing addressing, int axis, const float *coordinates,
                           int32_t offset, vi texels, Nearest nearest) {
    vf coordinate = vf_load(coordinates);
    if (offset)
        coordinate += (float)offset / (addressing.unnormalized ? vf_splat(1) : vf_from_int(texels));
    if (!addressing.unnormalized) coordinate = wrap(addressing.wrap[axis], coordinate);
    return find_axis(addressing.wrap[axis], addressing.unnormalized, coordinate, texels, nearest);
}

WIDE vu split_weight(vi weight, vf right_share) {
    vi right = vi_round(vf_from_int(weight) * right_share);
    return (vu)(weight - right) | (vu)right << 16;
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
    const vi lower_weight = vi_round(vf_from_int(weight) * down.share);
    vu_store(found->weights[k][0] + i, split_weight(weight - lower_weight, across.share));
    vu_store(found->weights[k][1] + i, split_weight(lower_weight, across.share));
}

WIDE void find_footprints(Footprints *found, const tw_texture *texture, Addressing addressing,
                          const tw_coordinates *at, uint32_t lanes, bool general, bool farther,
                          bool as_texels) {
    const int32_t last_level = last_level_read(texture, addressing);
    const bool any_nearest =
        addressing.minify == TW_FILTER_NEAREST || addressing.magnify == TW_FILTER_NEAREST;
    const uint32_t width = texture->width, height = texture->height;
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
        }
    }
    found->second_level = second_level;
    found->one_texel = false;
    found->windowed = false;
    if (as_texels) memcpy(found->far_weight, far_weights, lanes * sizeof(int32_t));
}

/* What find_axis gives if every lane takes the nearest texel, and there is no border. */
WIDE Axis find_nearest(uint8_t mode, bool unnormalized, vf coordinate, vi texels) {
    const vf size = vf_from_int(texels),
             place = unnormalized            ? vf_max(vf_min(coordinate, size), vf_splat(0))
                     : mode == TW_WRAP_CLAMP ? vf_max(coordinate, vf_splat(0)) * size
                                             : wrap(mode, coordinate) * size;
    return (Axis){.texel = vi_truncate(vf_min(place, size - 1))};
}

WIDE vh halves_of(vi low, vi high) {
    return (vh)(((vu)low & 0xFFFF) | (vu)high << 16);
}

_Static_assert(ROW_STRIDE(TW_MAX_SIZE) <= INT16_MAX, "a stride must fit half a lane");

/* Fills `columns_and_rows`, and for a linear filter the weights. */
WIDE void find_in_one_level(Footprints *found, const tw_texture *texture, Addressing addressing,
                            const tw_coordinates *at, uint32_t lanes, bool nearest) {
    const vi columns = vi_splat((int32_t)texture->width), rows = vi_splat((int32_t)texture->height);
    const float *u = at->u, *v = at->v;
    for (size_t i = 0; i < lanes; i += LANES) {
        const Axis across = nearest
                                ? find_nearest(addressing.wrap[0], addressing.unnormalized,
                                               vf_load(u + i), columns)
                                : find_offset_axis(addressing, 0, u + i, 0, columns, (Nearest){0}),
                   down = nearest ? find_nearest(addressing.wrap[1], addressing.unnormalized,
                                                 vf_load(v + i), rows)
                                  : find_offset_axis(addressing, 1, v + i, 0, rows, (Nearest){0});
        vu_store(found->columns_and_rows + i, (vu)halves_of(across.texel, down.texel));
        if (!nearest) store_weights(found, 0, (uint32_t)i, vi_splat(WEIGHT_ONE), across, down);
    }
    found->second_level = 0;
    found->one_texel = nearest;
}

WIDE vi offsets_of(vh columns_and_rows, int32_t start, int32_t stride) {
    return start + vh_dot(columns_and_rows, halves_of(vi_splat(1), vi_splat(stride)));
}

/* The corner of the batch's first vector at which a coordinate is least. */
WIDE size_t least_corner(const float *coordinates) {
    const size_t right = LANES > 4 ? 5 : 1, below = LANES > 8 ? 10 : 2;
    return (coordinates[right] < coordinates[0] ? right : 0) +
           (coordinates[below] < coordinates[0] ? below : 0);
}

/* Takes every vector to lie as the first does, and returns whether each then fits its window. */
static bool find_windows(Footprints *found, const tw_texture *texture, const tw_coordinates *at,
                         uint32_t lanes) {
    const uint32_t *left = found->columns_and_rows + least_corner(at->u),
                   *top = found->columns_and_rows + least_corner(at->v);
    /* A linear filter also reads the next column. It finds the next row in a second window. */
    const vh room = halves_of(vi_splat(WINDOW_COLUMNS - (found->one_texel ? 1 : 2)),
                              vi_splat(WINDOW_ROWS - 1)),
             to_index = halves_of(vi_splat(1), vi_splat(WINDOW_COLUMNS));
    const int32_t start = texture->level_start[0], stride = ROW_STRIDE((int32_t)texture->width);
    vh excess = vh_splat(0);
    vi lowest = vi_splat(0);
    for (size_t i = 0; i < lanes; i += LANES) {
        const vu corner = (vu_splat(left[i]) & 0xFFFF) | (vu_splat(top[i]) & 0xFFFF0000U);
        const vh within = (vh)vu_load(found->columns_and_rows + i) - (vh)corner;
        excess |= vh_excess(within, room);
        lowest = vi_max(lowest, (vi)corner);
        found->window_starts[i / LANES] = offsets_of((vh)corner, start, stride)[0];
        vi_store(found->window_indices + i, vh_dot(within, to_index));
    }
    /* A window is read whole, so the second one must end above the border's last row. */
    return mask_bits(vu_equal((vu)excess, vu_splat(0))) == ALL_LANES &&
           (lowest[0] >> 16) + WINDOW_ROWS < (int32_t)texture->height;
}

static void find_offsets(Footprints *found, const tw_texture *texture, uint32_t lanes) {
    const int32_t start = texture->level_start[0], stride = ROW_STRIDE((int32_t)texture->width);
    for (size_t i = 0; i < lanes; i += LANES) {
        const vi upper = offsets_of((vh)vu_load(found->columns_and_rows + i), start, stride);
        vi_store(found->upper[0] + i, upper);
        vi_store(found->lower[0] + i, upper + stride);
    }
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
                                                          const tw_coordinates *at, uint32_t lanes,
                                                          bool whole_blocks) {
    const uint8_t *wrap = sampler->addressing.wrap;
    if (sampler->addressing.unnormalized || wrap[0] != wrap[1] || wrap[0] == TW_WRAP_MIRROR) {
        find_with_filter(found, sampler, sampler->addressing, at, lanes);
    } else if (wrap[0] == TW_WRAP_CLAMP) {
        find_with_filter(found, sampler, (Addressing){.wrap = {TW_WRAP_CLAMP, TW_WRAP_CLAMP}}, at,
                         lanes);
    } else {
        find_with_filter(found, sampler, (Addressing){0}, at, lanes);
    }
    found->windowed =
        whole_blocks && sampler->reads_windows && find_windows(found, sampler->texture, at, lanes);
    if (!found->windowed) find_offsets(found, sampler->texture, lanes);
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
        locate_in_one_level(found, sampler, at, lanes, unit->whole_blocks);
    } else if (sampler->addressing.unnormalized) {
        /* These coordinates are not flattened, and only their place matters. */
        locate_general(found, sampler, &(tw_coordinates){at->u, at->v, .level = ZERO_LANES}, lanes,
                       false, as_texels);
    } else if (as_texels || sampler->locator == LOCATE_PLAIN) {
        locate_plain(found, sampler, at, lanes, as_texels);
    } else if (sampler->locator == LOCATE_REPEATING) {
        find_footprints(found, sampler->texture, repeating, at, lanes, false, false, false);
    } else {
        find_footprints(found, sampler->texture, clamped, at, lanes, false, false, false);
    }
}
