/* Joining equal vertices, and smooth normals. assimp's own steps for these compare with a fixed
   tolerance, whatever the model's size, and call libm. */
#include <stdlib.h>
#include <string.h>

#include "scenes/geometry/split.h"
#include "scenes/import/helper/importer.h"

#define CREASE_COSINE 0.52 /* just under 60 degrees, so that a hexagonal prism keeps its edges */

/* The work at a vertex is the square of its faces, so one with more than this is left flat. */
enum { MAX_SMOOTHED_FACES = 256 };

static size_t hash_row(const float *row, size_t width) {
    uint64_t hash = 0;
    for (size_t i = 0; i < width; i++) {
        float value = row[i] + 0.0F; /* -0 becomes 0 */
        uint32_t bits;
        memcpy(&bits, &value, sizeof bits);
        hash = (hash ^ bits) * 0x9E3779B97F4A7C15U;
        hash ^= hash >> 32;
    }
    return hash;
}

static bool rows_equal(const float *a, const float *b, size_t width) {
    for (size_t i = 0; i < width; i++) {
        if (a[i] != b[i] && (a[i] == a[i] || b[i] == b[i])) return false;
    }
    return true;
}

uint32_t *weld_rows(const float *rows, uint32_t count, size_t width) {
    size_t slot_count = 2;
    while (slot_count < (size_t)count * 2) slot_count *= 2;
    uint32_t *slots = calloc(slot_count, sizeof *slots); /* a row plus one */
    uint32_t *firsts = slots ? calloc((size_t)count + 1, sizeof *firsts) : NULL;
    for (uint32_t i = 0; firsts && i < count; i++) {
        const float *row = rows + i * width;
        size_t slot = hash_row(row, width) & (slot_count - 1);
        while (slots[slot] && !rows_equal(row, rows + (slots[slot] - 1) * width, width)) {
            slot = (slot + 1) & (slot_count - 1);
        }
        if (!slots[slot]) slots[slot] = i + 1;
        firsts[i] = slots[slot] - 1;
    }
    free(slots);
    return firsts;
}

typedef struct Face {
    tw_dvec3 direction;
    double area;
} Face;

static Face measure_face(const ScenePrimitive *primitive, uint32_t triangle) {
    uint32_t first = triangle * 3;
    tw_dvec3 normal = tw_dvec3_cross(geometry_edge(primitive, first, first + 1),
                                     geometry_edge(primitive, first, first + 2));
    if (!geometry_has_direction(normal)) return (Face){0};
    double length = tw_dvec3_length(normal);
    return (Face){tw_dvec3_scale(normal, 1 / length), length};
}

/* The corners at one position are a list: `first`, then through `next`, each a corner plus one. */
static void smooth_position(const Face *faces, const uint32_t *next, uint32_t first,
                            float *normals) {
    uint32_t count = 0;
    for (uint32_t at = first; at; at = next[at - 1]) count++;
    for (uint32_t at = first; at; at = next[at - 1]) {
        const Face *own = &faces[(at - 1) / 3];
        tw_dvec3 sum = {0};
        for (uint32_t other = first; other && count <= MAX_SMOOTHED_FACES;
             other = next[other - 1]) {
            const Face *face = &faces[(other - 1) / 3];
            if (own->area > 0 && tw_dvec3_dot(own->direction, face->direction) < CREASE_COSINE) {
                continue;
            }
            sum = tw_dvec3_add(sum, tw_dvec3_scale(face->direction, face->area));
        }
        if (!geometry_has_direction(sum))
            sum = own->area > 0 ? own->direction : (tw_dvec3){0, 0, 1};
        geometry_store_direction(normals + (size_t)(at - 1) * 3, sum);
    }
}

bool weld_smooth_normals(ScenePrimitive *primitive) {
    uint32_t corners = primitive->triangle_count * 3;
    if (!primitive->vertex_count) return true;
    uint32_t *places = weld_rows(primitive->positions, primitive->vertex_count, 3);
    uint32_t *firsts = calloc(primitive->vertex_count, sizeof *firsts);
    uint32_t *next = calloc(corners, sizeof *next);
    Face *faces = calloc(primitive->triangle_count, sizeof *faces);
    float *normals = calloc(corners, 3 * sizeof *normals);
    primitive->normals = calloc(primitive->vertex_count, 3 * sizeof(float));
    bool done = places && firsts && next && faces && normals && primitive->normals;
    if (done) {
        for (uint32_t i = 0; i < primitive->triangle_count; i++)
            faces[i] = measure_face(primitive, i);
        for (uint32_t corner = 0; corner < corners; corner++) {
            uint32_t *first = &firsts[places[primitive->indices[corner]]];
            next[corner] = *first;
            *first = corner + 1;
        }
        for (uint32_t i = 0; i < primitive->vertex_count; i++) {
            smooth_position(faces, next, firsts[i], normals);
        }
        done = geometry_split(primitive, (CornerValues){normals, 3, 1}, &primitive->normals);
    }
    free(places);
    free(firsts);
    free(next);
    free(faces);
    free(normals);
    return done;
}
