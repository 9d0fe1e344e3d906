#include "scenes/geometry/split.h"

#include <stdlib.h>
#include <string.h>

#include "base/pages.h"

/* The hub of a huge fan would make a full search quadratic. A missed match only costs a vertex. */
enum { MAX_COPIES_SEARCHED = 16 };

typedef struct VertexCopy {
    uint32_t source;    /* the original vertex */
    uint32_t value;     /* 1 + the index of its value, or 0 while no corner uses it */
    uint32_t next_copy; /* of the same original, or 0 */
} VertexCopy;

static const float *value_at(CornerValues corners, uint32_t index) {
    return corners.values + (size_t)index * corners.width;
}

/* Points each corner at a vertex that has its value. Returns the new number of vertices. */
static uint32_t assign_vertices(ScenePrimitive *primitive, CornerValues corners,
                                VertexCopy *copies) {
    const uint32_t corner_count = primitive->triangle_count * scene_corners(primitive->topology);
    uint32_t count = primitive->vertex_count;
    for (uint32_t corner = 0; corner < corner_count; corner++) {
        uint32_t source = primitive->indices[corner], value = corner / corners.corners_per_value;
        if (!copies[source].value) {
            copies[source].value = value + 1;
            continue;
        }
        uint32_t vertex = source, searched = 0;
        while (memcmp(value_at(corners, copies[vertex].value - 1), value_at(corners, value),
                      corners.width * sizeof(float)) != 0) {
            vertex = copies[vertex].next_copy;
            if (vertex && ++searched < MAX_COPIES_SEARCHED) continue;
            vertex = count++;
            copies[vertex] = (VertexCopy){source, value + 1, copies[source].next_copy};
            copies[source].next_copy = vertex;
            break;
        }
        primitive->indices[corner] = vertex;
    }
    return count;
}

static bool append_copies(float **array, size_t width, const VertexCopy *copies, uint32_t first,
                          uint32_t end) {
    if (!*array || first >= end) return true;
    float *grown = reallocarray(*array, end, width * sizeof(float));
    if (!grown) return false;
    *array = grown;
    for (uint32_t i = first; i < end; i++) {
        memcpy(grown + i * width, grown + copies[i].source * width, width * sizeof(float));
    }
    return true;
}

static bool append_uvs(float **uvs, const VertexCopy *copies, uint32_t first, uint32_t end) {
    for (int set = 0; set < SCENE_UV_SETS; set++) {
        if (!append_copies(&uvs[set], 2, copies, first, end)) return false;
    }
    return true;
}

bool geometry_split(ScenePrimitive *primitive, CornerValues corners, float **attribute) {
    uint32_t first = primitive->vertex_count;
    VertexCopy *copies =
        pages_allocate_zeroed(first + (size_t)primitive->triangle_count * 3, sizeof *copies);
    if (!copies) return false;
    uint32_t end = assign_vertices(primitive, corners, copies);
    bool done =
        append_copies(&primitive->positions, 3, copies, first, end) &&
        append_copies(&primitive->normals, 3, copies, first, end) &&
        append_copies(&primitive->tangents, 4, copies, first, end) &&
        append_copies(&primitive->colors, 4, copies, first, end) &&
        append_uvs(primitive->uvs, copies, first, end) &&
        append_copies(&primitive->joints, scene_influences(primitive), copies, first, end) &&
        append_copies(&primitive->weights, scene_influences(primitive), copies, first, end);
    for (uint32_t i = 0; done && i < primitive->target_count; i++) {
        SceneMorphTarget *target = &primitive->targets[i];
        done = append_copies(&target->positions, 3, copies, first, end) &&
               append_copies(&target->normals, 3, copies, first, end) &&
               append_copies(&target->tangents, 3, copies, first, end) &&
               append_copies(&target->colors, 4, copies, first, end) &&
               append_uvs(target->uvs, copies, first, end);
    }
    for (size_t i = 0; done && i < end; i++) {
        if (!copies[i].value) continue;
        memcpy(*attribute + i * corners.width, value_at(corners, copies[i].value - 1),
               corners.width * sizeof(float));
    }
    primitive->vertex_count = end;
    free(copies);
    return done;
}
