/* What the stages tell a model of the hardware. A pass with a listener runs on one thread, so the
   events come in the modeled order. A listener changes no pixel, and no counter but its own.

   An event speaks of pixels, texels and vertices, never of how a kernel stores them. What it points
   to lasts only for the call, unless it belongs to the pass. announce.c makes the events that have
   to be read out of a worker's lists. */
#ifndef RASTER_EVENTS_H
#define RASTER_EVENTS_H

#include "raster/canvas.h"
#include "raster/mesh.h"

/* One triangle's part of the 4x4 block whose top left pixel is (x, y). */
typedef struct BlockEvent {
    const Draw *draw;
    uint32_t x, y;
    const uint16_t *samples; /* for each sample, not 0 if any pixel has it; NULL is every sample */
} BlockEvent;

/* A triangle whose post-transform vertices are read back. */
typedef struct TriangleEvent {
    const Draw *draw;
    const float *vertices; /* as vertices_stored gave them */
    uint32_t corners[3];   /* counted in vertices from there */
} TriangleEvent;

/* The texels of one mip level that have weight in a lookup, both ends included. An end may lie one
   texel outside the level, and then wraps around. Levels and layers are those of the view. */
typedef struct TexelBox {
    int32_t left, top, right, bottom, level;
    int32_t slice; /* the layer times the number of samples, plus the sample */
} TexelBox;

/* What four live lanes read from the finer and from the coarser of their two mip levels. */
typedef struct QuadTexels {
    uint32_t x, y; /* of the quad's block, if it is on the screen */
    uint32_t counts[2];
    TexelBox boxes[2][4];
} QuadTexels;

/* One batch's lookups in textures of one size, which therefore read the same texels of each. */
typedef struct TextureEvent {
    const Sampler *samplers;
    const tw_lookup *lookups;
    const QuadTexels *quads;
    uint32_t lookup_count, quad_count;
    bool on_screen; /* the lanes are fragments, and not vertices */
} TextureEvent;

/* A shader's run over one batch. */
typedef struct ShaderEvent {
    const Draw *draw; /* NULL in a dispatch */
    uint32_t count;   /* of lanes */
    /* Only fragments have these. For each quad: its live lanes, and its block's position. */
    const uint32_t *live;
    uint32_t blocks[TW_BATCH_LANES / 4];
} ShaderEvent;

/* An event that is NULL is not announced. */
struct Listener {
    void (*pass_begins)(Listener *self, Pass *pass);
    void (*pass_ends)(Listener *self);
    /* Until the pass ends, canvas_read_block gives any pixel's current value from this canvas. */
    void (*screen_canvas_begins)(Listener *self, const Canvas *canvas);

    /* The shader reports its operations to the meter that the first of these returns. */
    tw_meter *(*shader_begins)(Listener *self, const ShaderEvent *event);
    void (*shader_ends)(Listener *self);

    /* A unit reads these triangles of one of its mesh's clusters, and their positions. */
    void (*cluster_read)(Listener *self, const Draw *draw, const Cluster *cluster, uint32_t first,
                         uint32_t end);
    /* For vertices from buffers, these two come in place of cluster_read. A cluster reads the
       indices from `first` up to `end`, and then attributes: those that are `varyings_only`, or the
       others. */
    void (*indices_read)(Listener *self, const Draw *draw, uint32_t first, uint32_t end,
                         uint32_t vertex_count);
    void (*attributes_read)(Listener *self, const Draw *draw, const tw_vertex_batch *batch,
                            bool varyings_only);
    /* The varying half runs on the vertices marked in `kept`, or on all if it is NULL. */
    void (*varyings_shaded)(Listener *self, const Draw *draw, const uint8_t *kept);

    /* Bifrost's geometry pass. Between these two, vertices and lists go to memory. */
    void (*binning_begins)(Listener *self);
    void (*binning_ends)(Listener *self);
    void (*vertices_stored)(Listener *self, const Draw *draw, const float *vertices,
                            uint32_t count);
    void (*list_grew)(Listener *self, uint32_t level, uint32_t bin, uint32_t bytes);

    /* Bifrost's tiles. A tile reads its lists, and its attachments if it `loads`. */
    void (*tile_begins)(Listener *self, Box tile, bool loads);
    void (*triangle_read)(Listener *self, const TriangleEvent *triangle);
    void (*tile_spilled)(Listener *self, Box tile, bool writes);
    void (*signature_used)(Listener *self, const tw_texture *texture, int32_t x, int32_t y,
                           bool writes);

    /* A covered block meets the depth and stencil tests. It `passes` if any sample does so for
       good. Where an alpha shader has yet to decide, block_passed_late follows instead. */
    void (*block_tested)(Listener *self, const BlockEvent *block, bool passes);
    void (*block_passed_late)(Listener *self, const BlockEvent *block);
    void (*texels_read)(Listener *self, const TextureEvent *event);
    /* Fragments have been shaded and merged: once for each block, and once for each run of blocks
       that one triangle covers. */
    void (*block_shaded)(Listener *self, const BlockEvent *block);
    void (*triangle_shaded)(Listener *self, const TriangleEvent *triangle);
    /* Part of a tile goes to the attachment's texture: one sample, or RESOLVED. `words` is
       [word][row][column] of the whole tile. */
    void (*tile_stored)(Listener *self, const Attachment *attachment, uint32_t sample, Box box,
                        const uint32_t *words);
};

static inline bool pass_is_modeled(const Pass *pass) {
    return __builtin_expect(pass->listener != NULL, 0);
}

#define LISTENS(pass, event) (pass_is_modeled(pass) && (pass)->listener->event)
#define ANNOUNCE(pass, event, ...) \
    (LISTENS(pass, event) ? (pass)->listener->event((pass)->listener, __VA_ARGS__) : (void)0)
#define ANNOUNCE_PLAIN(pass, event) \
    (LISTENS(pass, event) ? (pass)->listener->event((pass)->listener) : (void)0)

tw_meter *announce_vertex_shader(const Pass *pass, const Draw *draw, uint32_t count);

/* Every vertex shader is called through this. */
static inline void run_vertex_shader(const Pass *pass, const Draw *draw,
                                     void (*shader)(const tw_vertex_batch *batch),
                                     tw_vertex_batch *batch) {
    batch->meter = pass_is_modeled(pass) ? announce_vertex_shader(pass, draw, batch->count) : NULL;
    shader(batch);
    ANNOUNCE_PLAIN(pass, shader_ends);
}

#endif
