/* One thread's scratch memory. What an earlier job left in it never affects a result. */
#ifndef RASTER_WORKER_H
#define RASTER_WORKER_H

#include "raster/codecs/codecs.h"
#include "raster/fragments.h"
#include "raster/mesh.h"

/* Each plane that a triangle is clipped at can add a corner. */
enum {
    VIEW_PLANES = 6,
    MAX_CLIPPED_CORNERS = 3 + VIEW_PLANES + TW_MAX_CLIP_DISTANCES,
    MAX_DERIVED_VERTICES = CLUSTER_TRIANGLES * MAX_CLIPPED_CORNERS,
    MAX_SCREEN_VERTICES = CLUSTER_VERTICES + MAX_DERIVED_VERTICES,
    MAX_PIECES = CLUSTER_TRIANGLES * (MAX_CLIPPED_CORNERS - 2) + 16,
};
_Static_assert(MAX_CLIPPED_CORNERS >= 3 * 4, "a triangle's three strokes need four vertices each");

/* A vertex that the front end makes, as a mix of three of the cluster's. */
typedef struct DerivedVertex {
    uint8_t sources[3];
    uint8_t point_corner; /* 1 if it is at a point's right, plus 2 if at its bottom */
    float weights[3];
} DerivedVertex;

/* Corners are numbers in GeometryScratch.screen, and tags hold a packet's tag bits. */
typedef struct TriangleList {
    _Alignas(CACHE_LINE) uint32_t corners[3][MAX_PIECES];
    uint32_t tags[MAX_PIECES], low[MAX_PIECES], high[MAX_PIECES];
    uint32_t count;
} TriangleList;

/* A cluster that tessellation or amplification is filling. */
typedef struct ClusterBuilder {
    tw_lanes attributes[TW_MAX_ATTRIBUTES];
    uint32_t triangles[CLUSTER_TRIANGLES];
    uint32_t vertex_count, triangle_count;
} ClusterBuilder;

enum { VERTEX_TABLE_ENTRIES = 4096 };

/* A cluster that is being cut from buffers. */
typedef struct FetchScratch {
    _Alignas(CACHE_LINE) uint32_t ids[2][CLUSTER_VERTICES + 16]; /* the vertex and the instance */
    uint32_t triangles[CLUSTER_TRIANGLES + 16];
    uint32_t corners[3 * UNIT_PRIMITIVES]; /* the indices of the unit's primitives, as a list */
    /* By an index's low bits: the index, or one that cannot lie there if the cluster has none, and
       its vertex's number in the cluster. Numbers in bytes would double the time to cut one. */
    uint32_t seen[VERTEX_TABLE_ENTRIES];
    uint32_t numbers[VERTEX_TABLE_ENTRIES];
} FetchScratch;

typedef struct GeometryScratch {
    tw_lanes
        position[TW_OUT_COUNT]; /* as the shader wrote it, when views transform it into `clip` */
    tw_lanes clip[TW_OUT_COUNT];
    tw_lanes attributes[TW_MAX_ATTRIBUTES]; /* of the vertices that survivors use */
    tw_lanes varyings[TW_MAX_VARYINGS];
    tw_lanes levels;
    ClusterBuilder tessellated, amplified;
    TextureUnit textures;
    uint32_t outcodes[CLUSTER_VERTICES];
    /* The cluster's vertices, then from CLUSTER_VERTICES on the derived ones. */
    float screen[MAX_SCREEN_VERTICES][4];
    uint8_t used[MAX_SCREEN_VERTICES];
    uint16_t stored_at[MAX_SCREEN_VERTICES];
    DerivedVertex derived[MAX_DERIVED_VERTICES];
    uint32_t derived_count;
    TriangleList assembled, survivors;
    FetchScratch fetch;
    float emitted[TW_MAX_AMPLIFICATION][3][TW_MAX_ATTRIBUTES];
} GeometryScratch;

/* All that the position shader wrote. */
static inline const float *position_output(const GeometryScratch *scratch, const Draw *draw,
                                           uint32_t output) {
    return draw->desc->view_count ? scratch->position[output] : scratch->clip[output];
}

/* Triangles of one draw, collected from packets until there are enough to fill the vectors, and
   then set up. Edge e runs from corner e to the next, and is positive inside. */
enum {
    TRIANGLE_BITS = 7,
    TRIANGLE_MASK = (1 << TRIANGLE_BITS) - 1,
    SETUP_ROOM = TRIANGLE_MASK + 1 + 16
};

