/* Allocation for the large and the growing buffers of the stages and the backends. */
#ifndef RASTER_ALLOCATE_H
#define RASTER_ALLOCATE_H

#include "base/integers.h"
#include "tilewright/error.h"

enum { CACHE_LINE = 64 };

/* Uninitialized, aligned to a cache line, and in huge pages if it is large. */
void *allocate_aligned(size_t bytes);
void free_aligned(void *space);

/* A number by which the memory model knows a texture or a mesh. The address alone would not do, as
   a new object may get that of a destroyed one, so the time is mixed in; a counter would have to be
   a global. It is even and not 0, which leaves the odd numbers for the model's own images. */
uint64_t new_identity(const void *object);

/* Memory that is kept from frame to frame, so that a steady frame allocates nothing. */
typedef struct Buffer {
    void *data;
    size_t capacity;
} Buffer;

/* Makes room for `bytes`, with slack for later frames, and keeps the first `kept` bytes. */
TW_MUST_CHECK bool buffer_reserve(Buffer *buffer, size_t bytes, size_t kept);
void buffer_free(Buffer *buffer);

/* Starts to fetch memory that will be read soon into the host's cache. GCC sees no effect in a
   prefetch and deletes a loop or a function that does nothing else, which the empty assembly
   statement prevents. */
static inline void prefetch_line(const void *address) {
    __builtin_prefetch(address);
    __asm__ volatile("");
}

static inline void prefetch_range(const void *first, size_t bytes) {
    for (size_t at = 0; at < bytes + CACHE_LINE - 1; at += CACHE_LINE)
        prefetch_line((const char *)first + at);
}

#endif
