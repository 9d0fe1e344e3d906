/* Lines and points, and the triangles that are drawn as those. Each stroke becomes a
   parallelogram of two triangles. Most points take a shorter way, through kernels/points.c. */
#include <math.h>

#include "raster/clip.h"

/* What the strokes of one primitive share. */
typedef struct Primitive {
    GeometryScratch *scratch;
    const Draw *draw;
    uint32_t corners; /* its vertices, a byte each */
    uint32_t tag;
    float depth_bias;
} Primitive;

typedef struct Stroke {
    ClipVertex ends[2];
    ScreenPoint points[2];
    double side[2]; /* from its middle to one edge, in pixels */
} Stroke;

/* Returns false if clipping leaves nothing between the two corners. */
static bool begin_stroke(Stroke *stroke, const Primitive *primitive, uint32_t from, uint32_t to) {
    const uint32_t corners[2] = {from, to};
    for (int i = 0; i < 2; i++) {
        const uint32_t vertex = primitive->corners >> 8 * corners[i] & 255;
        if (primitive->scratch->outcodes[vertex] & NOT_FINITE) return false;
        stroke->ends[i] = corner_of(primitive->scratch, primitive->draw, vertex, corners[i]);
    }
    if (!clip_segment(primitive->draw, stroke->ends)) return false;
    for (int i = 0; i < 2; i++)
        stroke->points[i] = project_vertex(primitive->draw, &stroke->ends[i]);
    stroke->side[0] = stroke->side[1] = 0;
    return true;
}

static void add_stroke(const Primitive *primitive, const Stroke *stroke) {
    GeometryScratch *scratch = primitive->scratch;
    uint32_t corners[4];
    for (uint32_t k = 0; k < 4; k++) {
        const bool beyond = k == 1 || k == 2;
        ScreenPoint point = stroke->points[k / 2];
        point.x += beyond ? stroke->side[0] : -stroke->side[0];
        point.y += beyond ? stroke->side[1] : -stroke->side[1];
        point.depth += primitive->depth_bias;
        corners[k] = add_derived(scratch, primitive->corners, &stroke->ends[k / 2], point);
        scratch->derived[scratch->derived_count - 1].point_corner = (uint8_t)(k / 2 + 2 * beyond);
    }
    add_fan(&scratch->assembled, corners, 4, primitive->tag);
}

static void add_point(const Primitive *primitive, uint32_t corner) {
    const Draw *draw = primitive->draw;
    Stroke stroke;
    if (!begin_stroke(&stroke, primitive, corner, corner)) return;
    const float *sizes = position_output(primitive->scratch, draw, TW_OUT_POINT_SIZE);
    const double size = draw->pipeline->writes_point_size
                            ? fmin(fmax(sizes[stroke.ends[0].original], 1), MAX_STROKE_WIDTH)
                            : stroke_width(draw);
    stroke.points[0].x -= size / 2;
    stroke.points[1].x += size / 2;
    stroke.side[1] = size / 2;
    add_stroke(primitive, &stroke);
}

/* Along the major axis: the near edge of the first pixel whose diamond a line has yet to leave at
   this place. Ties go as if the line lay a little to the left, and far less than that higher. */
static double edge_before_next_exit(const double place[2], int major, bool forward) {
    double offsets[2];
    for (int axis = 0; axis < 2; axis++) offsets[axis] = place[axis] - (ceil(place[axis]) - 0.5);
    const double distance = fabs(offsets[0]) + fabs(offsets[1]);
    const bool inside = distance < 0.5 || (distance == 0.5 && offsets[0] > 0),
               has_left = !inside && forward == (offsets[major] > 0);
    return ceil(place[major]) - (forward != has_left);
}

/* The line as it is, a share of its length from the first end. That may lie past either end. */
static void move_end(Stroke *moved, int end, const Stroke *line, double share) {
    const ScreenPoint *from = &line->points[0], *to = &line->points[1];
    /* Past an end, 1 / w could reach 0. The varyings then keep that end's values. */
    const double least = fminf(from->inverse_w, to->inverse_w) / 2,
                 change = (double)to->inverse_w - from->inverse_w,
                 mixed = from->inverse_w + change * share > least ? share : fmax(0, fmin(share, 1)),
                 inverse_w = from->inverse_w + change * mixed;
    moved->points[end] = (ScreenPoint){
        from->x + (to->x - from->x) * share, from->y + (to->y - from->y) * share,
        (float)(from->depth + ((double)to->depth - from->depth) * share), (float)inverse_w};
    moved->ends[end] =
        mix_vertices(&line->ends[0], &line->ends[1], mixed * to->inverse_w / inverse_w);
}

/* A line meets a pixel's diamond where it passes the center within half a pixel along its minor
   axis. So the pixels are those whose centers a parallelogram covers, once it ends between the
   right two columns, and the top-left rule settles ties as Vulkan does. Returns false if the line
   leaves no diamond. */
static bool fit_to_pixels(Stroke *stroke, double width) {
    double places[2][2];
    for (int i = 0; i < 2; i++) {
        places[i][0] = stroke->points[i].x = snap_to_subpixel(stroke->points[i].x);
        places[i][1] = stroke->points[i].y = snap_to_subpixel(stroke->points[i].y);
    }
    const int major = fabs(places[1][0] - places[0][0]) < fabs(places[1][1] - places[0][1]);
    const double length = places[1][major] - places[0][major];
    double edges[2];
    for (int i = 0; i < 2; i++) {
        places[i][!major] -= (width - 1) / 2;
        edges[i] = edge_before_next_exit(places[i], major, length > 0);
    }
    if ((edges[1] - edges[0]) * length <= 0) return false;
    const Stroke line = *stroke;
    for (int i = 0; i < 2; i++) move_end(stroke, i, &line, (edges[i] - places[0][major]) / length);
    stroke->side[!major] = width / 2;
    return true;
}

