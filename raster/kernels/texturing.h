/* Texturing, a stage at a time over a batch:

     coordinates.c   directions and layers -> places in a 2D layer; gradients -> levels
     footprints.c    places and levels -> the texels around each, and their weights
     filter.c        footprints -> colors

   sample.c puts the stages together for each kind of lookup, and anisotropy.c repeats them for each
   tap. The usual one, in a plain 2D texture, starts at the second, and windows.c does all three in
   one where it can. texels.c reads and writes single texels. */
#ifndef RASTER_KERNELS_TEXTURING_H
#define RASTER_KERNELS_TEXTURING_H

#include "raster/kernels/formats.h"
#include "raster/kernels/kernel.h"

static const tw_lanes ZERO_LANES;

/* A texture of up to this many stays in the cache by itself. */
enum { CACHED_TEXELS = 256 * 256 };

WIDE const TextureUnit *unit_of(const tw_texture_unit *textures) {
    return (const TextureUnit *)textures;
}

/* NULL if there is no such binding. */
WIDE const Sampler *sampler_at(const TextureUnit *unit, uint32_t binding) {
    return binding < unit->sampler_count ? &unit->samplers[binding] : NULL;
}

/* From the float's own bits, which are linear between powers of two. */
WIDE vf half_log2(vf value) {
    return vf_from_int((vi)value - (127 << 23)) * 0x1p-24F;
}

/* The square of a step's length in texels, in a range that no bias can bring back from. */
WIDE vf squared_texels(const tw_texture *texture, vf du, vf dv) {
    du *= (float)texture->width;
    dv *= (float)texture->height;
    return vf_clamp(vf_fma(du, du, dv * dv), 0x1p-64F, 0x1p64F);
}

/* How one coordinate changes from pixel to pixel. */
typedef struct Gradient {
    vf across, down;
} Gradient;

WIDE Gradient gradient_at(const tw_coordinates *at, int axis, uint32_t i) {
    if (at->across[0])
        return (Gradient){vf_load(at->across[axis] + i), vf_load(at->down[axis] + i)};
    const vf value = vf_load((axis == 0   ? at->level_u
                              : axis == 1 ? at->level_v
                                          : at->level_w) +
                             i),
             step = value - VF_LANE_OF_FOUR(value, 0);
    return (Gradient){VF_LANE_OF_FOUR(step, 1), VF_LANE_OF_FOUR(step, 2)};
}

WIDE vi level_sizes(uint32_t size, vi level) {
#ifdef TW_TARGET_WASM
    /* WebAssembly shifts all lanes by one count. A float's exponent does it lane by lane. */
    if (size <= TW_MAX_SIZE)
        return vi_max(vi_truncate((vf)((vi)vf_splat((float)size) - (level << 23))), vi_splat(1));
#endif
    return vi_max((int32_t)size >> level, vi_splat(1));
}

/* From a level of detail to the levels that exist. */
WIDE vf level_read(int32_t last_level, Addressing addressing, vf detail) {
    detail = vf_clamp(detail, 0, (float)last_level);
    return addressing.mip == TW_MIP_NEAREST ? 0 - vf_floor(0.5F - detail) : detail;
}

/* From -1 or `size` to the opposite end. */
WIDE vi wrap_around(vi texel, vi size) {
    return vi_select(vi_less(texel, vi_splat(0)), size - 1,
                     vi_select(vi_less(texel, size), texel, vi_splat(0)));
}

/* What the arrays of flattened coordinates lie in. */
typedef struct Flattened {
    tw_lanes u, v, layer, across[2], down[2];
} Flattened;

/* Turns coordinates for any shape into those of a 2D layer, or of a 3D texture. `layer` is then
   NULL or holds integers. */
void KERNEL(flatten)(const tw_texture *texture, tw_coordinates *at, Flattened *room,
                     uint32_t lanes);

/* Each lane's level with its biases, before and after the sampler's range. The first may be NULL.
 */
void KERNEL(find_levels)(const Sampler *sampler, const tw_coordinates *at, uint32_t lanes,
                         float *unclamped, float *levels);

/* Moves texels that lie just outside their cube's face to the next face. `x`, `y` and `layer` have
   an element for each lane of a vector, and `outside` a bit. */
