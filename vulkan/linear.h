/* Hands out memory in order, and takes it all back at once to be used again. */
#ifndef VULKAN_LINEAR_H
#define VULKAN_LINEAR_H

#include <stddef.h>

/* All zero is empty. */
typedef struct LinearAllocator {
    struct LinearChunk *chunk; /* the newest, and the largest */
    size_t used;               /* of that chunk */
    size_t total;              /* since the last reset */
} LinearAllocator;

/* The memory is aligned for any type, and not cleared. It is NULL when memory runs out. */
void *linear_allocate(LinearAllocator *allocator, size_t bytes);

/* It keeps the largest chunk. */
void linear_reset(LinearAllocator *allocator);
void linear_free(LinearAllocator *allocator);

#endif
