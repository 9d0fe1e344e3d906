/* A binding as the texture unit sees it. What follows from its texture and its sampler together is
   worked out once, before a pass or a dispatch starts, and not at each lookup. */
#ifndef RASTER_SAMPLER_H
#define RASTER_SAMPLER_H

#include "raster/texture.h"
#include "tilewright/sampling.h"

/* A cube's face is addressed like this: a footprint may reach one texel into the next face. */
enum { WRAP_SEAMLESS = TW_WRAP_BORDER + 1 };

/* How coordinates become footprints. The bytes are of the enums of tw_sampler. */
typedef struct Addressing {
    uint8_t wrap[3], magnify, minify, mip;
    bool unnormalized;
} Addressing;

/* How footprints are found. Those up to LOCATE_PLAIN are for one layer of a 2D texture, and a
   sampler with nothing but filters and wrap modes. */
typedef enum Locator {
    LOCATE_ONE_LEVEL, /* with one filter, so that no lookup needs a level of detail */
    LOCATE_REPEATING, /* these two are trilinear */
    LOCATE_CLAMPED,
    LOCATE_PLAIN,
    LOCATE_GENERAL,
    LOCATE_NOTHING, /* the texture cannot be filtered */
} Locator;

typedef struct Sampler {
    const tw_texture *texture;
    const tw_sampler *state;
    Addressing addressing;
    Locator locator;
    /* Footprints are columns and rows, from which each texel is found by itself. Otherwise they are
       offsets of pairs of texels, which is faster, but can cross no block, seam or border. */
    bool by_texel;
    bool in_integers;   /* its channels have 8 bits, and are filtered as such */
    bool reads_windows; /* see kernels/windows.c */
    bool anisotropic, swizzles;
    bool is_compressed; /* the binding is, although `texture` may be its decoded copy */
    uint8_t moved_channels, constant_channels; /* by the swizzle, a bit for each */
    float border[4]; /* the channels that a codec lacks are those of its texels */
    /* Two samplers with the same key, if it is not 0, have the same footprints. */
    uint64_t footprint_key;
} Sampler;

static inline int32_t last_level_read(const tw_texture *texture, Addressing addressing) {
    return addressing.mip == TW_MIP_NONE ? 0 : (int32_t)texture->level_count - 1;
}

/* `decoded` is a copy to read in place of a compressed texture, or NULL. */
Sampler sampler_prepare(const tw_binding *binding, const tw_texture *decoded);

/* What a batch's `textures` points to. */
typedef struct TextureUnit {
    tw_texture_unit calls; /* first, so that a pointer to it is one to the whole */
    struct Worker *worker;
    const Sampler *samplers;
    const uint32_t *live; /* a fragment batch's; NULL in other stages, whose lanes are no quads */
    uint32_t sampler_count;
    uint32_t count, lanes; /* the batch's */
    bool may_store;
    bool announces;    /* the pass has a listener that wants to hear of texels */
    bool whole_blocks; /* each 16 lanes are the pixels of one block */
} TextureUnit;

/* A bit for each of four lanes whose results are kept. */
static inline uint32_t unit_live_lanes(const TextureUnit *unit, uint32_t quad) {
    return unit->live ? unit->live[quad] : (uint32_t)low_bits(min_uint(unit->count - 4 * quad, 4));
}

#endif
