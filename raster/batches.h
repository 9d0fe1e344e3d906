/* Cuts the stream of surviving triangles into batches, for the backends that bin a batch at a time.
   The front end runs a wave ahead, but where a batch ends depends only on the triangles and the
   limits, never on a wave. */
#ifndef RASTER_BATCHES_H
#define RASTER_BATCHES_H

#include "raster/geometry.h"

/* What a batch fills, in the order that ties are blamed. */
typedef enum BatchResource {
    BATCH_PRIMITIVES,
    BATCH_BYTES,
    BATCH_PARAMETERS, /* fours of varyings */
    BATCH_CONTEXT_STATES,
    BATCH_PERSISTENT_STATES,
    BATCH_VERTEX_GROUPS,
    BATCH_RESOURCE_COUNT
} BatchResource;

typedef struct BatchLoad {
    uint64_t amount[BATCH_RESOURCE_COUNT];
} BatchLoad;

/* Triangles are numbered packet * 64 + lane, among the geometry's listed packets. */
typedef struct Batch {
    uint32_t first, end;
    uint32_t number; /* from 1, in the pass */
    Box extent;
} Batch;

typedef struct Batcher {
    Geometry geometry;
    BatchLoad limits; /* 0 is no limit */
    uint32_t wave_units;
    bool unbinned;  /* there are no batches: each wave is passed on as it comes */
    bool ping_pong; /* every other batch visits its cells backwards */

    const Batch *batches; /* those that are ready */
    uint32_t batch_count;

    uint32_t step;
    Batch open;
    BatchLoad load;
    const Draw *last_draw; /* in the open batch */
    const Box *group_extents;
} Batcher;

/* Retires the ready batches and runs the front end until there are more. False at the pass's
   end. */
bool batcher_next(Batcher *batcher);

/* Whether the ready batches are the pass's last. */
bool batcher_is_finished(const Batcher *batcher);

/* Finds the batch's next packet with triangles in `box`. Start with `*cursor` at `batch->first`. */
bool batch_next_packet(const Batcher *batcher, const Batch *batch, Box box, uint32_t *cursor,
                       const Packet **packet, uint64_t *lanes);

/* The work for one batch in one cell of a grid. `part` is one of the independent shares of it. */
typedef void (*CellWork)(void *backend, Worker *worker, const Batch *batch, uint32_t cell,
                         uint32_t part);

enum { ALL_PARTS = 255 };

/* Does every ready batch in every cell that it touches. One thread goes batch by batch, as the
   hardware does. Several take a part of a cell each, and go through the batches there. */
void batcher_visit_cells(const Batcher *batcher, const Grid *grid, uint32_t parts, CellWork work,
                         void *backend);

#endif
