/* How a shader of any stage reads and writes the textures that are bound to it. Every array here
   has an element for each lane of the batch, padding included, and NULL is 0 in every lane. */
#ifndef TILEWRIGHT_SAMPLING_H
#define TILEWRIGHT_SAMPLING_H

#include "tilewright/lanes.h"
#include "tilewright/texture.h"

typedef struct tw_binding {
    const tw_texture *texture;
    tw_sampler sampler;
} tw_binding;

enum { TW_RED = 1, TW_GREEN = 2, TW_BLUE = 4, TW_ALPHA = 8, TW_RGB = 7, TW_RGBA = 15 };

typedef struct tw_lookup {
    uint32_t binding;  /* an index into the draw's textures; one past them reads zeros */
    uint32_t channels; /* which of out[0..3] to fill, in linear light */
    tw_lanes *out;     /* apart from the arrays of the coordinates */
} tw_lookup;

/* The mip level is `level` if that is given, or else follows from the gradients if they are. With
   neither, a fragment shader takes the differences across each quad, and other stages level 0. */
typedef struct tw_coordinates {
    const float *u, *v;
    /* The values whose differences are taken. They default to `u`, `v` and `w`. */
    const float *level_u, *level_v;
    const float *level;
    const float *w, *level_w; /* into a 3D texture. For a cube, u, v and w are a direction */
    const float *layer;       /* the nearest layer of an array, or cube of a cube array, is read */
    const float *reference;   /* for a sampler that compares */
    const float *bias;        /* added to the level */
    const float *across[3], *down[3]; /* the gradients of u, v and w from pixel to pixel */
    int32_t offset[3];                /* in texels of the level that is read; not for cubes */
} tw_coordinates;

/* One texel, by whole numbers. Where there is none, a fetch gives zeros and a store does nothing.
 */
typedef struct tw_texel_address {
    const int32_t *x, *y;
    const int32_t *layer; /* also a cube's face, or the depth in a 3D texture */
    const int32_t *level, *sample;
} tw_texel_address;

/* What a batch's `textures` points to. The functions below call it. */
typedef struct tw_texture_unit tw_texture_unit;
struct tw_texture_unit {
    void (*sample)(const tw_texture_unit *, const tw_coordinates *, const tw_lookup *, uint32_t);
    void (*gather)(const tw_texture_unit *, const tw_coordinates *, uint32_t, uint32_t, tw_lanes *);
    void (*find_level)(const tw_texture_unit *, const tw_coordinates *, uint32_t, tw_lanes *);
    void (*fetch)(const tw_texture_unit *, const tw_texel_address *, const tw_lookup *);
    void (*store)(const tw_texture_unit *, const tw_texel_address *, uint32_t, tw_lanes *);
};

/* Filters. Several lookups at the same coordinates cost less than the same number of calls. */
TW_INLINE void tw_sample(const tw_texture_unit *textures, const tw_coordinates *at,
                         const tw_lookup *lookups, uint32_t count) {
    textures->sample(textures, at, lookups, count);
}

/* Gives one channel, 0 to 3, of the four texels of the first level that bilinear filtering would
   mix, in Vulkan's order: bottom left, bottom right, top right, top left. */
TW_INLINE void tw_gather(const tw_texture_unit *textures, const tw_coordinates *at,
                         uint32_t binding, uint32_t channel, tw_lanes out[4]) {
    textures->gather(textures, at, binding, channel, out);
}

/* Gives the level that tw_sample would read, and then that level before it is kept in range. */
TW_INLINE void tw_find_level(const tw_texture_unit *textures, const tw_coordinates *at,
                             uint32_t binding, tw_lanes out[2]) {
    textures->find_level(textures, at, binding, out);
}

/* Reads a texel as it is, whatever the sampler says. */
TW_INLINE void tw_fetch(const tw_texture_unit *textures, const tw_texel_address *at,
                        const tw_lookup *lookup) {
    textures->fetch(textures, at, lookup);
}

/* Writes a texel of an uncompressed texture for each lane that is live, in the order of the lanes.
   Only a compute shader may, or one whose pipeline says that it has side effects; for any other it
   does nothing. */
TW_INLINE void tw_store_texels(const tw_texture_unit *textures, const tw_texel_address *at,
                               uint32_t binding, tw_lanes color[4]) {
    textures->store(textures, at, binding, color);
}

#endif
