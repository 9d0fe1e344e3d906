#include <stdlib.h>
#include <string.h>

#include "scenes/geometry/geometry.h"
#include "scenes/geometry/split.h"

void geometry_flat_normals(const float *corners, size_t count, float *normals) {
    for (uint32_t i = 0; i < count; i++, corners += 9) {
        const tw_dvec3 first = scene_vector(corners, 0);
        geometry_store_normal(normals, i,
                              tw_dvec3_cross(tw_dvec3_sub(scene_vector(corners, 1), first),
                                             tw_dvec3_sub(scene_vector(corners, 2), first)));
    }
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
        geometry_store_normal(faces, i, geometry_face_normal(primitive, i));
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
        tw_dvec3 normal = geometry_face_normal(primitive, triangle);
        if (!geometry_has_direction(normal)) continue;
        for (uint32_t i = 0; i < 3; i++) {
            uint32_t vertex = primitive->indices[triangle * 3 + i];
            sums[vertex] = tw_dvec3_add(sums[vertex], normal);
        }
    }
    for (uint32_t i = 0; i < primitive->vertex_count; i++) {
        if (geometry_has_direction(scene_vector(primitive->normals, i))) continue;
        geometry_store_normal(primitive->normals, i, sums[i]);
    }
    free(sums);
    return true;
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
            geometry_store_normal(primitive->normals, i, normal);
        } else {
            broken = true;
        }
    }
    return !broken || replace_broken_normals(primitive);
}

bool geometry_complete(const Scene *scene, ScenePrimitive *primitive) {
    const int32_t uv_set = scene_material_tangent_set(&scene->materials[primitive->material]);
    return complete_normals(primitive) &&
           (uv_set == SCENE_NONE || geometry_complete_tangents(primitive, (uint32_t)uv_set));
}

void geometry_zero_non_finite(float *values, size_t count) {
    for (size_t i = 0; values && i < count; i++) values[i] = isfinite(values[i]) ? values[i] : 0;
}

tw_dvec3 geometry_from_octahedron(double x, double y) {
    double z = 1 - fabs(x) - fabs(y), fold = z < 0 ? z : 0;
    return tw_dvec3_normalize(
        (tw_dvec3){x < 0 ? x - fold : x + fold, y < 0 ? y - fold : y + fold, z});
}
