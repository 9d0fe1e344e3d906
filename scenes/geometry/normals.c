#include <stdlib.h>
#include <string.h>

#include "scenes/geometry/geometry.h"
#include "scenes/geometry/split.h"
#include "scenes/geometry/weld.h"

#define CREASE_COSINE 0.52 /* just under 60 degrees, so that a hexagonal prism keeps its edges */

/* The work at a vertex is the square of its faces, so one with more than this is left flat. */
enum { MAX_SMOOTHED_FACES = 256 };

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

/* The offsets that turn each face's normal into that of the face as the target leaves it. */
static bool make_flat_target(const ScenePrimitive *primitive, SceneMorphTarget *target) {
    if (!target->positions || target->normals) return true;
    target->normals = calloc(primitive->vertex_count, 3 * sizeof(float));
    for (size_t triangle = 0; target->normals && triangle < primitive->triangle_count; triangle++) {
        const uint32_t *vertices = primitive->indices + triangle * 3;
        tw_dvec3 moved[3];
        for (int i = 0; i < 3; i++) {
            moved[i] = tw_dvec3_add(scene_vector(primitive->positions, vertices[i]),
                                    scene_vector(target->positions, vertices[i]));
        }
        tw_dvec3 normal =
            tw_dvec3_cross(tw_dvec3_sub(moved[1], moved[0]), tw_dvec3_sub(moved[2], moved[0]));
        for (int i = 0; i < 3 && geometry_has_direction(normal); i++) {
            size_t at = (size_t)vertices[i] * 3;
            geometry_store_direction(target->normals + at, normal);
            for (size_t k = at; k < at + 3; k++) target->normals[k] -= primitive->normals[k];
        }
    }
    return target->normals != NULL;
}

/* Faces that are coplanar at rest may not be once they morph, so none may share a vertex. Splitting
   by a value that differs for every face, its index, gives each its own. */
static bool separate_faces(ScenePrimitive *primitive, float *faces) {
    for (uint32_t i = 0; i < primitive->triangle_count; i++) {
        memcpy(faces + (size_t)i * 3, &i, sizeof i);
    }
    return geometry_split(primitive, (CornerValues){faces, 3, 3}, &primitive->normals);
}

static bool make_flat_normals(ScenePrimitive *primitive) {
    primitive->normals = calloc(primitive->vertex_count, 3 * sizeof(float));
    if (!primitive->normals) return false;
    for (size_t i = 0; i < primitive->vertex_count; i++) primitive->normals[i * 3 + 2] = 1;
    if (primitive->topology != TW_TRIANGLES) return true;
    float *faces = calloc(primitive->triangle_count, 3 * sizeof(float));
    bool done = faces && (primitive->target_count == 0 || separate_faces(primitive, faces));
    for (uint32_t i = 0; done && i < primitive->triangle_count; i++) {
        store_normal(faces, i, face_normal(primitive, i));
    }
    done = done && geometry_split(primitive, (CornerValues){faces, 3, 3}, &primitive->normals);
    free(faces);
    for (uint32_t i = 0; done && i < primitive->target_count; i++) {
        done = make_flat_target(primitive, &primitive->targets[i]);
    }
    return done;
}

static bool replace_broken_normals(ScenePrimitive *primitive) {
    tw_dvec3 *sums = calloc(primitive->vertex_count, sizeof *sums);
    if (!sums) return false;
    uint32_t faces = primitive->topology == TW_TRIANGLES ? primitive->triangle_count : 0;
    for (uint32_t triangle = 0; triangle < faces; triangle++) {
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

typedef struct Face {
    tw_dvec3 direction;
    double area;
} Face;

static Face measure_face(const ScenePrimitive *primitive, uint32_t triangle) {
    tw_dvec3 normal = face_normal(primitive, triangle);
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
        store_normal(normals, at - 1, geometry_has_direction(sum) ? sum : own->direction);
    }
}

bool geometry_smooth_normals(ScenePrimitive *primitive) {
    uint32_t corners = primitive->triangle_count * 3;
    if (!primitive->vertex_count) return true;
    uint32_t *places = geometry_weld(primitive->positions, primitive->vertex_count, 3);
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

static bool complete_normals(ScenePrimitive *primitive) {
    if (!primitive->normals) return make_flat_normals(primitive);
    bool broken = false;
    for (uint32_t i = 0;
         primitive->topology == TW_POINTS && !primitive->lit_points && i < primitive->vertex_count;
         i++)
        primitive->lit_points = geometry_has_direction(scene_vector(primitive->normals, i));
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

bool geometry_complete(const Scene *scene, ScenePrimitive *primitive) {
    const SceneMap *map = &scene->materials[primitive->material].maps[SCENE_MAP_NORMAL];
    return complete_normals(primitive) &&
           (map->image == SCENE_NONE || geometry_complete_tangents(primitive, map->uv_set));
}

void geometry_zero_non_finite(float *values, size_t count) {
    for (size_t i = 0; values && i < count; i++) values[i] = isfinite(values[i]) ? values[i] : 0;
}

tw_dvec3 geometry_from_octahedron(double x, double y) {
    double z = 1 - fabs(x) - fabs(y), fold = z < 0 ? z : 0;
    return tw_dvec3_normalize(
        (tw_dvec3){x < 0 ? x - fold : x + fold, y < 0 ? y - fold : y + fold, z});
}
