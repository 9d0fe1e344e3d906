/* Finds equal vertices. assimp's own step for this compares with a fixed tolerance, whatever the
   model's size. */
#ifndef SCENES_GEOMETRY_WELD_H
#define SCENES_GEOMETRY_WELD_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* For each row of `width` floats, the index of the first row that equals it. Both zeros are equal,
   and so are NaNs with the same bits. The caller frees the result; NULL when memory runs out. */
uint32_t *geometry_weld(const float *rows, uint32_t count, size_t width);

/* An open-addressed hash set of vertices or corners. A bucket holds 1 + the member, or 0. */
typedef struct IndexSet {
    uint32_t *buckets; /* the caller frees them; NULL when memory runs out */
    size_t mask;
} IndexSet;

IndexSet index_set_create(uint32_t most_members);

/* Mixes one more word of a member's key into a hash, which starts as 0. */
static inline uint64_t index_set_hash(uint64_t hash, uint32_t word) {
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 32;
}

static inline uint32_t geometry_bits_of(float value) {
    uint32_t bits;
    value += 0.0F; /* -0 becomes 0 */
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* The same for rows that geometry_weld takes as equal. */
static inline uint64_t geometry_hash_row(const float *row, size_t width) {
    uint64_t hash = 0;
    for (size_t i = 0; i < width; i++) hash = index_set_hash(hash, geometry_bits_of(row[i]));
    return hash;
}

#endif
