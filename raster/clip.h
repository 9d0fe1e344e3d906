/* The scalar, rare part of primitive assembly: cutting what crosses the near plane, the far plane,
   the guard band or a clip distance's zero. It works in doubles. */
#ifndef RASTER_CLIP_H
#define RASTER_CLIP_H

#include "raster/geometry.h"

typedef struct ClipVertex {
    double position[4];
    double distances[TW_MAX_CLIP_DISTANCES];
    double weights[3]; /* of the primitive's corners */
    int32_t original;  /* the cluster's vertex, or -1 if the clipper made it */
} ClipVertex;

typedef struct ScreenPoint {
    double x, y;
    float depth, inverse_w;
} ScreenPoint;

/* One of the cluster's vertices, as that corner of its primitive. */
ClipVertex corner_of(const GeometryScratch *scratch, const Draw *draw, uint32_t vertex,
                     uint32_t corner);

ClipVertex mix_vertices(const ClipVertex *from, const ClipVertex *to, double share);

/* Returns how many corners are left, which may be too few for a polygon. */
uint32_t clip_triangle(const GeometryScratch *scratch, const Draw *draw, const Cluster *cluster,
                       uint32_t triangle, ClipVertex polygon[MAX_CLIPPED_CORNERS]);

/* Returns whether any of it is left. */
bool clip_segment(const Draw *draw, ClipVertex ends[2]);

/* Only for a vertex that clipping has left. */
ScreenPoint project_vertex(const Draw *draw, const ClipVertex *vertex);

/* Whether the scratch's `screen` already has the vertex. */
static inline bool is_projected(const GeometryScratch *scratch, const ClipVertex *vertex) {
    return vertex->original >= 0 && !(scratch->outcodes[vertex->original] & NEEDS_CLIPPER);
}

static inline ScreenPoint screen_point(const GeometryScratch *scratch, uint32_t vertex) {
    const float *screen = scratch->screen[vertex];
    return (ScreenPoint){screen[VERTEX_X], screen[VERTEX_Y], screen[VERTEX_DEPTH],
                         screen[VERTEX_INVERSE_W]};
}

static inline double snap_to_subpixel(double pixels) {
    return __builtin_rint(pixels * 256) / 256;
}

/* Returns the new vertex's number. `corners` has its primitive's vertices, a byte each. */
uint32_t add_derived(GeometryScratch *scratch, uint32_t corners, const ClipVertex *vertex,
                     ScreenPoint point);

void add_fan(TriangleList *list, const uint32_t *corners, uint32_t count, uint32_t tag);

/* The cull stage reads whole vectors. */
void pad_triangles(TriangleList *list);

#endif
