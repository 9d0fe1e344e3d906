#include "scenes/geometry/weld.h"

#include <stdbool.h>
#include <stdlib.h>

IndexSet index_set_create(uint32_t most_members) {
    size_t size = 16;
    while (size < (size_t)most_members * 3 / 2) size *= 2;
    return (IndexSet){calloc(size, sizeof(uint32_t)), size - 1};
}

static bool rows_equal(const float *a, const float *b, size_t width) {
    for (size_t i = 0; i < width; i++) {
        if (geometry_bits_of(a[i]) != geometry_bits_of(b[i])) return false;
    }
    return true;
}

uint32_t *geometry_weld(const float *rows, uint32_t count, size_t width) {
    IndexSet set = index_set_create(count);
    uint32_t *firsts = set.buckets ? calloc((size_t)count + 1, sizeof *firsts) : NULL;
    for (uint32_t i = 0; firsts && i < count; i++) {
        const float *row = rows + i * width;
        size_t at = geometry_hash_row(row, width) & set.mask;
        while (set.buckets[at] && !rows_equal(row, rows + (set.buckets[at] - 1) * width, width))
            at = (at + 1) & set.mask;
        if (!set.buckets[at]) set.buckets[at] = i + 1;
        firsts[i] = set.buckets[at] - 1;
    }
    free(set.buckets);
    return firsts;
}
