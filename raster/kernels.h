/* The stages that are compiled once for each instruction set, from raster/kernels/. */
#ifndef RASTER_KERNELS_H
#define RASTER_KERNELS_H

#include "raster/events.h"
#include "raster/worker.h"

/* A vertex's outcode: the planes of the view that it lies outside. */
enum {
    OUTSIDE_VIEW = 0xF, /* left, right, top, bottom */
    OUTSIDE_NEAR_FAR = 0x30,
    OUTSIDE_GUARD_BAND = 0x40,
    OUTSIDE_CLIP_DISTANCE = 0x80,
    NOT_FINITE = 0x100,
    NEEDS_CLIPPER = OUTSIDE_NEAR_FAR | OUTSIDE_CLIP_DISTANCE | OUTSIDE_GUARD_BAND | NOT_FINITE,
};

/* Triangles are clipped only this many pixels from the viewport's center. An edge then spans less
   than 2^23 sub-pixels, which keeps coordinates exact in floats and edge functions within 32
   bits. */
enum { GUARD_BAND = 16000 };
_Static_assert(2 * GUARD_BAND * 256 < 1 << 23, "edges must fit 23 bits");
_Static_assert(GUARD_BAND > TW_MAX_SIZE / 2, "the band must enclose the largest viewport");

/* A vertex can be projected only if its w is greater. */
static const float LEAST_CLIP_W = 0x1p-126F;

typedef struct Outcodes {
    uint32_t any, all;
} Outcodes;

