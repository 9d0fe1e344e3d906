#include "scenes/geometry/sides.h"

#include <stdlib.h>

#include "scenes/geometry/weld.h"

uint64_t geometry_look_key(const float *values, size_t count) {
    /* The last round spreads the last value over all the bits. */
    return index_set_hash(geometry_hash_row(values, count), 1);
}

/* Each side adds a term that changes its sign when the side's ends are swapped. */
uint64_t geometry_outline_key(const float *positions, const uint32_t *vertices, uint32_t count) {
    uint64_t key = 0, from = geometry_look_key(positions + (size_t)vertices[count - 1] * 3, 3);
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t to = geometry_look_key(positions + (size_t)vertices[i] * 3, 3);
        key += from * (to >> 32) - to * (from >> 32);
        from = to;
    }
    return key;
}

/* The same for both directions. */
static uint64_t undirected(uint64_t outline) {
    return outline >> 63 ? -outline : outline;
}

bool geometry_find_backed_faces(const FaceKey *faces, uint32_t count, bool *backed) {
    enum { REVERSED = 1, DIFFERENT = 2 };
    IndexSet set = index_set_create(count);
    uint32_t *firsts = calloc((size_t)count + 1, sizeof *firsts); /* with the same outline */
    uint8_t *twins = calloc((size_t)count + 1, 1); /* what a first face's twins include */
    const bool done = set.buckets && firsts && twins;
    for (uint32_t i = 0; done && i < count; i++) {
        const uint64_t outline = undirected(faces[i].outline);
        size_t at = index_set_hash(outline, 0) & set.mask;
        while (set.buckets[at] && undirected(faces[set.buckets[at] - 1].outline) != outline)
            at = (at + 1) & set.mask;
        if (!set.buckets[at]) set.buckets[at] = i + 1;
        const uint32_t first = firsts[i] = set.buckets[at] - 1;
        if (faces[i].outline != faces[first].outline) twins[first] |= REVERSED;
        if (faces[i].look != faces[first].look) twins[first] |= DIFFERENT;
    }
    for (uint32_t i = 0; done && i < count; i++) {
        backed[i] = twins[firsts[i]] == (REVERSED | DIFFERENT);
    }
    free(set.buckets);
    free(firsts);
    free(twins);
    return done;
}
