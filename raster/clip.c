#include "raster/clip.h"

#include <math.h>

/* Keeps a projected corner strictly inside the band, with room for the widest stroke. */
static const double CLIP_BAND = GUARD_BAND - 256;

ClipVertex corner_of(const GeometryScratch *scratch, const Draw *draw, uint32_t vertex,
                     uint32_t corner) {
    ClipVertex result = {.original = (int32_t)vertex};
    for (int k = 0; k < 4; k++) result.position[k] = scratch->clip[k][vertex];
    for (uint32_t k = 0; k < draw->pipeline->clip_distance_count; k++)
        result.distances[k] = position_output(scratch, draw, TW_OUT_CLIP_DISTANCE + k)[vertex];
    result.weights[corner] = 1;
    return result;
}

static int plane_count(const Draw *draw) {
    return VIEW_PLANES + (int)draw->pipeline->clip_distance_count;
}

/* Not negative inside. */
static double distance_to(const Draw *draw, const ClipVertex *vertex, int plane) {
    const double *position = vertex->position;
    if (plane >= VIEW_PLANES) return vertex->distances[plane - VIEW_PLANES];
    if (plane < 2 && !draw->clips_depth) return 1;
    if (plane < 2) return plane == 0 ? position[2] : position[3] - position[2];
    double pixels = plane < 4 ? position[0] * draw->viewport.half_width
                              : position[1] * draw->viewport.half_height;
    return CLIP_BAND * position[3] + (plane % 2 ? pixels : -pixels);
}

ClipVertex mix_vertices(const ClipVertex *from, const ClipVertex *to, double share) {
    ClipVertex result = {.original = -1};
    for (int k = 0; k < 4; k++) {
        result.position[k] = from->position[k] + (to->position[k] - from->position[k]) * share;
    }
    for (int k = 0; k < TW_MAX_CLIP_DISTANCES; k++)
        result.distances[k] = from->distances[k] + (to->distances[k] - from->distances[k]) * share;
    for (int k = 0; k < 3; k++) {
        result.weights[k] = from->weights[k] + (to->weights[k] - from->weights[k]) * share;
    }
    return result;
}

/* Always from the inside end, so that both triangles on an edge get the same point. */
static ClipVertex cut(const ClipVertex *inside, double inside_distance, const ClipVertex *outside,
                      double outside_distance) {
    return mix_vertices(inside, outside, inside_distance / (inside_distance - outside_distance));
}

/* The band that decides which corners are inside is the one that `project` used, so that a clipped
   triangle and an unclipped neighbor keep their shared edge. */
static bool is_inside(const GeometryScratch *scratch, const ClipVertex *vertex, double distance) {
    return distance >= 0 || is_projected(scratch, vertex);
}

static uint32_t clip_polygon(const GeometryScratch *scratch, const Draw *draw,
                             ClipVertex polygon[MAX_CLIPPED_CORNERS]) {
    uint32_t count = 3;
    for (int plane = 0; plane < plane_count(draw) && count >= 3; plane++) {
        ClipVertex kept[2 * MAX_CLIPPED_CORNERS];
        uint32_t kept_count = 0;
        for (uint32_t i = 0; i < count; i++) {
            const ClipVertex *from = &polygon[i], *to = &polygon[(i + 1) % count];
            double here = distance_to(draw, from, plane), there = distance_to(draw, to, plane);
            bool from_inside = is_inside(scratch, from, here),
                 to_inside = is_inside(scratch, to, there);
            if (from_inside) kept[kept_count++] = *from;
            if (from_inside && !to_inside && here > 0)
                kept[kept_count++] = cut(from, here, to, there);
            if (!from_inside && to_inside && there > 0)
                kept[kept_count++] = cut(to, there, from, here);
        }
        /* Only rounding on a degenerate polygon can make more. */
        count = min_uint(kept_count, MAX_CLIPPED_CORNERS);
        memcpy(polygon, kept, count * sizeof *kept);
    }
    return count;
}

/* Whether the vertex can be projected: only the eye itself is inside every plane and cannot. */
static bool has_projection(const ClipVertex *vertex) {
    return vertex->position[3] > LEAST_CLIP_W;
}

ScreenPoint project_vertex(const Draw *draw, const ClipVertex *vertex) {
    const double *position = vertex->position;
    double across = position[0] / position[3] * draw->viewport.half_width;
    double down = position[1] / position[3] * draw->viewport.half_height;
    /* Without clipping each sample is clamped, and doing so here would bend the plane. */
    const double ratio = position[2] / position[3], depth = !draw->clips_depth
                                                                ? fmax(-0x1p60, fmin(ratio, 0x1p60))
                                                                : fmax(0, fmin(ratio, 1));
    return (ScreenPoint){
        .x = draw->viewport.center_x + fmax(-CLIP_BAND, fmin(across, CLIP_BAND)),
        .y = draw->viewport.center_y + fmax(-CLIP_BAND, fmin(down, CLIP_BAND)),
        .depth = (float)depth * draw->viewport.depth_scale + draw->viewport.depth_offset,
        .inverse_w = (float)(1 / position[3]),
    };
}