/* X(result, name, parameters) */
#define KERNELS(X) \
    /* Fills `clip` from `position`. */ \
    X(void, transform, (GeometryScratch * scratch, const tw_view *view, uint32_t count)) \
    /* Fills `screen` and `outcodes` from `clip`. */ \
    X(Outcodes, project, (GeometryScratch * scratch, const Draw *draw, uint32_t count)) \
    /* Fills `assembled` with a cluster's triangles as they are. */ \
    X(void, assemble, (GeometryScratch * scratch, const Cluster *cluster)) \
    /* Copies to `survivors` the assembled triangles that may cover a sample. */ \
    X(void, cull, (Worker * worker, const Draw *draw)) \
    /* Does both for a draw that `covers_boxes`. */ \
    X(void, cull_points, (GeometryScratch * scratch, const Cluster *cluster, const Draw *draw)) \
    /* Converts one attribute of a batch's vertices to floats. */ \
    X(void, fetch_attribute, \
      (const tw_vertices *vertices, const tw_vertex_attribute *attribute, \
       const tw_vertex_batch *batch, tw_lanes *out)) \
    /* Packs the lanes that are `used` of several arrays, which may stay in place, and pads them. \
       Returns how many there are. */ \
    X(uint32_t, keep_used, \
      (const uint8_t *used, uint32_t lanes, const void *const *from, void *const *to, \
       uint32_t arrays)) \
    /* Writes the varyings of `lanes` post-transform vertices. */ \
    X(void, store_varyings, \
      (const GeometryScratch *scratch, const Draw *draw, uint32_t lanes, float *vertices)) \
    X(uint64_t, lanes_overlapping, (const Packet *packet, Box box)) \
    /* The lanes whose box spans at most two bins of side 1 << shift each way. */ \
    X(uint64_t, lanes_within_two_bins, (const Packet *packet, uint32_t shift)) \
    /* Adds up the cells of side 1 << shift under the part of each lane's box that is `within`, \
       which they must all overlap. */ \
    X(uint32_t, cells_under_boxes, \
      (const Packet *packet, uint64_t lanes, Box within, uint32_t shift)) \
    X(Box, extent_of_lanes, (const Packet *packet, uint64_t lanes)) \
    X(void, collect, (Setup * setup, const Packet *packet, uint64_t lanes)) \
    /* Sets up and rasterizes the triangles collected. */ \
    X(void, rasterize, (Worker * worker)) \
    /* Tests the listed candidates exactly, and queues what passes. */ \
    X(void, test_candidates, (Worker * worker)) \
    X(void, observe_rejected, \
      (const Worker *worker, uint32_t triangle, uint32_t block, uint32_t position)) \
    /* Tests the current batch, of a draw that shades first, and clears the samples that fail. */ \
    X(void, test_shaded, (Worker * worker)) \
    /* Of one triangle, for the observer. */ \
    X(float, depth_bias, (const Draw *draw, const float *const *vertices)) \
    /* Runs the alpha shader on the queue from `first` on, and clears what it discards. */ \
    X(void, test_alpha, (Worker * worker, uint32_t first)) \
    /* Shades the whole queue and merges the results into the canvas. */ \
    X(void, shade, (Worker * worker)) \
    /* The calls of a tw_texture_unit. */ \
    X(void, sample, \
      (const tw_texture_unit *textures, const tw_coordinates *at, const tw_lookup *lookups, \
       uint32_t count)) \
    X(void, gather, \
      (const tw_texture_unit *textures, const tw_coordinates *at, uint32_t binding, \
       uint32_t channel, tw_lanes *out)) \
    X(void, find_level, \
      (const tw_texture_unit *textures, const tw_coordinates *at, uint32_t binding, \
       tw_lanes *out)) \
    X(void, fetch, \
      (const tw_texture_unit *textures, const tw_texel_address *at, const tw_lookup *lookup)) \
    X(void, store_texels, \
      (const tw_texture_unit *textures, const tw_texel_address *at, uint32_t binding, \
       tw_lanes *color)) \
    /* Up to a batch of texels of one row. The first encodes them, and the second resolves them. \
     */ \
    X(void, encode_texels, (tw_format format, tw_lanes * color, uint32_t count, void *texels)) \
    X(void, resolve_texels, \
      (const Subresource *image, tw_resolve mode, uint32_t position, uint32_t count, \
       void *texels)) \
    /* These two are in rays/kernels/. */ \
    X(void, trace, (const tw_fragment_batch *batch, const tw_rays *rays)) \
    X(void, trace_alone, \
      (const tw_accelerator *accelerator, const tw_rays *rays, uint32_t count, \
       tw_counters *counters)) \
    /* Decodes the slots that the current batch reads; encodes and writes those that it writes. */ \
    X(void, read_stored, (Worker * worker)) \
    X(void, merge, (Worker * worker)) \
    /* Clears or loads the canvas's tile that holds the pixel. */ \
    X(void, open_tile, (Worker * worker, int32_t x, int32_t y)) \
    /* From the canvas to `resolved`, and from there to the texture: one sample, or RESOLVED. The \
       box is within a tile. */ \
    X(void, resolve_tile, \
      (Worker * worker, const Attachment *attachment, uint32_t sample, Box box)) \
    X(void, write_tile, \
      (const Worker *worker, const Attachment *attachment, uint32_t sample, Box box)) \
    /* Fills a box of the destination with the clear. */ \
    X(void, write_clear, (const Pass *pass, const Attachment *attachment, Box box)) \
    /* A job that has written tiles calls this last. */ \
    X(void, finish_writes, (void)) \
    X(uint32_t, count_pixels, (const uint16_t *tile_masks)) \
    X(void, encode_color, \
      (tw_format format, bool keeps_non_finite, const float *color, uint32_t *words))

// NOLINTNEXTLINE(bugprone-macro-parentheses): a declarator cannot take them
#define KERNEL_POINTER(result, name, parameters) result(*name) parameters;

struct Kernels {
    KERNELS(KERNEL_POINTER)
};

extern const Kernels kernels_avx512, kernels_avx2, kernels_neon, kernels_portable;

/* A unit for a batch of `count` lanes, which may not store and announces nothing. */
static inline TextureUnit texture_unit(const Kernels *kernels, Worker *worker,
                                       const Sampler *samplers, uint32_t sampler_count,
                                       uint32_t count) {
    return (TextureUnit){{kernels->sample, kernels->gather, kernels->find_level, kernels->fetch,
                          kernels->store_texels},
                         worker,
                         samplers,
                         .sampler_count = sampler_count,
                         .count = count,
                         .lanes = padded_lanes(count)};
}

static inline TextureUnit draw_texture_unit(Worker *worker, const Draw *draw, uint32_t count) {
    TextureUnit unit = texture_unit(worker->pass->kernels, worker, draw->samplers,
                                    draw->desc->texture_count, count);
    unit.announces = LISTENS(worker->pass, texels_read);
    return unit;
}

/* NULL if this build or this CPU lacks the instruction set. */
const Kernels *kernels_for(tw_isa isa);

#endif
