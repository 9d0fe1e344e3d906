#include "hardware/memory/cache.h"

#include <stdlib.h>
#include <string.h>

bool cache_init(Cache *cache, uint32_t lines, uint32_t ways) {
    *cache = (Cache){0};
    if (!lines) return true;
    cache->ways = ways < lines ? ways : lines;
    cache->sets = lines / cache->ways;
    cache->lines = calloc((size_t)cache->sets * cache->ways, sizeof(Line));
    return cache->lines != NULL;
}

void cache_free(Cache *cache) {
    free(cache->lines);
}

/* Takes a line out of the order, and puts `line` in at another place. */
static void move(Line *set, uint32_t from, uint32_t to, Line line) {
    for (; from > to; from--) set[from] = set[from - 1];
    for (; from < to; from++) set[from] = set[from + 1];
    set[to] = line;
}

/* Empty ways lie at the end of a set. */
static uint32_t last_in_use(const Line *set, uint32_t ways) {
    uint32_t way = ways - 1;
    while (way > 0 && !set[way].number) way--;
    return way;
}

CacheOutcome cache_use(const Cache *cache, Line line, Reuse reuse) {
    Line *set = cache_set(cache, line.number);
    const uint32_t last = cache->ways - 1;
    uint32_t way = 0;
    while (way < last && set[way].number != line.number && set[way].number) way++;
    CacheOutcome outcome = {.hit = set[way].number == line.number};
    if (outcome.hit && !line.dirty) line = set[way];
    if (!outcome.hit) {
        while (set[way].favored) {
            set[way].favored = false;
            move(set, way, 0, set[way]);
        }
        outcome.evicted = set[way];
    }
    line.favored = reuse == REUSE_HIGH;
    const bool stays = reuse == REUSE_NONE || (reuse == REUSE_LAST && !outcome.hit);
    move(set, way, stays ? way : reuse == REUSE_LAST ? last_in_use(set, cache->ways) : 0, line);
    return outcome;
}

void cache_drop(const Cache *cache, uint32_t number) {
    Line *set = cache_set(cache, number);
    const Line *line = cache_find(cache, number);
    if (line) move(set, (uint32_t)(line - set), cache->ways - 1, (Line){0});
}

void cache_drop_range(const Cache *cache, uint32_t first, uint32_t count) {
    if (count < cache->sets) {
        for (uint32_t i = 0; i < count; i++) cache_drop(cache, first + i);
        return;
    }
    for (uint32_t index = 0; index < cache->sets; index++) {
        Line *set = cache->lines + (size_t)index * cache->ways;
        uint32_t kept = 0, way = 0;
        for (; way < cache->ways && set[way].number; way++) {
            if (set[way].number - first >= count) set[kept++] = set[way];
        }
        while (kept < way) set[kept++] = (Line){0};
    }
}
