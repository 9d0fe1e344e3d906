/* The lookups that filter: each finds every footprint, prefetches them, and then filters. Lookups
   in textures of one shape share their footprints. */
#include "raster/decoded_copy.h"
#include "raster/kernels/texturing.h"

/* Whether a sampler's texels are worth fetching ahead. */
WIDE bool misses_cache(const Sampler *sampler) {
    return !sampler->by_texel && sampler->texture->width * sampler->texture->height > CACHED_TEXELS;
}

/* For Footprints.upcoming. */
WIDE const uint32_t *words_to_prefetch(const Sampler *sampler) {
    return misses_cache(sampler) && sampler->texture->element_bytes == 4
               ? (const uint32_t *)sampler->texture->storage
               : NULL;
}

/* For texels of any other size, this starts the batch's cache misses together. */
static void prefetch_batch(const Footprints *found, const tw_texture *texture, uint32_t lanes) {
    for (uint32_t i = 0; i < lanes; i += LANES) {
        for (uint32_t k = 0; k < levels_needed(found, i); k++)
            prefetch_texels(found, texture->storage, texture->element_bytes, k, i);
    }
}

/* `leader` finds the footprints, and each lookup's own sampler filters them. */
static void sample_together(const TextureUnit *unit, const Sampler *leader,
                            const tw_coordinates *at, Footprint kind, const tw_lookup *lookups,
                            uint32_t count) {
    Footprints *found = &unit->worker->footprints;
    if (unit->announces) {
        KERNEL(locate)(unit, leader, at, kind, true);
        announce_texels(unit, lookups, count);
    }
    found->upcoming = words_to_prefetch(leader);
    KERNEL(locate)(unit, leader, at, kind, leader->by_texel);
    for (uint32_t i = 0; i < count; i++) {
        const Sampler *sampler = &unit->samplers[lookups[i].binding];
        if (sampler->texture->compression.codec)
            decoded_copy_count_lookups(sampler->texture, unit->lanes);
        if (misses_cache(sampler) && !words_to_prefetch(sampler))
            prefetch_batch(found, sampler->texture, unit->lanes);
        found->upcoming =
            i + 1 < count ? words_to_prefetch(&unit->samplers[lookups[i + 1].binding]) : NULL;
        KERNEL(filter)(unit, sampler, at->reference, &lookups[i]);
    }
}

/* Whether the plain footprints can be found from these coordinates. */
static bool are_plain(const Sampler *sampler, const tw_coordinates *at) {
    return (sampler->locator == LOCATE_ONE_LEVEL || (!at->bias && !at->across[0])) &&
           !(at->offset[0] | at->offset[1]);
}

void KERNEL(sample_once)(const TextureUnit *unit, const Sampler *sampler, const tw_coordinates *at,
                         const tw_lookup *lookup, uint32_t count) {
    if (sampler->locator != LOCATE_GENERAL && are_plain(sampler, at)) {
        sample_together(unit, sampler, at, FOOTPRINT_PLAIN, lookup, count);
        return;
    }
    tw_lanes levels, farther[4];
    KERNEL(find_levels)(sampler, at, unit->lanes, NULL, levels);
    tw_coordinates leveled = *at;
    leveled.level = levels;
    sample_together(unit, sampler, &leveled, FOOTPRINT_GENERAL, lookup, 1);
    const Addressing *addressing = &sampler->addressing;
    if (sampler->texture->shape != TW_SHAPE_3D ||
        (addressing->magnify == TW_FILTER_NEAREST && addressing->minify == TW_FILTER_NEAREST))
        return;
    sample_together(unit, sampler, &leveled, FOOTPRINT_FARTHER_SLICE,
                    &(tw_lookup){lookup->binding, lookup->channels, farther}, 1);
    EACH_BIT (c, lookup->channels & TW_RGBA) {
        for (uint32_t i = 0; i < unit->lanes; i += LANES) {
            /* The two shares of 8-bit texels are rounded apart, and could add up to more than 1. */
            const vf sum = vf_load(lookup->out[c] + i) + vf_load(farther[c] + i);
            vf_store(lookup->out[c] + i,
                     sampler->in_integers ? vf_min(sum, vf_splat(1)) : with_fixed_nan(sum));
        }
    }
}

