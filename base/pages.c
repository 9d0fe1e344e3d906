#include "base/pages.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

static void *advised(char *space, size_t bytes) {
    const size_t before = -(uintptr_t)space % HUGE_PAGE;
    if (space && bytes >= before + HUGE_PAGE)
        (void)madvise(space + before, (bytes - before) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
    return space;
}

void *pages_allocate(size_t bytes) {
    return advised(malloc(bytes), bytes);
}

void *pages_allocate_zeroed(size_t count, size_t size) {
    return advised(calloc(count, size), count * size);
}