typedef struct Setup {
    _Alignas(CACHE_LINE) uint32_t origins[SETUP_ROOM]; /* see pack_origin */
    uint32_t corners[3][SETUP_ROOM], low[SETUP_ROOM], high[SETUP_ROOM];
    /* Exact: the sample is covered where a * x + b * y + c[sample] is not negative. */
    uint32_t a[3][SETUP_ROOM], b[3][SETUP_ROOM];
    /* The same lines in floats, for conservative tests of whole cells. With the offset, a line is
       not negative at the corner of any block that the triangle may touch. */
    float slope_x[3][SETUP_ROOM], slope_y[3][SETUP_ROOM], offset[3][SETUP_ROOM];
    float box[4][SETUP_ROOM]; /* the least and the greatest x and y of such a corner */
    float anchor_x[SETUP_ROOM], anchor_y[SETUP_ROOM];
    float depth[SETUP_ROOM], depth_dx[SETUP_ROOM], depth_dy[SETUP_ROOM];
    /* From a block's corner, these anchors give the least depth at its pixels' centers. */
    float near_anchor_x[SETUP_ROOM], near_anchor_y[SETUP_ROOM];
    float nearest[SETUP_ROOM];       /* no covered sample's depth is less */
    uint32_t first_tile[SETUP_ROOM]; /* a tile visit, with SPANS_ bits */
    float least_offset[SETUP_ROOM];
    float depth_offset[MAX_SAMPLES][SETUP_ROOM]; /* of each sample from its pixel's center */
    uint32_t c[MAX_SAMPLES][3][SETUP_ROOM];
    const Packet *packets[PACKET_LANES];
    const float *vertices[PACKET_LANES];
    const Draw *draw;
    uint32_t count, packet_count;
    bool may_overflow; /* a triangle is so large that a far edge does not fit 32 bits */
} Setup;

/* A run's depth tests all come before its shading. So like IMMEDIATE_ENTRIES in fragments.c, these
   sizes are part of the modeled order: changing one changes when caches see each request. */
enum {
    VISITS_PER_RUN = 128,
    VISITS_PER_GROUP = 16,
    CANDIDATES_PER_RUN = 448,
    MOST_CANDIDATES = CANDIDATES_PER_RUN + (VISITS_PER_GROUP + 1) * TILE_BLOCKS
};

/* The lists between the stages of rasterization. */
typedef struct RasterLists {
    uint32_t visit_count, candidate_count;
    uint32_t visits[VISITS_PER_RUN + 32];     /* tiles to look at; see pack_visit */
    uint32_t own_visits[VISITS_PER_RUN + 32]; /* those of the raster engine at work */
    /* Blocks that a triangle may cover. */
    uint32_t blocks[MOST_CANDIDATES]; /* see Candidate */
    uint32_t positions[MOST_CANDIDATES];
    uint32_t outcomes[MOST_CANDIDATES]; /* pixels covered | pixels that passed << 16 */
} RasterLists;

enum { BATCH_QUADS = TW_BATCH_LANES / 4 };

/* A queue entry, or one sample of it, as a source of quads. */
typedef struct QuadSource {
    Fragments *fragments;
    uint32_t *block;
    uint16_t pixels;
    uint8_t sample;
    uint8_t first_quad;
} QuadSource;

enum { WEIGHT_ONE = 1 << 14 };

/* Where each lane's bilinear footprint lies in each of its two mip levels. A sampler that works
   `by_texel`, and a listener, need the top left texel's column, row, level and slice. Others need
   offsets into the texture's storage, so find_footprints gives one form or the other. */
typedef struct Footprints {
    union {
        _Alignas(CACHE_LINE) int32_t upper[2][TW_BATCH_LANES]; /* the upper row's left texel */
        int32_t x[2][TW_BATCH_LANES];
    };
    union {
        int32_t lower[2][TW_BATCH_LANES];
        int32_t y[2][TW_BATCH_LANES];
    };
    int32_t level[2][TW_BATCH_LANES];
    int32_t slice[2][TW_BATCH_LANES];   /* the layer times the number of samples, plus the sample */
    int32_t far_weight[TW_BATCH_LANES]; /* the second level's share */
    uint32_t weights[2][2][TW_BATCH_LANES]; /* [level][row]: left | right << 16; all add to 2^14 */
    uint64_t second_level;                  /* a bit for each vector that needs it */
    /* The storage of a texture of 4-byte texels that is filtered next, or NULL. Each stage fetches
       its lines a vector at a time, so that the cache misses overlap with the stage's own work. */
    const uint32_t *upcoming;
    bool one_texel; /* each is only the first level's top left texel, and has no weights yet */
} Footprints;

enum { BLOCK_CACHE_ENTRIES = 2048 };

/* Decoded blocks of compressed textures. */
typedef struct BlockCache {
    uint64_t
        tags[BLOCK_CACHE_ENTRIES]; /* the address, and the format and codec in its highest bits */
    uint32_t words[BLOCK_CACHE_ENTRIES][CODEC_MAX_BLOCK_TEXELS];
} BlockCache;