static __attribute__((noinline)) void sample_any_shape(const TextureUnit *unit,
                                                       const Sampler *sampler,
                                                       const tw_coordinates *given,
                                                       const tw_lookup *lookup) {
    Flattened room;
    tw_coordinates at = *given;
    KERNEL(flatten)(sampler->texture, &at, &room, unit->lanes);
    if (sampler->anisotropic && !at.level) {
        KERNEL(sample_along_axis)(unit, sampler, &at, lookup, 1);
    } else {
        KERNEL(sample_once)(unit, sampler, &at, lookup, 1);
    }
}

static __attribute__((noinline)) void sample_alone(const TextureUnit *unit, const Sampler *sampler,
                                                   const tw_coordinates *at,
                                                   const tw_lookup *lookup) {
    tw_lanes stored[4];
    const tw_texture *texture = sampler->texture;
    const bool moves = sampler->moved_channels;
    const tw_lookup unswizzled = {lookup->binding,
                                  moves ? channels_before_swizzle(texture, lookup->channels)
                                        : lookup->channels & ~(uint32_t)sampler->constant_channels,
                                  moves ? stored : lookup->out};
    if (sampler->locator != LOCATE_GENERAL && !sampler->anisotropic && are_plain(sampler, at)) {
        sample_together(unit, sampler, at, FOOTPRINT_PLAIN, &unswizzled, 1);
    } else {
        sample_any_shape(unit, sampler, at, &unswizzled);
    }
    EACH_BIT (c, lookup->channels & (moves ? TW_RGBA : sampler->constant_channels))
        swizzle_channel(texture, c, stored, lookup->out[c], unit->lanes);
}

/* It copies field by field, since a wide load would stall on the caller's narrow stores. */
WIDE void fill_in_defaults(const TextureUnit *unit, const tw_coordinates *given,
                           tw_coordinates *at) {
    at->u = given->u ? given->u : ZERO_LANES;
    at->v = given->v ? given->v : ZERO_LANES;
    at->w = given->w ? given->w : ZERO_LANES;
    at->level_u = given->level_u ? given->level_u : at->u;
    at->level_v = given->level_v ? given->level_v : at->v;
    at->level_w = given->level_w ? given->level_w : at->w;
    at->layer = given->layer;
    at->reference = given->reference;
    at->bias = given->bias;
    bool has_gradients = false;
    UNROLLED for (int k = 0; k < 3; k++) has_gradients |= given->across[k] || given->down[k];
    const float *no_gradient = has_gradients ? ZERO_LANES : NULL;
    UNROLLED for (int k = 0; k < 3; k++) {
        at->across[k] = given->across[k] ? given->across[k] : no_gradient;
        at->down[k] = given->down[k] ? given->down[k] : no_gradient;
        at->offset[k] = given->offset[k];
    }
    at->level = given->level || has_gradients || unit->live ? given->level : ZERO_LANES;
}

/* NULL if the binding cannot be filtered. */
static const Sampler *filtering_sampler(const TextureUnit *unit, uint32_t binding) {
    const Sampler *sampler = sampler_at(unit, binding);
    return sampler && sampler->locator != LOCATE_NOTHING ? sampler : NULL;
}

/* Returns how many lookups it has done, from the first on. */
WIDE uint32_t try_windows(const TextureUnit *unit, const tw_coordinates *at,
                          const tw_lookup *lookups, uint32_t count) {
    if (!unit->whole_blocks || unit->count < TW_BATCH_LANES || unit->announces || !at->u ||
        !at->v || at->offset[0] | at->offset[1])
        return 0;
    for (uint32_t i = 0; i < count; i++) {
        const Sampler *sampler = sampler_at(unit, lookups[i].binding);
        if (!sampler || !sampler->reads_windows ||
            !KERNEL(sample_windows)(&unit->worker->shading, sampler, at, &lookups[i]))
            return i;
    }
    return count;
}

