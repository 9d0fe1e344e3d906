/* A group's tangent is the mean of its triangles' directions of growing U, each laid into the plane
   of the vertex normal and weighted by the triangle's angle at the vertex. */
#include <stdlib.h>
#include <string.h>

#include "scenes/geometry/geometry.h"
#include "scenes/geometry/split.h"
#include "scenes/geometry/tangent_groups.h"

typedef struct FaceTangent {
    tw_dvec3 direction;
    int8_t handedness; /* 0 if the triangle is degenerate, in space or in the texture */
} FaceTangent;

static tw_dvec3 tangent_at(const float *tangents, size_t index) {
    return scene_vector(tangents + index * 4, 0);
}

/* Abramowitz and Stegun, formula 4.4.46: within 2e-8, and the same bits everywhere. */
static double arc_cosine(double cosine) {
    static const double terms[] = {-0.0012624911, 0.0066700901, -0.0170881256, 0.0308918810,
                                   -0.0501743046, 0.0889789874, -0.2145988016, 1.5707963050};
    double x = fabs(cosine) < 1 ? fabs(cosine) : 1, sum = 0;
    for (size_t i = 0; i < sizeof terms / sizeof *terms; i++) sum = sum * x + terms[i];
    double angle = sqrt(1 - x) * sum;
    return cosine < 0 ? TW_PI - angle : angle;
}

static tw_dvec3 direction_in_plane(tw_dvec3 vector, tw_dvec3 normal) {
    tw_dvec3 along_normal = tw_dvec3_scale(normal, tw_dvec3_dot(vector, normal));
    return tw_dvec3_normalize(tw_dvec3_sub(vector, along_normal));
}

static FaceTangent face_tangent(const ScenePrimitive *primitive, const float *uvs,
                                uint32_t triangle) {
    uint32_t first = triangle * 3;
    double right[2], up[2];
    const float *origin = uvs + (size_t)primitive->indices[first] * 2;
    for (uint32_t i = 0; i < 2; i++) {
        const float *uv = uvs + (size_t)primitive->indices[first + 1 + i] * 2;
        right[i] = (double)uv[0] - origin[0];
        up[i] = (double)origin[1] - uv[1];
    }
    tw_dvec3 a = geometry_edge(primitive, first, first + 1);
    tw_dvec3 b = geometry_edge(primitive, first, first + 2);
    double area = right[0] * up[1] - up[0] * right[1];
    tw_dvec3 direction = tw_dvec3_sub(tw_dvec3_scale(a, up[1]), tw_dvec3_scale(b, up[0]));
    if (area == 0 || !isfinite(area) || !geometry_has_direction(direction) ||
        !geometry_has_direction(tw_dvec3_cross(a, b))) {
        return (FaceTangent){{0, 0, 0}, 0};
    }
    int8_t handedness = area > 0 ? 1 : -1;
    return (FaceTangent){tw_dvec3_scale(direction, handedness), handedness};
}

static void add_corner(const ScenePrimitive *primitive, uint32_t corner, FaceTangent face,
                       float sum[4]) {
    tw_dvec3 normal = scene_vector(primitive->normals, primitive->indices[corner]);
    uint32_t next = geometry_next_corner(corner), previous = geometry_next_corner(next);
    tw_dvec3 a = direction_in_plane(geometry_edge(primitive, corner, next), normal);
    tw_dvec3 b = direction_in_plane(geometry_edge(primitive, corner, previous), normal);
    double angle = arc_cosine(tw_dvec3_dot(a, b));
    tw_dvec3 share = tw_dvec3_scale(direction_in_plane(face.direction, normal), angle);
    sum[0] += (float)share.x;
    sum[1] += (float)share.y;
    sum[2] += (float)share.z;
    sum[3] = face.handedness;
}

/* A shader removes the part along the normal, and something must be left. */
static bool spans_plane(tw_dvec3 tangent, tw_dvec3 normal) {
    tw_dvec3 across = tw_dvec3_cross(tangent, normal);
    return geometry_has_direction(tangent) &&
           tw_dvec3_dot(across, across) > 1e-6 * tw_dvec3_dot(tangent, tangent);
}

/* Makes a unit tangent of `tangent`, or an arbitrary one if it gives no direction. */
static void settle_tangent(float tangent[4], tw_dvec3 normal) {
    tw_dvec3 direction = tangent_at(tangent, 0);
    if (!spans_plane(direction, normal)) {
        tw_dvec3 axis = fabs(normal.x) < 0.9 ? (tw_dvec3){1, 0, 0} : (tw_dvec3){0, 1, 0};
        geometry_store_direction(tangent, direction_in_plane(axis, normal));
    } else if (!geometry_is_unit(direction)) {
        geometry_store_direction(tangent, direction);
    }
    tangent[3] = tangent[3] < 0 ? -1.0F : 1.0F;
}

