/* A context owns the worker threads and the scratch memory that passes run in. One thread uses it
   at a time; separate contexts share nothing. */
#ifndef TILEWRIGHT_CONTEXT_H
#define TILEWRIGHT_CONTEXT_H

#include "tilewright/settings.h"

enum { TW_MAX_THREADS = 256 };

typedef struct tw_context tw_context;

/* Neither field changes a pixel or a counter. */
typedef struct tw_context_desc {
    uint32_t threads; /* default: every core that the process may use */
    tw_isa isa;
} tw_context_desc;

TW_API tw_context *tw_context_create(const tw_context_desc *desc, tw_error *error);
TW_API void tw_context_destroy(tw_context *context);

TW_API tw_isa tw_context_isa(const tw_context *context);
TW_API uint32_t tw_context_threads(const tw_context *context);

/* The wall time so far in which there was work for several threads; the rest is serial. */
TW_API double tw_context_shared_seconds(const tw_context *context);

/* Calls job(user, index) for each index below `count` on the context's threads, and waits. A job
   may create textures and meshes, but not run passes. With no context, or one that is in use, the
   jobs run on the calling thread. */
TW_API void tw_context_run(tw_context *context, uint32_t count,
                           void (*job)(void *user, uint32_t index), void *user);

#endif
