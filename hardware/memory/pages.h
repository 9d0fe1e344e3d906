/* Vega's high-bandwidth cache controller: video memory holds the pages used most recently, and the
   rest wait in system memory across PCIe. */
#ifndef HARDWARE_MEMORY_PAGES_H
#define HARDWARE_MEMORY_PAGES_H

#include "base/table.h"
#include "tilewright/gpu.h"

typedef struct Page {
    uint32_t older, newer; /* from the head, `older` leads to the newest */
    bool resident, dirty;
} Page;

typedef struct PageCache {
    uint32_t page_bytes, capacity; /* the latter in pages */
    uint32_t resident, page_count;
    Table indices; /* by page number + 1 */
    Page *pages;   /* every page ever touched, after the head of the ring of resident ones */
} PageCache;

/* False when the host's memory runs out. */
TW_MUST_CHECK bool pages_touch(PageCache *cache, uint32_t number, bool writes, tw_traffic *traffic);
void pages_free(PageCache *cache);

#endif