static bool vertex_has_tangent(const ScenePrimitive *primitive, uint32_t vertex) {
    return spans_plane(tangent_at(primitive->tangents, vertex),
                       scene_vector(primitive->normals, vertex));
}

static bool triangle_has_tangents(const ScenePrimitive *primitive, uint32_t triangle) {
    const uint32_t *vertices = primitive->indices + (size_t)triangle * 3;
    return vertex_has_tangent(primitive, vertices[0]) &&
           vertex_has_tangent(primitive, vertices[1]) && vertex_has_tangent(primitive, vertices[2]);
}

/* Leaves each group's sum at its leader in `sums`. Triangles that lack no tangent take no part, so
   mending a few costs little. */
static bool sum_groups(const ScenePrimitive *primitive, const float *uvs, uint32_t *leaders,
                       float *sums) {
    uint32_t triangle_count = primitive->triangle_count;
    int8_t *handedness = calloc(triangle_count, sizeof *handedness);
    if (!handedness) return false;
    for (uint32_t i = 0; i < triangle_count; i++) {
        if (triangle_has_tangents(primitive, i)) continue;
        handedness[i] = face_tangent(primitive, uvs, i).handedness;
    }
    bool done = geometry_group_corners(primitive, uvs, handedness, leaders);
    for (uint32_t i = 0; done && i < triangle_count; i++) {
        if (!handedness[i]) continue;
        FaceTangent face = face_tangent(primitive, uvs, i);
        for (uint32_t corner = i * 3; corner < i * 3 + 3; corner++) {
            add_corner(primitive, corner, face, sums + (size_t)leaders[corner] * 4);
        }
    }
    free(handedness);
    return done;
}

static bool generate_missing_tangents(ScenePrimitive *primitive, const float *uvs) {
    size_t corner_count = (size_t)primitive->triangle_count * 3;
    uint32_t *leaders = calloc(corner_count, sizeof *leaders);
    float *corners = calloc(corner_count, 4 * sizeof(float));
    bool done = leaders && corners && sum_groups(primitive, uvs, leaders, corners);
    /* Tangents are normalized before the split, so that groups whose tangents come out equal share
       their vertex. */
    for (size_t corner = 0; done && corner < corner_count; corner++) {
        if (leaders[corner] != corner) continue;
        tw_dvec3 sum = tangent_at(corners, corner);
        geometry_store_direction(corners + corner * 4, sum);
        settle_tangent(corners + corner * 4,
                       scene_vector(primitive->normals, primitive->indices[corner]));
    }
    for (size_t corner = 0; done && corner < corner_count; corner++) {
        memmove(corners + corner * 4, corners + (size_t)leaders[corner] * 4, 4 * sizeof(float));
    }
    for (size_t corner = 0; done && corner < corner_count; corner++) {
        uint32_t vertex = primitive->indices[corner];
        const float *given = primitive->tangents + (size_t)vertex * 4;
        if (vertex_has_tangent(primitive, vertex)) {
            memcpy(corners + corner * 4, given, 4 * sizeof(float));
        } else if (fabsf(given[3]) == 1) {
            /* Some files have the opposite sign throughout, to suit their normal maps. */
            corners[corner * 4 + 3] = given[3];
        }
    }
    free(leaders);
    done = done && geometry_split(primitive, (CornerValues){corners, 4, 1}, &primitive->tangents);
    free(corners);
    return done;
}

/* Lines and points are drawn without their normal map, so any tangent will do. */
static bool make_idle_tangents(ScenePrimitive *primitive) {
    free(primitive->tangents);
    primitive->tangents = calloc(primitive->vertex_count, 4 * sizeof(float));
    for (size_t i = 0; primitive->tangents && i < primitive->vertex_count; i++) {
        primitive->tangents[i * 4] = primitive->tangents[i * 4 + 3] = 1;
    }
    return primitive->tangents != NULL;
}

bool geometry_complete_tangents(ScenePrimitive *primitive, uint32_t uv_set) {
    if (primitive->topology != TW_TRIANGLES) return make_idle_tangents(primitive);
    if (!primitive->tangents) {
        primitive->tangents = calloc(primitive->vertex_count, 4 * sizeof(float));
        if (!primitive->tangents) return false;
    }
    bool complete = true;
    for (uint32_t i = 0; complete && i < primitive->vertex_count; i++) {
        complete = vertex_has_tangent(primitive, i);
    }
    const float *uvs = primitive->uvs[uv_set]; /* without them, any direction will do */
    if (!complete && uvs && !generate_missing_tangents(primitive, uvs)) return false;
    for (uint32_t i = 0; i < primitive->vertex_count; i++) {
        settle_tangent(primitive->tangents + (size_t)i * 4, scene_vector(primitive->normals, i));
    }
    return true;
}
