#include <stdlib.h>

#include "scenes/geometry/geometry.h"
#include "scenes/geometry/split.h"

/* Its length is twice the triangle's area. */
static tw_dvec3 face_normal(const ScenePrimitive *primitive, uint32_t triangle) {
    uint32_t first = triangle * 3;
    return tw_dvec3_cross(geometry_edge(primitive, first, first + 1),
                          geometry_edge(primitive, first, first + 2));
}

/* Where there is no direction there is no surface to see, so any unit vector will do. */
static void store_normal(float *normals, size_t index, tw_dvec3 normal) {
    geometry_store_direction(normals + index * 3,
                             geometry_has_direction(normal) ? normal : (tw_dvec3){0, 0, 1});
}

static bool make_flat_normals(ScenePrimitive *primitive) {
    primitive->normals = calloc(primitive->vertex_count, 3 * sizeof(float));
    float *faces = calloc(primitive->triangle_count, 3 * sizeof(float));
    bool done = primitive->normals && faces;
    if (done) {
        for (size_t i = 0; i < primitive->vertex_count; i++) primitive->normals[i * 3 + 2] = 1;
        for (uint32_t i = 0; i < primitive->triangle_count; i++) {
            store_normal(faces, i, face_normal(primitive, i));
        }
        done = geometry_split(primitive, (CornerValues){faces, 3, 3}, &primitive->normals);
    }
    free(faces);
    return done;
}

static bool replace_broken_normals(ScenePrimitive *primitive) {
    tw_dvec3 *sums = calloc(primitive->vertex_count, sizeof *sums);
    if (!sums) return false;
    for (uint32_t triangle = 0; triangle < primitive->triangle_count; triangle++) {
        tw_dvec3 normal = face_normal(primitive, triangle);
        if (!geometry_has_direction(normal)) continue;
        for (uint32_t i = 0; i < 3; i++) {
            uint32_t vertex = primitive->indices[triangle * 3 + i];
            sums[vertex] = tw_dvec3_add(sums[vertex], normal);
        }
    }
    for (uint32_t i = 0; i < primitive->vertex_count; i++) {
        if (geometry_has_direction(scene_vector(primitive->normals, i))) continue;
        store_normal(primitive->normals, i, sums[i]);
    }
    free(sums);
    return true;
}

bool geometry_complete_normals(ScenePrimitive *primitive) {
    if (!primitive->normals) return make_flat_normals(primitive);
    bool broken = false;
    for (uint32_t i = 0; i < primitive->vertex_count; i++) {
        tw_dvec3 normal = scene_vector(primitive->normals, i);
        if (geometry_is_unit(normal)) continue;
        if (geometry_has_direction(normal)) {
            store_normal(primitive->normals, i, normal);
        } else {
            broken = true;
        }
    }
    return !broken || replace_broken_normals(primitive);
}
