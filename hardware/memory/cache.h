/* A set-associative cache of tags. Each set is kept in order of use, the most recent first. */
#ifndef HARDWARE_MEMORY_CACHE_H
#define HARDWARE_MEMORY_CACHE_H

#include <stddef.h>
#include <stdint.h>

#include "tilewright/error.h"

enum { LINE_BYTES = 64 };

typedef struct Line {
    uint32_t number;     /* its address over LINE_BYTES; 0 is an empty way */
    uint32_t tile : 21;  /* that pays for it; see tile_at */
    uint32_t stream : 3; /* tw_stream */
    uint32_t words : 5;  /* of its sixteen, those that memory has to move */
    uint32_t dirty : 1;
    uint32_t favored : 1; /* it escapes its next eviction */
    uint32_t payer;       /* as in tw_memory */
} Line;

/* What a temporal hint means to one cache. */
typedef enum Reuse {
    REUSE_REGULAR, /* the least recently used line goes first */
    REUSE_NONE,    /* the line enters as the next to go, and a hit leaves it where it is */
    REUSE_HIGH,    /* regular, and favored after each use */
    REUSE_LAST,    /* after any use the line is the next to go */
} Reuse;

typedef struct Cache {
    Line *lines; /* NULL if the GPU has no such cache */
    uint32_t sets, ways;
} Cache;

/* With no lines it stays absent. */
TW_MUST_CHECK bool cache_init(Cache *cache, uint32_t lines, uint32_t ways);
void cache_free(Cache *cache);

/* Spreads numbers evenly over `count` places, whatever their stride. */
static inline uint32_t scatter(uint32_t number, uint32_t count) {
    return (uint32_t)((uint64_t)(number * 0x9E3779B1U) * count >> 32);
}

/* Runs of 16 lines lie in consecutive sets, and the runs are scattered. */
static inline Line *cache_set(const Cache *cache, uint32_t number) {
    uint32_t set = scatter(number >> 4, cache->sets) + (number & 15);
    if (set >= cache->sets) set %= cache->sets;
    return cache->lines + (size_t)set * cache->ways;
}

/* Finds a line without using it. NULL if it is absent. */
static inline Line *cache_find(const Cache *cache, uint32_t number) {
    for (Line *line = cache_set(cache, number), *end = line + cache->ways; line < end; line++) {
        if (line->number == number) return line;
    }
    return NULL;
}

typedef struct CacheOutcome {
    Line evicted;
    bool hit;
} CacheOutcome;

/* Uses a line, bringing it in if need be. A dirty `line` is a write. */
CacheOutcome cache_use(const Cache *cache, Line line, Reuse reuse);

/* The same for a cache that is only read and takes no hints. Returns whether it hit. */
static inline bool cache_read(const Cache *cache, uint32_t number) {
    Line *set = cache_set(cache, number);
    uint32_t moving = number;
    for (uint32_t way = 0; way < cache->ways; way++) {
        const uint32_t held = set[way].number;
        set[way].number = moving;
        if (held == number) return true;
        moving = held;
    }
    return false;
}

/* Both drop lines, dirty or not. */
void cache_drop(const Cache *cache, uint32_t number);
void cache_drop_range(const Cache *cache, uint32_t first, uint32_t count);

#endif
