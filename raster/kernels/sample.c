/* Texturing, a stage at a time over a batch: find every footprint, prefetch them, then filter.
   Lookups in textures of one shape share their footprints. Eight-bit texels are filtered in 16-bit
   integers, a left and a right texel to a lane. */
#include "raster/events.h"
#include "raster/kernels/formats.h"
#include "raster/kernels/kernel.h"

/* How far each lane lies from its quad's first, in texels squared. */
WIDE vf squared_steps(const tw_texture *texture, vf u, vf v) {
    vf du = (u - VF_LANE_OF_FOUR(u, 0)) * (float)texture->width;
    vf dv = (v - VF_LANE_OF_FOUR(v, 0)) * (float)texture->height;
    return vf_clamp(vf_fma(du, du, dv * dv), 0x1p-2F, 0x1p40F);
}

/* From the float's own bits, which are linear between powers of two. */
WIDE vf half_log2(vf value) {
    return vf_from_int((vi)value - (127 << 23)) * 0x1p-24F;
}

/* Unless it is given, it follows from the longer of a quad's two steps. */
WIDE vf level_of_detail(const tw_texture *texture, const tw_coordinates *at, uint32_t i) {
    if (at->level) return vf_load(at->level + i);
    vf squares = squared_steps(texture, vf_load(at->level_u + i), vf_load(at->level_v + i));
    return half_log2(vf_max(VF_LANE_OF_FOUR(squares, 1), VF_LANE_OF_FOUR(squares, 2)));
}

