/* Vertices from the caller's buffers. A unit is a fixed range of a draw's indices, so no number of
   threads can move its ends. Its job assembles the primitives there and cuts them into clusters, as
   a mesh was when it was made. Nothing is kept for a later pass, as the buffers may change unseen.
 */
#ifndef RASTER_FETCH_H
#define RASTER_FETCH_H

#include "tilewright/pass.h"

/* The most in a unit. Its last cluster is partly empty, so it should hold several. */
enum { UNIT_PRIMITIVES = 1024 };

/* How far assembly has come, at some place among the indices. */
typedef struct StripState {
    uint32_t start; /* the place after the last restart */
    uint32_t primitives;
} StripState;

typedef struct Fetch {
    uint32_t units_per_instance, instances_per_unit; /* one of the two is 1 */
    uint32_t packed_primitives; /* those of an instance if a unit has several, and otherwise 0 */
    const StripState *strips;   /* with restart, at each unit's first index */
} Fetch;

/* These take valid draws that have `vertices`. */
uint64_t fetch_unit_count(const tw_draw *draw);
uint32_t fetch_float_count(const tw_vertices *vertices);

/* `strips` has room for fetch_restart_count of them. */
uint32_t fetch_restart_count(const tw_vertices *vertices);
Fetch fetch_prepare(const tw_draw *draw, StripState *strips);

uint32_t attribute_floats(const tw_vertex_attribute *attribute);
uint32_t buffer_stride(const tw_vertices *vertices, uint32_t buffer);

/* Which element of a buffer each of a batch's lanes reads. It may return `room`, filled in. */
const uint32_t *buffer_elements(const tw_vertices *vertices, uint32_t buffer,
                                const tw_vertex_batch *batch, uint32_t room[TW_BATCH_LANES]);

static inline uint32_t index_bytes(const tw_vertices *vertices) {
    return vertices->index_bytes ? vertices->index_bytes : 4;
}

static inline uint32_t index_at(const tw_vertices *vertices, uint32_t place) {
    return !vertices->indices           ? place
           : index_bytes(vertices) == 2 ? ((const uint16_t *)vertices->indices)[place]
                                        : ((const uint32_t *)vertices->indices)[place];
}

#endif
