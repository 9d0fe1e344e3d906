/* A quicker way through a lookup, for whole blocks in a texture that is not minified. A vector's
   texels then lie in one small window, from which a shuffle picks them. It gives the bits of the
   usual way, which takes over if any lane turns out to lie outside its window. */
#include "raster/kernels/axes.h"
#include "raster/kernels/bytes.h"

enum { VECTORS = TW_BATCH_LANES / LANES };

/* A vector's top right and bottom left lanes. */
enum { RIGHT_LANE = LANES > 4 ? 5 : 1, BOTTOM_LANE = LANES > 8 ? 10 : 2 };

/* A linear filter needs the next row, and one more where rounding puts its lanes on both sides of a
   texel's center. It finds them in a second window, this much lower. */
enum { LINEAR_ROWS = 2 };

typedef struct Windows {
    _Alignas(CACHE_LINE) int32_t starts[VECTORS]; /* in the texture's storage */
    uint32_t corners[VECTORS];                    /* their columns and rows, as two halves */
} Windows;

WIDE vh halves_of(vi low, vi high) {
    return (vh)(((vu)low & 0xFFFF) | (vu)high << 16);
}

/* How many texels the first vector spans along one axis. */
WIDE float span_of(const float *coordinates, uint32_t texels) {
    return (tw_abs(coordinates[RIGHT_LANE] - coordinates[0]) +
            tw_abs(coordinates[BOTTOM_LANE] - coordinates[0])) *
           (float)texels;
}

/* The first texel of each vector's window along one axis. Each is taken to have its least
   coordinate at the same corner as the batch's first vector. */
static __attribute__((noinline)) void find_window_edges(const float *coordinates, uint8_t mode,
                                                        int32_t texels, int32_t window_size,
                                                        bool nearest, int32_t *edges) {
    const uint32_t corner = (coordinates[RIGHT_LANE] < coordinates[0] ? RIGHT_LANE : 0U) +
                            (coordinates[BOTTOM_LANE] < coordinates[0] ? BOTTOM_LANE : 0U);
    const float *quads = coordinates + (corner & ~3U);
    for (size_t first = 0; first < VECTORS; first += LANES, quads += LANES * LANES) {
        vf lanes[4];
        UNROLLED for (size_t k = 0; k < 4; k++) {
            const float *sources[FOURS];
            UNROLLED for (size_t q = 0; q < FOURS; q++) sources[q] = quads + (4 * q + k) * LANES;
            lanes[k] = vf_load_fours(sources, 0);
        }
        vf_transpose_fours(lanes);
        const vf least = corner & 2   ? (corner & 1 ? lanes[3] : lanes[2])
                         : corner & 1 ? lanes[1]
                                      : lanes[0];
        const Axis axis = find_in_level(mode == TW_WRAP_CLAMP ? TW_WRAP_CLAMP : TW_WRAP_REPEAT,
                                        false, least, vi_splat(texels), nearest);
        const vi edge = nearest ? axis.texel
                                : vi_select(vf_less(axis.share, vf_splat(1.0F / 64)),
                                            axis.texel - 1, axis.texel);
        /* A window is read whole, so it must stay within the texture and its border. */
        vi_store(edges + first,
                 vi_max(vi_min(edge, vi_splat(texels + 1 - window_size)), vi_splat(-1)));
    }
}

/* The tile below this batch on the screen comes soon. This fetches the rows that carry on from the
   batch's own, which the CPU does not foresee. */
WIDE void prefetch_beyond(const Windows *windows, const uint32_t *texels, ptrdiff_t stride) {
    const ptrdiff_t last = windows->starts[VECTORS - 1],
                    step = last < windows->starts[0] ? -stride : stride;
    const uint32_t *row =
        texels + last + WINDOW_COLUMNS / 2 + (step < 0 ? step : WINDOW_ROWS * step);
    _Pragma("GCC unroll 16") for (ptrdiff_t i = 0; i < TILE_SIZE; i++)
        __builtin_prefetch(row + i * step, 0, 2);
}

WIDE vu pick_from_two(const uint32_t *corner, ptrdiff_t stride, vi index) {
    return vu_select(vi_less(index, vi_splat(WINDOW_ROWS * WINDOW_COLUMNS)),
                     vu_load_window(corner, stride, index),
                     vu_load_window(corner + LINEAR_ROWS * stride, stride,
                                    index - LINEAR_ROWS * WINDOW_COLUMNS));
}

WIDE int32_t rows_read(bool nearest) {
    return WINDOW_ROWS + (nearest ? 0 : LINEAR_ROWS);
}

WIDE void find_windows(Windows *windows, const tw_texture *texture, const tw_coordinates *at,
                       uint8_t mode, bool nearest) {
    _Alignas(CACHE_LINE) int32_t lefts[VECTORS], tops[VECTORS];
    find_window_edges(at->u, mode, (int32_t)texture->width, WINDOW_COLUMNS, nearest, lefts);
    find_window_edges(at->v, mode, (int32_t)texture->height, rows_read(nearest), nearest, tops);
    for (size_t i = 0; i < VECTORS; i += LANES) {
        const vi left = vi_load(lefts + i), top = vi_load(tops + i);
        vi_store(windows->starts + i,
                 texture->level_start[0] + top * ROW_STRIDE((int32_t)texture->width) + left);
        vu_store(windows->corners + i, (vu)halves_of(left, top));
    }
}