/* Into 0..1. A NaN or an infinity gives 0. */
WIDE vf wrap(tw_wrap mode, vf coordinate) {
    if (mode == TW_WRAP_REPEAT) return vf_max(coordinate - vf_floor(coordinate), vf_splat(0));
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

WIDE Axis find_axis(tw_wrap mode, vf wrapped, vi texels, bool any_nearest, vmask nearest) {
    vf size = vf_from_int(texels), position = vf_fma(wrapped, size, vf_splat(-0.5F));
    if (any_nearest)
        position = vf_select(nearest, vf_min(vf_floor(wrapped * size), size - 1), position);
    if (mode != TW_WRAP_REPEAT) position = vf_min(vf_max(position, vf_splat(0)), size - 1);
    vf whole = vf_floor(position);
    return (Axis){vi_truncate(whole), position - whole};
}

WIDE vu split_weight(vi weight, vf right_share) {
    vi right = vi_round(vf_from_int(weight) * right_share);
    return (vu)(weight - right) | (vu)right << 16;
}

WIDE void find_footprints(Footprints *found, const tw_texture *texture, tw_sampler sampler,
                          const tw_coordinates *at, uint32_t lanes, bool as_texels) {
    const int32_t last_level = sampler.mip == TW_MIP_NONE ? 0 : (int32_t)texture->level_count - 1;
    const bool any_nearest =
        sampler.minify == TW_FILTER_NEAREST || sampler.magnify == TW_FILTER_NEAREST;
    const int32_t width = (int32_t)texture->width, height = (int32_t)texture->height;
    /* The levels come first, in a loop of their own, which keeps both loops' chains short. */
    tw_lanes details, levels, far_weights;
    uint64_t second_level = 0;
    for (uint32_t i = 0; i < lanes; i += LANES) {
        vf detail = level_of_detail(texture, at, i);
        if (any_nearest) vf_store(details + i, detail);
        detail = vf_clamp(detail, 0, (float)last_level);
        if (sampler.mip == TW_MIP_NEAREST) detail = -vf_floor(0.5F - detail);
        const vi level = vi_truncate(detail),
                 far_weight = vi_round((detail - vf_from_int(level)) * (float)WEIGHT_ONE);
        vi_store(levels + i, level);
        vi_store(far_weights + i, far_weight);
        second_level |= (uint64_t)(mask_bits(vi_less(vi_splat(0), far_weight)) != 0) << i / LANES;
    }
    for (uint32_t i = 0; i < lanes; i += LANES) {
        const vmask minified =
            vf_less(vf_splat(0), any_nearest ? vf_load(details + i) : vf_splat(0));
        const vmask nearest =
            (minified & mask_from_bits(sampler.minify == TW_FILTER_NEAREST ? ALL_LANES : 0)) |
            (mask_not(minified) &
             mask_from_bits(sampler.magnify == TW_FILTER_NEAREST ? ALL_LANES : 0));
        vi level = vi_load(levels + i);
        const vi far_weight = vi_load(far_weights + i);
        const bool two_levels = second_level >> i / LANES & 1;
        vf u = wrap(sampler.wrap_u, vf_load(at->u + i)),
           v = wrap(sampler.wrap_v, vf_load(at->v + i));
        _Pragma("GCC unroll 2") for (int k = 0; k < 2; k++) {
            if (k == 1 && !two_levels) break;
            if (k == 1) level = vi_min(level + 1, vi_splat(last_level));
            vi columns = vi_max(width >> level, vi_splat(1)),
               rows = vi_max(height >> level, vi_splat(1));
            Axis across = find_axis(sampler.wrap_u, u, columns, any_nearest, nearest);
            Axis down = find_axis(sampler.wrap_v, v, rows, any_nearest, nearest);
            vi weight = k ? far_weight : WEIGHT_ONE - far_weight;
            vi lower_weight = vi_round(vf_from_int(weight) * down.share);
            vu_store(found->weights[k][0] + i, split_weight(weight - lower_weight, across.share));
            vu_store(found->weights[k][1] + i, split_weight(lower_weight, across.share));
            if (as_texels) {
                vi_store(found->x[k] + i, across.texel);
                vi_store(found->y[k] + i, down.texel);
                vi_store(found->level[k] + i, level);
                continue;
            }
            vi stride = ROW_STRIDE(columns);
            vi upper = vi_lookup(texture->level_start, level) + down.texel * stride + across.texel;
            vi_store(found->upper[k] + i, upper);
            vi_store(found->lower[k] + i, upper + stride);
        }
    }
    found->second_level = second_level;
}

WIDE uint32_t levels_needed(const Footprints *found, uint32_t lane) {
    return 1 + (uint32_t)(found->second_level >> lane / LANES & 1);
}

/* Starts the batch's cache misses together. A quad's texels lie mostly in these lines. */
static void prefetch(const Footprints *found, const tw_texture *texture, uint32_t lanes) {
    const uint32_t *texels = texture->storage;
    for (uint32_t i = 0; i < lanes; i += LANES) {
        for (uint32_t k = 0; k < levels_needed(found, i); k++) {
            for (uint32_t quad = i; quad < i + LANES; quad += 4) {
                __builtin_prefetch(texels + found->upper[k][quad]);
                __builtin_prefetch(texels + found->lower[k][quad + 3]);
            }
        }
    }
}

/* A texel's place along one axis of a compressed level. */
typedef struct BlockAxis {
    vi block, within;
} BlockAxis;

/* Half a texel of slack makes the multiplication an exact division. */
WIDE vi divide_texels(vi texels, int32_t side) {
    return vi_truncate((vf_from_int(texels) + 0.5F) * (1 / (float)side));
}

WIDE BlockAxis find_block_axis(vi texel, vi size, int32_t side) {
    texel = vi_select(vi_less(texel, vi_splat(0)), size - 1,
                      vi_select(vi_less(texel, size), texel, vi_splat(0)));
    vi block = divide_texels(texel, side);
    return (BlockAxis){block, texel - block * side};
}

/* Decodes a vector's pairs of one row, and lays them out as vu_load_pairs reads them. */
static void stage_pairs(Worker *worker, const tw_texture *texture, uint32_t first, uint32_t k,
                        uint32_t row, uint32_t *pairs) {
    const Footprints *found = &worker->shading.footprints;
    BlockCache *cache = &worker->block_cache;
    const tw_compression compression = texture->compression;
    const int32_t block_width = compression.block_width;
    const vi level = vi_load(found->level[k] + first);
    const vi width = vi_max((int32_t)texture->width >> level, vi_splat(1)),
             height = vi_max((int32_t)texture->height >> level, vi_splat(1));
    const BlockAxis down = find_block_axis(vi_load(found->y[k] + first) + (int32_t)row, height,
                                           compression.block_height);
    const vi row_start = vi_lookup(texture->level_start, level) +
                         down.block * (divide_texels(width - 1, block_width) + 1);
    /* Neighboring blocks, levels and textures fall in different entries. */
    const vu row_entry = (vu)(down.block * 21 + level * 389) +
                         ((uint32_t)((uintptr_t)texture >> 4) * 0x9E3779B1U >> 16);
    const uint8_t *storage = texture->storage;
    const size_t block_bytes = texture->block_bytes;
    for (size_t side = 0; side < 2; side++) {
        const BlockAxis across =
            find_block_axis(vi_load(found->x[k] + first) + (int32_t)side, width, block_width);
        uint32_t blocks[LANES], entries[LANES], texels[LANES];
        vi_store(blocks, row_start + across.block);
        vu_store(entries, (row_entry + (vu)across.block) % BLOCK_CACHE_ENTRIES);
        vi_store(texels, down.within * block_width + across.within);
        for (size_t i = 0; i < LANES; i++) {
            const uint8_t *source = storage + blocks[i] * block_bytes;
            if (__builtin_expect(cache->sources[entries[i]] != source, 0)) {
                cache->sources[entries[i]] = source;
                codec_decode_block(compression, texture->format, source, cache->texels[entries[i]]);
            }
            pairs[2 * i + side] = cache->texels[entries[i]][texels[i]];
        }
    }
}

WIDE void filter_bytes(Worker *worker, const tw_texture *texture, uint32_t channels, bool srgb,
                       bool compressed, tw_lanes *out, uint32_t lanes) {
    static const int32_t staged_offsets[16] = {0,  2,  4,  6,  8,  10, 12, 14,
                                               16, 18, 20, 22, 24, 26, 28, 30};
    const Footprints *found = &worker->shading.footprints;
    const uint32_t *texels = texture->storage;
    for (uint32_t i = 0; i < lanes; i += LANES) {
        vi sums[4] = {0};
        for (uint32_t k = 0, levels = levels_needed(found, i); k < levels; k++) {
            _Pragma("GCC unroll 2") for (uint32_t row = 0; row < 2; row++) {
                vu halves[2];
                if (compressed) {
                    uint32_t pairs[2 * LANES];
                    stage_pairs(worker, texture, i, k, row, pairs);
                    vu_load_pairs(pairs, staged_offsets, &halves[0], &halves[1]);
                } else {
                    vu_load_pairs(texels, (row ? found->lower[k] : found->upper[k]) + i, &halves[0],
                                  &halves[1]);
                }
                vh weights = (vh)vu_load(found->weights[k][row] + i);
                _Pragma("GCC unroll 4") for (uint32_t c = 0; c < 4; c++) {
                    if (!(channels >> c & 1)) continue;
                    vu two = halves[c / 2];
                    /* `two` has two channels of the left texel in its low half, and of the right
 one in its high half. One channel of both is kept, as it is or, for sRGB, times 128. */
                    vh pair = srgb && c < 3
                                  ? srgb_to_linear((vh)((c & 1 ? two >> 1 : two << 7) & 0x7F807F80))
                                  : (vh)((c & 1 ? two >> 8 : two) & 0x00FF00FF);
                    sums[c] += vh_dot(pair, weights);
                }
            }
        }
        for (uint32_t c = 0; c < 4; c++) {
            float one = srgb && c < 3 ? (float)FIXED_ONE * WEIGHT_ONE : 255.0F * WEIGHT_ONE;
            if (channels >> c & 1) vf_store(out[c] + i, vf_from_int(sums[c]) * (1 / one));
        }
    }
}

/* For the formats with more than eight bits a channel. */
static void filter_floats(const Footprints *found, const tw_texture *texture,
                          const tw_lookup *lookup, uint32_t lanes) {
    const uint32_t *texels = texture->storage;
    const size_t words = texture->texel_words;
    for (uint32_t i = 0; i < lanes; i += LANES) {
        vf sums[4] = {0};
        for (uint32_t tap = 0; tap < 4 * levels_needed(found, i); tap++) {
            uint32_t k = tap / 4, row = tap / 2 % 2, side = tap % 2;
            const int32_t *offsets = (row ? found->lower[k] : found->upper[k]) + i;
            vu gathered[2] = {0};
            for (size_t w = 0; w < words; w++) {
                for (int lane = 0; lane < LANES; lane++) {
                    gathered[w][lane] = texels[((size_t)offsets[lane] + side) * words + w];
                }
            }
            vf color[4];
            decode(texture->format, gathered, color);
            vu weight = vu_load(found->weights[k][row] + i) >> 16 * side & 0xFFFF;
            vf share = vf_from_int((vi)weight) * (1.0F / WEIGHT_ONE);
            for (int c = 0; c < 4; c++) {
                sums[c] = vf_select(vu_equal(weight, vu_splat(0)), sums[c],
                                    vf_fma(color[c], share, sums[c]));
            }
        }
        EACH_BIT (c, lookup->channels & TW_RGBA) vf_store(lookup->out[c] + i, sums[c]);
    }
}

/* The usual lookups get loops of their own. */
static void filter(Worker *worker, const tw_texture *texture, const tw_lookup *lookup,
                   uint32_t lanes) {
    const uint32_t channels = lookup->channels;
    const bool srgb = texture->format == TW_FORMAT_RGBA8_SRGB;
    if (texture->compression.codec) {
        filter_bytes(worker, texture, channels, srgb, true, lookup->out, lanes);
    } else if (!format_is_8_bit(texture->format)) {
        filter_floats(&worker->shading.footprints, texture, lookup, lanes);
    } else if (channels == TW_ALPHA) {
        filter_bytes(worker, texture, TW_ALPHA, false, false, lookup->out, lanes);
    } else if (srgb && channels == TW_RGB) {
        filter_bytes(worker, texture, TW_RGB, true, false, lookup->out, lanes);
    } else if (srgb && channels == TW_RGBA) {
        filter_bytes(worker, texture, TW_RGBA, true, false, lookup->out, lanes);
    } else if (srgb) {
        filter_bytes(worker, texture, channels, true, false, lookup->out, lanes);
    } else if (channels == TW_RGBA) {
        filter_bytes(worker, texture, TW_RGBA, false, false, lookup->out, lanes);
    } else if (channels == (TW_GREEN | TW_BLUE)) {
        filter_bytes(worker, texture, TW_GREEN | TW_BLUE, false, false, lookup->out, lanes);
    } else if (channels == TW_RGB) {
        filter_bytes(worker, texture, TW_RGB, false, false, lookup->out, lanes);
    } else {
        filter_bytes(worker, texture, channels, false, false, lookup->out, lanes);
    }
}

static bool same_footprints(const tw_binding *a, const tw_binding *b) {
    return a->texture->width == b->texture->width && a->texture->height == b->texture->height &&
           a->texture->level_count == b->texture->level_count &&
           !a->texture->compression.codec == !b->texture->compression.codec &&
           memcmp(&a->sampler, &b->sampler, sizeof a->sampler) == 0;
}

static __attribute__((noinline)) void locate_as_texels(Footprints *found, const tw_binding *binding,
                                                       const tw_coordinates *at, uint32_t lanes) {
    find_footprints(found, binding->texture, binding->sampler, at, lanes, true);
}

static void locate(Footprints *found, const tw_binding *binding, const tw_coordinates *at,
                   uint32_t lanes) {
    static const tw_sampler usual = {0},
                            clamped = {.wrap_u = TW_WRAP_CLAMP, .wrap_v = TW_WRAP_CLAMP};
    if (binding->texture->compression.codec) {
        locate_as_texels(found, binding, at, lanes);
    } else if (memcmp(&binding->sampler, &usual, sizeof usual) == 0) {
        find_footprints(found, binding->texture, usual, at, lanes, false);
    } else if (memcmp(&binding->sampler, &clamped, sizeof clamped) == 0) {
        find_footprints(found, binding->texture, clamped, at, lanes, false);
    } else {
        find_footprints(found, binding->texture, binding->sampler, at, lanes, false);
    }
}

static void sample_once(const tw_fragment_batch *batch, const tw_coordinates *at,
                        const tw_lookup *lookups, uint32_t count) {
    Worker *worker = batch->internal;
    ShadingScratch *scratch = &worker->shading;
    const tw_draw *draw = scratch->draw->desc;
    for (uint32_t first = 0, end; first < count; first = end) {
        end = first + 1;
        if (lookups[first].binding >= draw->texture_count) {
            EACH_BIT (c, lookups[first].channels & TW_RGBA)
                memset(lookups[first].out[c], 0, sizeof(tw_lanes));
            continue;
        }
        const tw_binding *leader = &draw->textures[lookups[first].binding];
        while (end < count && lookups[end].binding < draw->texture_count &&
               same_footprints(leader, &draw->textures[lookups[end].binding])) {
            end++;
        }
        if (LISTENS(worker->pass, texels_read)) {
            locate_as_texels(&scratch->footprints, leader, at, batch->lanes);
            announce_texels(worker, lookups + first, end - first);
        }
        locate(&scratch->footprints, leader, at, batch->lanes);
        /* A small texture stays in the cache by itself. */
        const bool misses = !leader->texture->compression.codec &&
                            leader->texture->width * leader->texture->height > 256 * 256;
        for (uint32_t i = first; misses && i < end; i++) {
            prefetch(&scratch->footprints, draw->textures[lookups[i].binding].texture,
                     batch->lanes);
        }
        for (uint32_t i = first; i < end; i++) {
            filter(batch->internal, draw->textures[lookups[i].binding].texture, &lookups[i],
                   batch->lanes);
        }
    }
}

/* Anisotropic filtering: taps along the longer of a quad's two steps, each from the level that fits
   the shorter one. A quad's result does not depend on how many taps the others need. */
typedef struct Taps {
    tw_lanes count, step_u, step_v, level;
    uint32_t most;
} Taps;

static void plan_taps(Taps *taps, const tw_binding *binding, const tw_coordinates *at,
                      uint32_t lanes) {
    vf most = vf_splat(1);
    for (uint32_t i = 0; i < lanes; i += LANES) {
        vf u = vf_load(at->level_u + i), v = vf_load(at->level_v + i);
        vf du = u - VF_LANE_OF_FOUR(u, 0), dv = v - VF_LANE_OF_FOUR(v, 0),
           squares = squared_steps(binding->texture, u, v);
        vf across = VF_LANE_OF_FOUR(squares, 1), down = VF_LANE_OF_FOUR(squares, 2),
           longest = vf_max(across, down);
        vf ratio = vf_sqrt(longest / vf_max(vf_min(across, down), vf_splat(1)));
        vf count = vf_clamp(vf_floor(ratio + 0.75F), 1, (float)binding->sampler.anisotropy);
        vmask sideways = vf_less(down, across), single = vf_less(count, vf_splat(2));
        vf_store(taps->count + i, count);
        vf_store(
            taps->step_u + i,
            vf_select(single, vf_splat(0),
                      vf_select(sideways, VF_LANE_OF_FOUR(du, 1), VF_LANE_OF_FOUR(du, 2)) / count));
        vf_store(
            taps->step_v + i,
            vf_select(single, vf_splat(0),
                      vf_select(sideways, VF_LANE_OF_FOUR(dv, 1), VF_LANE_OF_FOUR(dv, 2)) / count));
        vf_store(taps->level + i, half_log2(longest / (count * count)));
        most = vf_max(count, most);
    }
    taps->most = (uint32_t)vf_max_within_fours(vf_max_of_fours(most))[0];
}

static void sample_along_axis(const tw_fragment_batch *batch, const tw_binding *binding,
                              const tw_coordinates *at, const tw_lookup *lookup) {
    Taps taps;
    tw_lanes u, v, texels[4];
    plan_taps(&taps, binding, at, batch->lanes);
    for (uint32_t tap = 0; tap < taps.most; tap++) {
        const vf number = vf_splat((float)tap);
        for (uint32_t i = 0; i < batch->lanes; i += LANES) {
            vf last = vf_load(taps.count + i) - 1, offset = vf_min(number, last) - last * 0.5F;
            vf_store(u + i, vf_fma(vf_load(taps.step_u + i), offset, vf_load(at->u + i)));
            vf_store(v + i, vf_fma(vf_load(taps.step_v + i), offset, vf_load(at->v + i)));
        }
        sample_once(batch, &(tw_coordinates){u, v, NULL, NULL, taps.level},
                    &(tw_lookup){lookup->binding, lookup->channels, texels}, 1);
        EACH_BIT (c, lookup->channels & TW_RGBA) {
            for (uint32_t i = 0; i < batch->lanes; i += LANES) {
                vf count = vf_load(taps.count + i),
                   sum = tap ? vf_load(lookup->out[c] + i) : vf_splat(0);
                sum = vf_select(vf_less(number, count), sum + vf_load(texels[c] + i), sum);
                vf_store(lookup->out[c] + i, tap + 1 == taps.most ? sum / count : sum);
            }
        }
    }
}

static tw_coordinates with_defaults(tw_coordinates at) {
    static const tw_lanes zeros;
    if (!at.u) at.u = zeros;
    if (!at.v) at.v = zeros;
    if (!at.level_u) at.level_u = at.u;
    if (!at.level_v) at.level_v = at.v;
    return at;
}

void KERNEL(sample)(const tw_fragment_batch *batch, const tw_coordinates *given,
                    const tw_lookup *lookups, uint32_t count) {
    const tw_coordinates complete = with_defaults(*given), *at = &complete;
    const tw_draw *draw = ((Worker *)batch->internal)->shading.draw->desc;
    uint32_t first = 0;
    for (uint32_t i = 0; i < count && !at->level; i++) {
        if (lookups[i].binding >= draw->texture_count ||
            draw->textures[lookups[i].binding].sampler.anisotropy < 2)
            continue;
        sample_once(batch, at, lookups + first, i - first);
        sample_along_axis(batch, &draw->textures[lookups[i].binding], at, &lookups[i]);
        first = i + 1;
    }
    sample_once(batch, at, lookups + first, count - first);
}
