/* Compute shaders. They need no backend, and the modeled caches do not follow them. */
#ifndef TILEWRIGHT_COMPUTE_H
#define TILEWRIGHT_COMPUTE_H

#include "tilewright/context.h"
#include "tilewright/shader.h"

enum {
    TW_MAX_GROUPS = 65535,
    TW_MAX_GROUP_INVOCATIONS = 1024,
    TW_MAX_SHARED_BYTES = 1 << 16,
    TW_MAX_SCRATCH_BYTES = 1 << 28
};

/* One or more whole workgroups, one after another, with an invocation to a lane and x changing
   fastest. So the end of a loop over the lanes is a barrier. It has more than TW_BATCH_LANES lanes
   only if one workgroup does. */
typedef struct tw_compute_batch {
    uint32_t count; /* invocations. Store to memory for these alone, with TW_EACH_OF or a loop */
    uint32_t lanes; /* count rounded up to 16; the rest repeats the last invocation */
    const void *uniforms;
    const tw_texture_unit *textures;
    const int32_t *group[3], *local[3], *global[3]; /* global is group * group_size + local */
    /* For each lane, its workgroup's shared memory, which starts as zeros and is aligned to 16. */
    void *const *shared;
    /* One for each TW_BATCH_LANES lanes, whose arrays start at its own first lane. The first is
       `textures`. */
    const tw_texture_unit *const *texture_units;
    void *scratch; /* the batch's own, with undefined contents, and aligned to 16 */
    tw_meter *meter;
} tw_compute_batch;

/* A size or a count that is left zero is 1. */
typedef struct tw_dispatch_desc {
    void (*shader)(const tw_compute_batch *batch);
    uint32_t group_size[3];                  /* TW_MAX_GROUP_INVOCATIONS in all at most */
    uint32_t group_count[3], first_group[3]; /* together at most TW_MAX_GROUPS each way */
    uint32_t shared_bytes;                   /* for each workgroup */
    const void *uniforms;
    const tw_binding *textures;
    uint32_t texture_count;
    /* Runs the batches in order on one thread, for a shader whose result depends on the order of
       its atomic operations. */
    bool in_order;
    size_t scratch_bytes; /* for each batch; at most TW_MAX_SCRATCH_BYTES */
    const char *label;    /* for people, in a capture */
    /* With a model (gpu.h) it runs in order, and its operations are added to any counters. */
    struct tw_memory *memory;
    tw_counters *counters;
} tw_dispatch_desc;

/* Completes any pass that waits, and then runs every workgroup on the context's threads. */
TW_API TW_MUST_CHECK bool tw_dispatch(tw_context *context, const tw_dispatch_desc *desc,
                                      tw_error *error);

#endif