WIDE bool read_windows(const Windows *windows, const tw_texture *texture, const tw_coordinates *at,
                       uint8_t mode, bool nearest, bool srgb, uint32_t channels, ByteOutputs outs) {
    const int32_t width = (int32_t)texture->width, height = (int32_t)texture->height,
                  stride = ROW_STRIDE(width), rows = rows_read(nearest), next = !nearest;
    const uint32_t *texels = (const uint32_t *)texture->storage;
    const float *u = at->u, *v = at->v;
    const vh room = halves_of(vi_splat(WINDOW_COLUMNS - 1 - next), vi_splat(rows - 1 - next));
    vh excess = vh_splat(0);
    /* Two short loops overlap their long chains of steps better than one. */
    tw_lanes indices, weights[2];
    for (size_t vector = 0, i = 0; vector < VECTORS; vector++, i += LANES) {
        const Axis across = find_in_level(mode, false, vf_load(u + i), vi_splat(width), nearest),
                   down = find_in_level(mode, false, vf_load(v + i), vi_splat(height), nearest);
        const vh within =
            halves_of(across.texel, down.texel) - (vh)vu_splat(windows->corners[vector]);
        excess |= vh_excess(within, room);
        vi_store(indices + i, vh_dot(within, halves_of(vi_splat(1), vi_splat(WINDOW_COLUMNS))));
        if (nearest) continue;
        vu shares[2];
        weigh_rows(vi_splat(WEIGHT_ONE), across, down, shares);
        for (int row = 0; row < 2; row++) vu_store(weights[row] + i, shares[row]);
    }
    if (mask_bits(vu_equal((vu)excess, vu_splat(0))) != ALL_LANES) return false;
    for (size_t vector = 0, i = 0; vector < VECTORS; vector++, i += LANES) {
        const uint32_t *corner = texels + windows->starts[vector];
        const vi index = vi_load(indices + i);
        if (nearest) {
            store_texels(vu_load_window(corner, stride, index), channels, srgb, outs, i);
            continue;
        }
        vu halves[2];
        vi sums[4] = {0};
        UNROLLED for (int32_t row = 0; row < 2; row++) {
            const vi left = index + row * WINDOW_COLUMNS;
            join_pair(pick_from_two(corner, stride, left), pick_from_two(corner, stride, left + 1),
                      halves);
            add_pair(halves, vu_load(weights[row] + i), channels, srgb, sums);
        }
        store_sums(sums, channels, srgb, outs, i);
    }
    return true;
}

/* The usual lookups get loops of their own. */
WIDE bool read_channels(const Windows *windows, const Sampler *sampler, const tw_coordinates *at,
                        uint8_t mode, bool nearest, uint32_t channels, ByteOutputs outs) {
    const tw_texture *texture = sampler->texture;
    if (format_is_srgb(texture->format))
        return read_windows(windows, texture, at, mode, nearest, true, channels, outs);
    if (channels == TW_RGBA)
        return read_windows(windows, texture, at, mode, nearest, false, TW_RGBA, outs);
    if (channels == TW_RGB)
        return read_windows(windows, texture, at, mode, nearest, false, TW_RGB, outs);
    return read_windows(windows, texture, at, mode, nearest, false, channels, outs);
}

bool KERNEL(sample_windows)(ShadingScratch *scratch, const Sampler *sampler,
                            const tw_coordinates *at, const tw_lookup *lookup) {
    const tw_texture *texture = sampler->texture;
    if (!(span_of(at->u, texture->width) < WINDOW_COLUMNS - 2 &&
          span_of(at->v, texture->height) < WINDOW_ROWS - 0.5F))
        return false;
    const uint32_t channels = channels_by_byte(
        texture->format, lookup->channels & TW_RGBA & ~(uint32_t)sampler->constant_channels);
    const ByteOutputs outs = outputs_by_byte(texture->format, lookup->out);
    const bool nearest = sampler->addressing.magnify == TW_FILTER_NEAREST;
    Windows windows;
    find_windows(&windows, texture, at, sampler->addressing.wrap[0], nearest);
    /* A filter's other taps lie close to its first, and would fetch the same lines. */
    if (texture->width * texture->height > CACHED_TEXELS && scratch->prefetched != texture)
        prefetch_beyond(&windows, (const uint32_t *)texture->storage, ROW_STRIDE(texture->width));
    scratch->prefetched = texture;
    const bool clamps = sampler->addressing.wrap[0] == TW_WRAP_CLAMP;
    EACH_BIT (c, lookup->channels & sampler->constant_channels)
        swizzle_channel(texture, c, lookup->out, lookup->out[c], TW_BATCH_LANES);
    if (nearest)
        return clamps ? read_channels(&windows, sampler, at, TW_WRAP_CLAMP, true, channels, outs)
                      : read_channels(&windows, sampler, at, TW_WRAP_REPEAT, true, channels, outs);
    return clamps ? read_channels(&windows, sampler, at, TW_WRAP_CLAMP, false, channels, outs)
                  : read_channels(&windows, sampler, at, TW_WRAP_REPEAT, false, channels, outs);
}
