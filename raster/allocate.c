#include "raster/allocate.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/clock.h"
#include "base/pages.h"

void *allocate_aligned(size_t bytes) {
    if (bytes >= HUGE_PAGE / 2 && bytes < HUGE_PAGE) bytes = HUGE_PAGE;
    bool huge = bytes >= HUGE_PAGE;
    /* A program may bring an allocator that aborts if it is asked to align to a huge page. */
    const size_t alignment = huge ? HUGE_PAGE : CACHE_LINE;
    void *block;
    if (bytes > SIZE_MAX - alignment || posix_memalign(&block, CACHE_LINE, alignment + bytes) != 0)
        return NULL;
    void *space = (char *)block + (alignment - (uintptr_t)block % alignment);
    ((void **)space)[-1] = block;
    /* Only advice: without it the memory works as well, with more TLB misses. */
    if (huge) (void)madvise(space, bytes, MADV_HUGEPAGE);
    return space;
}

void free_aligned(void *space) {
    if (space) free(((void **)space)[-1]);
}

uint64_t new_identity(const void *object) {
    return ((uintptr_t)object + clock_nanoseconds(CLOCK_MONOTONIC) * 0x9E3779B97F4A7C15U) << 2 | 2;
}

bool buffer_reserve(Buffer *buffer, size_t bytes, size_t kept) {
    if (buffer->data && bytes <= buffer->capacity) return true;
    /* Slack costs address space only, until it is touched. */
    size_t capacity = bytes < (64 << 20) ? 2 * bytes + 4096 : bytes + bytes / 8;
    void *data = allocate_aligned(capacity);
    if (!data) return false;
    if (buffer->data) memcpy(data, buffer->data, kept);
    free_aligned(buffer->data);
    *buffer = (Buffer){data, capacity};
    return true;
}

void buffer_free(Buffer *buffer) {
    free_aligned(buffer->data);
    *buffer = (Buffer){0};
}