void KERNEL(sample)(const tw_texture_unit *textures, const tw_coordinates *given,
                    const tw_lookup *lookups, uint32_t count) {
    const TextureUnit *unit = unit_of(textures);
    const uint32_t done = try_windows(unit, given, lookups, count);
    if (done == count) return;
    tw_coordinates at;
    fill_in_defaults(unit, given, &at);
    for (uint32_t first = done, end; first < count; first = end) {
        const Sampler *leader = filtering_sampler(unit, lookups[first].binding);
        end = first + 1;
        if (!leader) {
            clear_lookup(&lookups[first]);
        } else if (leader->footprint_key && are_plain(leader, &at) &&
                   !(leader->anisotropic && unit->announces)) {
            const uint32_t limit =
                leader->anisotropic ? min_uint(first + MOST_ALONG_AXIS, count) : count;
            while (end < limit && lookups[end].binding < unit->sampler_count &&
                   unit->samplers[lookups[end].binding].footprint_key == leader->footprint_key)
                end++;
            if (leader->anisotropic && !at.level) {
                KERNEL(sample_along_axis)(unit, leader, &at, lookups + first, end - first);
            } else {
                sample_together(unit, leader, &at, FOOTPRINT_PLAIN, lookups + first, end - first);
            }
        } else {
            sample_alone(unit, leader, &at, &lookups[first]);
        }
    }
}

/* The centers of the texels before, or after, each coordinate. */
static void center_on_texels(const float *coordinates, uint32_t texels, bool after, uint32_t lanes,
                             float *centers) {
    const vf size = vf_splat((float)texels);
    for (uint32_t i = 0; i < lanes; i += LANES) {
        const vf before = vf_floor(vf_fma(vf_load(coordinates + i), size, vf_splat(-0.5F)));
        vf_store(centers + i, (before + (after ? 1.5F : 0.5F)) / size);
    }
}

/* Each of the four is a lookup of the nearest texel, at that texel's center. */
void KERNEL(gather)(const tw_texture_unit *textures, const tw_coordinates *given, uint32_t binding,
                    uint32_t channel, tw_lanes *out) {
    const TextureUnit *unit = unit_of(textures);
    const Sampler *sampler = filtering_sampler(unit, binding);
    if (!sampler || channel > 3) {
        clear_lookup(&(tw_lookup){binding, TW_RGBA, out});
        return;
    }
    const tw_texture *texture = sampler->texture;
    Sampler nearest = *sampler;
    nearest.addressing.magnify = TW_FILTER_NEAREST;
    nearest.addressing.unnormalized = false;
    /* A border's addressing leaves a texel outside the face, from where it crosses the seam. */
    if (texture->shape == TW_SHAPE_CUBE)
        nearest.addressing.wrap[0] = nearest.addressing.wrap[1] = TW_WRAP_BORDER;
    Flattened room;
    tw_lanes u, v, stored[4];
    tw_coordinates at;
    fill_in_defaults(unit, given, &at);
    at.level = ZERO_LANES;
    KERNEL(flatten)(texture, &at, &room, unit->lanes);
    tw_coordinates tap = at;
    tap.u = u;
    tap.v = v;
    const tw_lookup lookup = {binding, channels_before_swizzle(texture, 1U << channel), stored};
    for (uint32_t k = 0; k < 4; k++) {
        center_on_texels(at.u, texture->width, k == 1 || k == 2, unit->lanes, u);
        center_on_texels(at.v, texture->height, k < 2, unit->lanes, v);
        sample_together(unit, &nearest, &tap, FOOTPRINT_GENERAL, &lookup, 1);
        swizzle_channel(texture, channel, stored, out[k], unit->lanes);
    }
}

void KERNEL(find_level)(const tw_texture_unit *textures, const tw_coordinates *given,
                        uint32_t binding, tw_lanes *out) {
    const TextureUnit *unit = unit_of(textures);
    const Sampler *sampler = filtering_sampler(unit, binding);
    if (!sampler) {
        clear_lookup(&(tw_lookup){binding, TW_RED | TW_GREEN, out});
        return;
    }
    Flattened room;
    Taps taps;
    tw_coordinates at;
    fill_in_defaults(unit, given, &at);
    KERNEL(flatten)(sampler->texture, &at, &room, unit->lanes);
    if (sampler->anisotropic && !at.level) {
        KERNEL(plan_taps)(&taps, sampler, &at, unit->lanes);
        at.level = taps.level;
    }
    KERNEL(find_levels)(sampler, &at, unit->lanes, out[1], out[0]);
    const int32_t last_level = last_level_read(sampler->texture, sampler->addressing);
    for (uint32_t i = 0; i < unit->lanes; i += LANES)
        vf_store(out[0] + i, level_read(last_level, sampler->addressing, vf_load(out[0] + i)));
}
