#include "base/pages.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

void *pages_allocate(size_t bytes) {
    char *space = malloc(bytes);
    const size_t before = -(uintptr_t)space % HUGE_PAGE;
    if (space && bytes >= before + HUGE_PAGE)
        (void)madvise(space + before, (bytes - before) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
    return space;
}