uint32_t add_derived(GeometryScratch *scratch, uint32_t corners, const ClipVertex *vertex,
                     ScreenPoint point) {
    uint32_t number = CLUSTER_VERTICES + scratch->derived_count;
    DerivedVertex *derived = &scratch->derived[scratch->derived_count++];
    for (int k = 0; k < 3; k++) {
        derived->sources[k] = (uint8_t)(corners >> 8 * k);
        derived->weights[k] = (float)vertex->weights[k];
    }
    float *screen = scratch->screen[number];
    screen[VERTEX_X] = (float)snap_to_subpixel(point.x);
    screen[VERTEX_Y] = (float)snap_to_subpixel(point.y);
    screen[VERTEX_DEPTH] = point.depth;
    screen[VERTEX_INVERSE_W] = point.inverse_w;
    return number;
}

void add_fan(TriangleList *list, const uint32_t *corners, uint32_t count, uint32_t tag) {
    for (uint32_t i = 2; i < count; i++, list->count++) {
        list->corners[0][list->count] = corners[0];
        list->corners[1][list->count] = corners[i - 1];
        list->corners[2][list->count] = corners[i];
        list->tags[list->count] = tag;
    }
}

void pad_triangles(TriangleList *list) {
    for (int k = 0; k < 3; k++) memset(list->corners[k] + list->count, 0, 16 * sizeof(uint32_t));
}

uint32_t clip_triangle(const GeometryScratch *scratch, const Draw *draw, const Cluster *cluster,
                       uint32_t triangle, ClipVertex polygon[MAX_CLIPPED_CORNERS]) {
    for (uint32_t k = 0; k < 3; k++)
        polygon[k] = corner_of(scratch, draw, cluster_corner(cluster, triangle, k), k);
    const uint32_t count = clip_polygon(scratch, draw, polygon);
    for (uint32_t i = 0; i < count; i++) {
        if (!has_projection(&polygon[i])) return 0;
    }
    return count;
}

static void add_clipped(GeometryScratch *scratch, const Cluster *cluster, uint32_t triangle,
                        const Draw *draw) {
    ClipVertex polygon[MAX_CLIPPED_CORNERS];
    uint32_t count = clip_triangle(scratch, draw, cluster, triangle, polygon),
             corners[MAX_CLIPPED_CORNERS];
    for (uint32_t i = 0; i < count; i++) {
        const ClipVertex *vertex = &polygon[i];
        corners[i] = is_projected(scratch, vertex)
                         ? (uint32_t)vertex->original
                         : add_derived(scratch, cluster->triangles[triangle], vertex,
                                       project_vertex(draw, vertex));
    }
    /* Any corner of a piece may provoke, so each must be a derived vertex, which has the whole
     * triangle's flat varyings. */
    for (uint32_t i = 0; draw->pipeline->flat_varyings && i < count; i++) {
        if (corners[i] >= CLUSTER_VERTICES) continue;
        corners[i] = add_derived(scratch, cluster->triangles[triangle], &polygon[i],
                                 screen_point(scratch, corners[i]));
    }
    add_fan(&scratch->assembled, corners, count, pack_tag(triangle));
}

uint32_t assemble_clipped(GeometryScratch *scratch, const Cluster *cluster, const Draw *draw) {
    uint32_t clipped = 0;
    scratch->assembled.count = 0;
    for (uint32_t triangle = 0; triangle < cluster->triangle_count; triangle++) {
        uint32_t corners[3], any = 0, all = UINT32_MAX;
        for (uint32_t k = 0; k < 3; k++) {
            corners[k] = cluster_corner(cluster, triangle, k);
            any |= scratch->outcodes[corners[k]];
            all &= scratch->outcodes[corners[k]];
        }
        if (all & (OUTSIDE_VIEW | OUTSIDE_NEAR_FAR) || any & NOT_FINITE) continue;
        if (any & NEEDS_CLIPPER) {
            add_clipped(scratch, cluster, triangle, draw);
            clipped++;
        } else {
            add_fan(&scratch->assembled, corners, 3, pack_tag(triangle));
        }
    }
    pad_triangles(&scratch->assembled);
    return clipped;
}

bool clip_segment(const Draw *draw, ClipVertex ends[2]) {
    for (int plane = 0; plane < plane_count(draw); plane++) {
        double distances[2] = {distance_to(draw, &ends[0], plane),
                               distance_to(draw, &ends[1], plane)};
        if (distances[0] < 0 && distances[1] < 0) return false;
        for (int i = 0; i < 2; i++) {
            if (distances[i] < 0)
                ends[i] = cut(&ends[1 - i], distances[1 - i], &ends[i], distances[i]);
        }
    }
    return has_projection(&ends[0]) && has_projection(&ends[1]);
}
