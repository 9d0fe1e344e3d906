/* Cuts the stream of surviving triangles into binning batches, for the backends that bin a batch at
   a time. These have nothing to do with the batches of lanes that a shader is called with. The
   front end runs a round ahead, but where a batch ends depends only on the triangles and the
   limits, never on a round. */
#ifndef RASTER_BINNER_H
#define RASTER_BINNER_H

#include "raster/geometry.h"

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
    const Draw *last_draw; /* in the open batch */
    const Box *group_extents;
} Binner;

/* Retires the ready batches and runs the front end until there are more. False at the pass's
   end. */
bool binner_next(Binner *binner);

/* Whether the first batches that are ready are all of the pass's, and each cell may go through
   them and be stored at once. */
bool binner_has_whole_pass(const Binner *binner);

/* Finds the batch's next packet with triangles in `box`. Start with `*cursor` at `batch->first`. */
bool binner_next_packet(const Binner *binner, const BinBatch *batch, Box box, uint32_t *cursor,
                        const Packet **packet, uint64_t *lanes);

/* The work for one batch in one cell of a grid. `part` is one of the independent shares of it. */
typedef void (*CellWork)(void *backend, Worker *worker, const BinBatch *batch, uint32_t cell,
                         uint32_t part);

enum { ALL_PARTS = 255 };

/* Does every ready batch in every cell that it touches. One thread goes batch by batch, as the
   hardware does. Several take a part of a cell each, and go through the batches there. */
void binner_visit_cells(const Binner *binner, const Grid *grid, uint32_t parts, CellWork work,
                        void *backend);

#endif