static void add_line(const Primitive *primitive, uint32_t from, uint32_t to) {
    const tw_line_mode mode = primitive->draw->pipeline->line_mode;
    Stroke stroke;
    if (!begin_stroke(&stroke, primitive, from, to)) return;
    const double width = stroke_width(primitive->draw),
                 across = stroke.points[1].x - stroke.points[0].x,
                 down = stroke.points[1].y - stroke.points[0].y;
    if (mode == TW_LINE_BRESENHAM) {
        if (!fit_to_pixels(&stroke, fmax(rint(width), 1))) return;
    } else if (mode == TW_LINE_RECTANGLE) {
        const double length = sqrt(across * across + down * down);
        if (length == 0) return;
        stroke.side[0] = -down / length * width / 2;
        stroke.side[1] = across / length * width / 2;
    } else {
        stroke.side[fabs(across) >= fabs(down)] = width / 2;
    }
    add_stroke(primitive, &stroke);
}

/* What is left of a triangle on the screen, or the largest piece of that. */
typedef struct Face {
    float corners[3][4];
    double area; /* twice it, and positive if the corners run clockwise */
} Face;

/* Returns false if nothing is left. */
static bool find_face(const Primitive *primitive, const Cluster *cluster, uint32_t triangle,
                      Face *face) {
    const GeometryScratch *scratch = primitive->scratch;
    ClipVertex polygon[MAX_CLIPPED_CORNERS];
    ScreenPoint points[MAX_CLIPPED_CORNERS];
    const uint32_t count = clip_triangle(scratch, primitive->draw, cluster, triangle, polygon);
    for (uint32_t i = 0; i < count; i++) {
        points[i] = is_projected(scratch, &polygon[i])
                        ? screen_point(scratch, (uint32_t)polygon[i].original)
                        : project_vertex(primitive->draw, &polygon[i]);
    }
    /* A triangle with no area is given no slope. */
    const float depth = count ? points[0].depth : 0;
    *face = (Face){{{0, 0, depth}, {1, 0, depth}, {0, 1, depth}}, 0};
    for (uint32_t i = 2; i < count; i++) {
        const ScreenPoint piece[3] = {points[0], points[i - 1], points[i]};
        const double area = (piece[1].x - piece[0].x) * (piece[2].y - piece[0].y) -
                            (piece[2].x - piece[0].x) * (piece[1].y - piece[0].y);
        if (fabs(area) <= fmax(fabs(face->area), 0x1p-17)) continue;
        face->area = area;
        for (int k = 0; k < 3; k++) {
            face->corners[k][VERTEX_X] = (float)piece[k].x;
            face->corners[k][VERTEX_Y] = (float)piece[k].y;
            face->corners[k][VERTEX_DEPTH] = piece[k].depth;
        }
    }
    return count >= 3;
}

/* Only the triangle's own edges and corners are drawn, and none that clipping makes. */
static void add_outline(const Kernels *kernels, Primitive *primitive, const Cluster *cluster,
                        uint32_t triangle) {
    const Draw *draw = primitive->draw;
    const tw_pipeline *pipeline = draw->pipeline;
    for (uint32_t k = 0; k < 3; k++) {
        if (primitive->scratch->outcodes[cluster_corner(cluster, triangle, k)] & NOT_FINITE) return;
    }
    Face face;
    if (!find_face(primitive, cluster, triangle, &face)) return;
    const bool front = pipeline->clockwise_front ? face.area > 0 : face.area < 0;
    if (pipeline->cull == (front ? TW_CULL_FRONT : TW_CULL_BACK)) return;
    if (!front) primitive->tag |= TAG_BACK_FACING;
    if (pipeline_has_depth_bias(pipeline)) {
        const float bias = kernels->depth_bias(
            draw, (const float *[]){face.corners[0], face.corners[1], face.corners[2]});
        /* Depth is clamped later, so no more can matter, and the plane of depth stays finite. */
        primitive->depth_bias = fmaxf(-0x1p60F, fminf(bias, 0x1p60F));
    }
    for (uint32_t k = 0; k < 3; k++) {
        if (draw->drawn_as == TW_LINES) {
            add_line(primitive, k, (k + 1) % 3);
        } else {
            add_point(primitive, k);
        }
    }
}

void assemble_strokes(Worker *worker, const Cluster *cluster, const Draw *draw) {
    GeometryScratch *scratch = &worker->geometry;
    scratch->assembled.count = 0;
    for (uint32_t i = 0; i < cluster->triangle_count; i++) {
        /* Adding -0 changes no depth. */
        Primitive primitive = {scratch, draw, 0, pack_tag(i), -0.0F};
        for (uint32_t k = 0; k < 3; k++)
            primitive.corners |=
                cluster_corner(cluster, i, k < topology_corners(draw->topology) ? k : 0) << 8 * k;
        if (draw->topology == TW_TRIANGLES) {
            add_outline(worker->pass->kernels, &primitive, cluster, i);
        } else if (draw->topology == TW_LINES) {
            add_line(&primitive, 0, 1);
        } else {
            add_point(&primitive, 0);
        }
    }
    pad_triangles(&scratch->assembled);
}
