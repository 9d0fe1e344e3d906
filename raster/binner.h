/* Cuts the stream of surviving triangles into binning batches, for the backends that bin a batch at
   a time. These have nothing to do with the batches of lanes that a shader is called with. The
   front end runs ahead, but where a batch ends depends only on the triangles and the limits, never
   on a round. */
#ifndef RASTER_BINNER_H
#define RASTER_BINNER_H

#include "raster/geometry.h"

enum { GROUP_PACKETS = 32 };

/* What a batch fills, in the order that ties are blamed. */
typedef enum BinBatchResource {
    LOAD_PRIMITIVES,
    LOAD_BYTES,
    LOAD_PARAMETERS, /* fours of varyings */
    LOAD_CONTEXT_STATES,
    LOAD_PERSISTENT_STATES,
    LOAD_VERTEX_GROUPS,
    LOAD_COUNT
} BinBatchResource;

typedef struct BinBatchLoad {
    uint64_t amount[LOAD_COUNT];
} BinBatchLoad;

/* Triangles are numbered packet * 64 + lane, among the geometry's listed packets. */
typedef struct BinBatch {
    uint32_t first, end;
    uint32_t number; /* from 1, in the pass */
    Box extent;
} BinBatch;

typedef struct Binner {
    Geometry geometry;
    BinBatchLoad limits; /* 0 is no limit */
    uint32_t round_units;
    bool unbinned;  /* there are no batches: each round is passed on as it comes */
    bool ping_pong; /* every other batch visits its cells backwards */

    const BinBatch *batches; /* those that are ready */
    uint32_t batch_count;

    uint32_t step;
    BinBatch open;
    BinBatchLoad load;
    uint64_t ready_bytes;     /* of the geometry in the batches that are ready */
    const Draw *last_draw;    /* in the open batch */
    const Box *group_extents; /* of each GROUP_PACKETS packets, so that a cell can skip them with
                                 one test */
} Binner;

/* Retires the ready batches and runs the front end until there are more. False at the pass's
   end. */
bool binner_next(Binner *binner);

/* Whether no batches follow those that are ready. */
bool binner_is_finished(const Binner *binner);

#endif
