#include "scenes/geometry/tangent_groups.h"

#include <stdlib.h>
#include <string.h>

#include "scenes/geometry/split.h"

/* An open-addressed set of vertices or corners. A slot holds 1 + the member, or 0. */
typedef struct IndexSet {
    uint32_t *slots;
    size_t mask;
} IndexSet;

typedef struct VertexKey {
    uint32_t bits[8]; /* position, normal, UV */
} VertexKey;

typedef struct Grouping {
    const ScenePrimitive *primitive;
    const int8_t *handedness;
    uint32_t *welded; /* for each vertex, the first that equals it */
    uint32_t *leaders;
} Grouping;

static IndexSet index_set_create(uint32_t members) {
    size_t size = 16;
    while (size < (size_t)members * 3 / 2) size *= 2;
    return (IndexSet){calloc(size, sizeof(uint32_t)), size - 1};
}

static size_t first_slot(IndexSet set, const uint32_t *words, size_t count) {
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++) {
        hash = (hash ^ words[i]) * 0x9E3779B97F4A7C15U;
        hash ^= hash >> 32;
    }
    return hash & set.mask;
}

static VertexKey vertex_key(const ScenePrimitive *primitive, const float *uvs, size_t vertex) {
    float values[8];
    memcpy(values, primitive->positions + vertex * 3, 3 * sizeof(float));
    memcpy(values + 3, primitive->normals + vertex * 3, 3 * sizeof(float));
    memcpy(values + 6, uvs + vertex * 2, 2 * sizeof(float));
    for (int i = 0; i < 8; i++) values[i] += 0.0F; /* -0 becomes 0 */
    VertexKey key;
    memcpy(key.bits, values, sizeof key.bits);
    return key;
}

static bool weld_vertices(const ScenePrimitive *primitive, const float *uvs, uint32_t *welded) {
    IndexSet set = index_set_create(primitive->vertex_count);
    if (!set.slots) return false;
    for (uint32_t vertex = 0; vertex < primitive->vertex_count; vertex++) {
        VertexKey key = vertex_key(primitive, uvs, vertex);
        size_t slot = first_slot(set, key.bits, 8);
        for (; set.slots[slot]; slot = (slot + 1) & set.mask) {
            VertexKey other = vertex_key(primitive, uvs, set.slots[slot] - 1);
            if (memcmp(key.bits, other.bits, sizeof key.bits) == 0) break;
        }
        if (!set.slots[slot]) set.slots[slot] = vertex + 1;
        welded[vertex] = set.slots[slot] - 1;
    }
    free(set.slots);
    return true;
}

static uint32_t welded_vertex(const Grouping *grouping, uint32_t corner) {
    return grouping->welded[grouping->primitive->indices[corner]];
}

static uint32_t find_leader(uint32_t *leaders, uint32_t corner) {
    while (leaders[corner] != corner) corner = leaders[corner] = leaders[leaders[corner]];
    return corner;
}

static void join(uint32_t *leaders, uint32_t a, uint32_t b) {
    a = find_leader(leaders, a);
    b = find_leader(leaders, b);
    leaders[a > b ? a : b] = a > b ? b : a;
}

/* The slot that holds, or would hold, the corner where such an edge starts. */
static uint32_t *edge_slot(const Grouping *grouping, IndexSet edges, uint32_t from, uint32_t to,
                           int8_t handedness) {
    size_t slot = first_slot(edges, (uint32_t[]){from, to}, 2);
    for (; edges.slots[slot]; slot = (slot + 1) & edges.mask) {
        uint32_t corner = edges.slots[slot] - 1;
        if (welded_vertex(grouping, corner) == from &&
            welded_vertex(grouping, geometry_next_corner(corner)) == to &&
            grouping->handedness[corner / 3] == handedness) {
            break;
        }
    }
    return &edges.slots[slot];
}

static bool join_across_edges(const Grouping *grouping, uint32_t corner_count) {
    IndexSet edges = index_set_create(corner_count);
    if (!edges.slots) return false;
    for (uint32_t corner = 0; corner < corner_count; corner++) {
        int8_t handedness = grouping->handedness[corner / 3];
        if (!handedness) continue;
        uint32_t next = geometry_next_corner(corner);
        uint32_t from = welded_vertex(grouping, corner), to = welded_vertex(grouping, next);
        uint32_t opposite = *edge_slot(grouping, edges, to, from, handedness);
        if (opposite) {
            join(grouping->leaders, corner, geometry_next_corner(opposite - 1));
            join(grouping->leaders, next, opposite - 1);
        } else {
            *edge_slot(grouping, edges, from, to, handedness) = corner + 1;
        }
    }
    free(edges.slots);
    return true;
}

static bool lend_groups(const Grouping *grouping, uint32_t corner_count) {
    uint32_t *lenders = calloc(grouping->primitive->vertex_count, sizeof *lenders); /* 1 + corner */
    if (!lenders) return false;
    for (uint32_t corner = 0; corner < corner_count; corner++) {
        uint32_t *lender = &lenders[welded_vertex(grouping, corner)];
        if (grouping->handedness[corner / 3] && !*lender) *lender = corner + 1;
    }
    for (uint32_t corner = 0; corner < corner_count; corner++) {
        uint32_t lender = lenders[welded_vertex(grouping, corner)];
        bool borrows = !grouping->handedness[corner / 3] && lender;
        grouping->leaders[corner] = find_leader(grouping->leaders, borrows ? lender - 1 : corner);
    }
    free(lenders);
    return true;
}

bool geometry_group_corners(const ScenePrimitive *primitive, const float *uvs,
                            const int8_t *handedness, uint32_t *leaders) {
    uint32_t corner_count = primitive->triangle_count * 3;
    for (uint32_t corner = 0; corner < corner_count; corner++) leaders[corner] = corner;
    uint32_t *welded = calloc(primitive->vertex_count, sizeof *welded);
    Grouping grouping = {primitive, handedness, welded, leaders};
    bool done = welded && weld_vertices(primitive, uvs, welded) &&
                join_across_edges(&grouping, corner_count) && lend_groups(&grouping, corner_count);
    free(welded);
    return done;
}
