#include "raster/arena.h"

#include <stdlib.h>

struct ArenaPage {
    ArenaPage *next;
    uint32_t round;
};

void arena_init(Arena *arena) {
    *arena = (Arena){.lock = PTHREAD_MUTEX_INITIALIZER};
}

void arena_free(Arena *arena) {
    for (uint32_t i = 0; i < arena->slab_count; i++) free_aligned(arena->slabs[i]);
    pthread_mutex_destroy(&arena->lock);
}

static ArenaPage *take_fresh_page(Arena *arena) {
    ArenaPage *page = (ArenaPage *)arena->fresh;
    arena->fresh += ARENA_PAGE_BYTES;
    arena->fresh_pages--;
    return page;
}

static void push(ArenaPage **list, ArenaPage *page) {
    page->next = *list;
    *list = page;
}

/* Slabs grow by half of the total each time, so the table of them cannot fill. */
static bool add_slab(Arena *arena, size_t least_pages) {
    size_t pages = arena->total_pages / 2 + least_pages;
    uint8_t *slab = allocate_aligned(pages * ARENA_PAGE_BYTES);
    if (!slab) return false;
    while (arena->fresh_pages) push(&arena->idle, take_fresh_page(arena));
    arena->slabs[arena->slab_count++] = slab;
    arena->fresh = slab;
    arena->fresh_pages = pages;
    arena->total_pages += pages;
    return true;
}

static ArenaPage *take_page(Arena *arena) {
    pthread_mutex_lock(&arena->lock);
    ArenaPage *page = arena->idle;
    if (page) {
        arena->idle = page->next;
    } else if (arena->fresh_pages || add_slab(arena, 16)) {
        page = take_fresh_page(arena);
    }
    if (page) push(&arena->busy, page);
    pthread_mutex_unlock(&arena->lock);
    return page;
}

void *arena_allocate(Arena *arena, uint32_t thread, size_t bytes) {
    ArenaCursor *cursor = &arena->cursors[thread];
    if (!cursor->page || cursor->used + bytes > ARENA_PAGE_BYTES) {
        *cursor = (ArenaCursor){.page = take_page(arena), .used = CACHE_LINE};
        if (!cursor->page) return NULL;
    }
    cursor->page->round = arena->round;
    void *space = (uint8_t *)cursor->page + cursor->used;
    cursor->used += round_up(bytes, 16);
    return space;
}

void arena_release_before(Arena *arena, uint32_t round) {
    for (int thread = 0; thread < TW_MAX_THREADS; thread++) {
        ArenaCursor *cursor = &arena->cursors[thread];
        if (cursor->page && cursor->page->round < round) cursor->page = NULL;
    }
    for (ArenaPage **link = &arena->busy; *link;) {
        ArenaPage *page = *link;
        if (page->round < round) {
            *link = page->next;
            push(&arena->idle, page);
        } else {
            link = &page->next;
        }
    }
}

void arena_keep_headroom(Arena *arena, uint32_t threads) {
    size_t used = arena->total_pages - arena->fresh_pages, wanted = used / 4 + 2 * threads;
    /* Failing here loses nothing: the pass that needs the pages reports it. */
    if (arena->fresh_pages < wanted / 2) (void)add_slab(arena, wanted);
}
