#include "vulkan/linear.h"

#include <stdlib.h>

#include "base/integers.h"

enum { FIRST_CHUNK_BYTES = 2048 };

typedef struct LinearChunk {
    struct LinearChunk *older;
    size_t bytes;
    max_align_t data[];
} LinearChunk;

void *linear_allocate(LinearAllocator *allocator, size_t bytes) {
    LinearChunk *chunk = allocator->chunk;
    bytes = round_up(bytes, _Alignof(max_align_t));
    if (!chunk || bytes > chunk->bytes - allocator->used) {
        const size_t room = bytes + (chunk ? 2 * chunk->bytes : FIRST_CHUNK_BYTES);
        if (!(chunk = malloc(sizeof *chunk + room))) return NULL;
        *chunk = (LinearChunk){allocator->chunk, room};
        allocator->chunk = chunk;
        allocator->used = 0;
    }
    allocator->used += bytes;
    allocator->total += bytes;
    return (char *)chunk->data + allocator->used - bytes;
}

void linear_reset(LinearAllocator *allocator) {
    LinearChunk *kept = allocator->chunk;
    for (LinearChunk *older; kept && (older = kept->older);) {
        kept->older = older->older;
        free(older);
    }
    *allocator = (LinearAllocator){.chunk = kept};
}

void linear_free(LinearAllocator *allocator) {
    linear_reset(allocator);
    free(allocator->chunk);
    allocator->chunk = NULL;
}