typedef struct ShadingScratch {
    tw_lanes x, y, z, facing;
    tw_lanes shares[2]; /* of the second and the third corner, corrected for perspective */

    tw_lanes out[TW_SLOT_COUNT][4], stored[TW_SLOT_COUNT][4];
    const Draw *draw;
    TextureUnit textures;
    uint32_t source_count, quad_count;
    bool solid;                   /* the batch is full of whole blocks of one triangle */
    const tw_texture *prefetched; /* the last that this batch read through windows */
    QuadSource sources[BATCH_QUADS];
    uint32_t quads[BATCH_QUADS + 8]; /* see pack_quad */
    uint32_t live[BATCH_QUADS + 8];
    float quad_facing[BATCH_QUADS + 8];
    const float *quad_vertices[3][BATCH_QUADS + 8];
    /* By source: each pixel's sample_code, if off center. */
    _Alignas(CACHE_LINE) uint32_t places[BATCH_QUADS][BLOCK_PIXELS];
    uint16_t pending[256][MAX_SAMPLES]; /* by a hash of the block: samples that the batch writes */
    /* What few draws use comes last, where it keeps nothing else apart. */
    tw_lanes varyings[TW_MAX_VARYINGS], centered[TW_MAX_VARYINGS];
    tw_lanes linear_shares[2], inverse_w;
    _Alignas(CACHE_LINE) uint32_t primitive[TW_BATCH_LANES],
        sample_index[TW_BATCH_LANES], coverage[TW_BATCH_LANES], sample_mask[TW_BATCH_LANES];
} ShadingScratch;

/* A quad of the shading batch is one word: its column and its row on the screen, counted in quads,
   and its source's index. */
enum { QUAD_ROW_SHIFT = 13, QUAD_SOURCE_SHIFT = 2 * QUAD_ROW_SHIFT };

static inline uint32_t pack_quad(uint32_t column, uint32_t row, uint32_t source) {
    return column | row << QUAD_ROW_SHIFT | source << QUAD_SOURCE_SHIFT;
}

static inline uint32_t quad_source_index(const ShadingScratch *scratch, uint32_t quad) {
    return scratch->quads[quad] >> QUAD_SOURCE_SHIFT;
}

static inline const QuadSource *quad_source(const ShadingScratch *scratch, uint32_t quad) {
    return &scratch->sources[quad_source_index(scratch, quad)];
}

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): a thread has one, of megabytes
struct Worker {
    Pass *pass;
    uint32_t thread;
    uint64_t *counters;
    tw_tile_counters *tiles; /* NULL unless they are asked for */
    bool observed; /* the observer, or a draw's cost, needs to hear of each fragment's fate */
    Target target;
    FragmentQueue queue;
    Buffer canvas_space, backend_space;
    RasterLists lists;
    Setup setup;
    _Alignas(CACHE_LINE) uint32_t resolved[MAX_TEXEL_WORDS][TILE_PIXELS]; /* [word][row][column] */
    Footprints footprints;
    ShadingScratch shading;
    GeometryScratch geometry;
    _Alignas(CACHE_LINE) uint8_t
        queue_space[QUEUE_CAPACITY * QUEUE_LARGEST_ENTRY]; /* from here on, not zeroed */
    BlockCache block_cache;
};

/* Tells the observer about masks[sample] of an entry's triangle and block, or about some of the
   entry's own pixels. Only for a worker that is `observed`. */
void observe(const Worker *worker, const Fragments *entry, const uint32_t *masks, tw_fate fate);
void observe_entry(const Worker *worker, Fragments *entry, uint32_t pixels, tw_fate fate);

uint32_t observer_wanted_fates(const Worker *worker, const Draw *draw);

/* Whether the observer wants any of these fates, of a draw or with NULL of all, in the target's
   region. The answer is worth keeping for a whole run of blocks. */
static inline bool observer_wants(const Worker *worker, const Draw *draw, uint32_t fates) {
    return worker->observed && observer_wanted_fates(worker, draw) & fates;
}

/* These tell the pass's listener, which must want the events, about: a packet's triangles; the
   candidates just tested, of which the queue from `first` on holds what passed; the queue just
   shaded; and the footprints, as texels, that these lookups share. */
void announce_triangles(const Pass *pass, const Packet *packet, uint64_t lanes);
void announce_tests(const Worker *worker, uint32_t first);
void announce_shading(const Worker *worker);
void announce_texels(const TextureUnit *unit, const tw_lookup *lookups, uint32_t count);

/* Likewise for the shading batch, whose shader is about to run. */
tw_meter *announce_fragment_shader(const Worker *worker);

static inline uint32_t *worker_tile(const Worker *worker, uint32_t position) {
    return worker->tiles[pass_tile_index(worker->pass, position_x(position), position_y(position))]
        .value;
}

/* For loops that keep the frame's count themselves. */
static inline void worker_count_tile(const Worker *worker, tw_counter counter, uint32_t position,
                                     uint32_t amount) {
    if (__builtin_expect(worker->tiles != NULL, 0))
        worker_tile(worker, position)[counter] += amount;
}

/* Likewise. Several threads may be at work on one draw. */
static inline void draw_count_own(const Draw *draw, tw_counter counter, uint64_t amount) {
    if (__builtin_expect(draw->cost != NULL, 0))
        __atomic_fetch_add(&draw->cost->counters.value[counter], amount, __ATOMIC_RELAXED);
}

static inline void worker_count_for(const Worker *worker, const Draw *draw, tw_counter counter,
                                    uint64_t amount) {
    worker->counters[counter] += amount;
    draw_count_own(draw, counter, amount);
}

static inline void worker_count_at(const Worker *worker, tw_counter counter, uint32_t position,
                                   uint32_t amount) {
    worker->counters[counter] += amount;
    worker_count_tile(worker, counter, position, amount);
}

#endif