void KERNEL(cross_seams)(uint32_t outside, const int32_t *sizes, int32_t *x, int32_t *y,
                         int32_t *layer);

/* Which footprints to find. The general ones take flattened coordinates with their levels. In a 3D
   texture a lookup is the sum of two, in the nearer and in the farther slice. */
typedef enum Footprint { FOOTPRINT_PLAIN, FOOTPRINT_GENERAL, FOOTPRINT_FARTHER_SLICE } Footprint;

/* Fills the worker's footprints. */
void KERNEL(locate)(const TextureUnit *unit, const Sampler *sampler, const tw_coordinates *at,
                    Footprint kind, bool as_texels);

WIDE uint32_t levels_needed(const Footprints *found, uint32_t lane) {
    return 1 + (uint32_t)(found->second_level >> lane / LANES & 1);
}

/* One vector's texels in one level lie mostly in these lines. A quad spans up to four rows of its
   nearer level, and fewer of the farther. */
WIDE void prefetch_texels(const Footprints *found, const void *storage, ptrdiff_t bytes, uint32_t k,
                          size_t lane) {
    const uint8_t *texels = storage;
    UNROLLED for (size_t q = 0; q < FOURS; q++) {
        const int32_t *upper = found->upper[k] + lane + 4 * q,
                      *lower = found->lower[k] + lane + 4 * q;
        prefetch_line(texels + upper[0] * bytes);
        if (k == 0) prefetch_line(texels + lower[1] * bytes);
        if (k == 0) prefetch_line(texels + upper[2] * bytes);
        prefetch_line(texels + lower[3] * bytes);
    }
}

/* For a sampler that `reads_windows`, and a full batch of whole blocks. If it returns false, it has
   spoiled the lookup's results, and they must be found the usual way. */
bool KERNEL(sample_windows)(ShadingScratch *scratch, const Sampler *sampler,
                            const tw_coordinates *at, const tw_lookup *lookup);

/* One bilinear or trilinear lookup, at flattened coordinates, or several with one footprint_key at
 * plain ones. */
void KERNEL(sample_once)(const TextureUnit *unit, const Sampler *sampler, const tw_coordinates *at,
                         const tw_lookup *lookup, uint32_t count);

/* How many taps each lane's anisotropic lookup takes, how far apart, and from which level. */
typedef struct Taps {
    tw_lanes count, step_u, step_v, level;
} Taps;

void KERNEL(plan_taps)(Taps *taps, const Sampler *sampler, const tw_coordinates *at,
                       uint32_t lanes);

enum { MOST_ALONG_AXIS = 4 };

/* Like sample_once, but anisotropic, and for at most MOST_ALONG_AXIS lookups. */
void KERNEL(sample_along_axis)(const TextureUnit *unit, const Sampler *leader,
                               const tw_coordinates *at, const tw_lookup *lookups, uint32_t count);

/* Filters the worker's footprints. */
void KERNEL(filter)(const TextureUnit *unit, const Sampler *sampler, const float *reference,
                    const tw_lookup *lookup);

/* The stored channels that a lookup's come from. */
WIDE uint32_t channels_before_swizzle(const tw_texture *texture, uint32_t channels) {
    uint32_t stored = 0;
    EACH_BIT (k, channels & TW_RGBA) {
        const tw_swizzle from = texture->swizzle[k];
        stored |= from == TW_SWIZZLE_SAME ? 1U << k : 1U << from >> TW_SWIZZLE_R;
    }
    return stored;
}

WIDE void swizzle_channel(const tw_texture *texture, uint64_t channel, tw_lanes *stored, float *out,
                          uint32_t lanes) {
    const tw_swizzle from = texture->swizzle[channel];
    if (from == TW_SWIZZLE_ZERO || from == TW_SWIZZLE_ONE) {
        const vf value = from == TW_SWIZZLE_ONE ? one_in(FORMATS[texture->format]) : vf_splat(0);
        for (uint32_t i = 0; i < lanes; i += LANES) vf_store(out + i, value);
    } else {
        memcpy(out, stored[from ? from - TW_SWIZZLE_R : channel], lanes * sizeof *out);
    }
}

WIDE void clear_lookup(const tw_lookup *lookup) {
    EACH_BIT (c, lookup->channels & TW_RGBA) memset(lookup->out[c], 0, sizeof(tw_lanes));
}

#endif
