#include "hardware/memory/pages.h"

#include <stdlib.h>

typedef struct Page {
    uint32_t older, newer; /* from the head, `older` leads to the newest */
    bool resident, dirty;
} Page;

static void unlink_page(Page *pages, uint32_t index) {
    pages[pages[index].older].newer = pages[index].newer;
    pages[pages[index].newer].older = pages[index].older;
}

static void evict_oldest(PageCache *cache, tw_traffic *traffic) {
    Page *pages = cache->pages.items, *oldest = &pages[pages[0].newer];
    unlink_page(pages, pages[0].newer);
    traffic->page_evictions++;
    if (oldest->dirty) traffic->pcie_written += cache->page_bytes;
    oldest->resident = oldest->dirty = false;
    cache->resident--;
}

bool pages_touch(PageCache *cache, uint32_t number, bool writes, tw_traffic *traffic) {
    if (!cache->pages.count && !array_append(&cache->pages, sizeof(Page))) return false;
    uint64_t *known = table_at(&cache->indices, (uint64_t)number + 1);
    if (!known) return false;
    const bool is_new = !*known;
    if (is_new) {
        if (!array_append(&cache->pages, sizeof(Page))) return false;
        *known = cache->pages.count - 1;
    }
    const uint32_t index = (uint32_t)*known;
    Page *pages = cache->pages.items, *page = &pages[index];
    if (page->resident) {
        unlink_page(pages, index);
    } else {
        if (cache->resident == cache->capacity) evict_oldest(cache, traffic);
        cache->resident++;
        traffic->page_faults++;
        /* A page that begins life by being written has nothing to fetch. */
        if (!is_new || !writes) traffic->pcie_read += cache->page_bytes;
    }
    *page = (Page){.older = pages[0].older, .resident = true, .dirty = page->dirty || writes};
    pages[page->older].newer = pages[0].older = index;
    return true;
}

void pages_free(PageCache *cache) {
    free(cache->indices.slots);
    free(cache->pages.items);
}
