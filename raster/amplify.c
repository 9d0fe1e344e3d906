/* Tessellation and the amplification step. Both fill clusters that live only until they are
   consumed, and then go down the front end like any other. */
#include <math.h>

#include "raster/events.h"
#include "raster/geometry.h"

typedef void (*Consumer)(Unit *unit, const Cluster *cluster);

static void flush(Unit *unit, ClusterBuilder *builder, uint32_t source, Consumer consume) {
    const uint32_t vertices = builder->vertex_count, triangles = builder->triangle_count;
    builder->vertex_count = builder->triangle_count = 0;
    if (triangles == 0) return;
    for (uint32_t k = 0; k < unit->draw->attribute_count; k++) {
        float *values = builder->attributes[k];
        for (uint32_t v = vertices; v < padded_lanes(vertices); v++) values[v] = values[v - 1];
    }
    for (uint32_t t = triangles; t < padded_lanes(triangles); t++)
        builder->triangles[t] = builder->triangles[0];
    consume(unit, &(Cluster){vertices, triangles, source, sizeof(tw_lanes) / sizeof(float),
                             builder->attributes[0], builder->triangles});
}

static void add_triangle(ClusterBuilder *builder, uint32_t a, uint32_t b, uint32_t c) {
    if (a != b && b != c && c != a)
        builder->triangles[builder->triangle_count++] = a | b << 8 | c << 16;
}

static void read_corners(const Unit *unit, const Cluster *cluster, uint32_t triangle,
                         float corners[3][TW_MAX_ATTRIBUTES]) {
    for (uint32_t c = 0; c < 3; c++) {
        uint32_t vertex = cluster_corner(cluster, triangle, c);
        for (uint32_t k = 0; k < unit->draw->attribute_count; k++) {
            corners[c][k] = cluster_attribute(cluster, k)[vertex];
        }
    }
}

static void amplify_range(Unit *unit, const Cluster *cluster, uint32_t first, uint32_t end) {
    GeometryScratch *scratch = &unit->worker->geometry;
    ClusterBuilder *builder = &scratch->amplified;
    const tw_draw *draw = unit->draw->desc;
    float corners[3][TW_MAX_ATTRIBUTES] = {0};
    const Pass *pass = unit->worker->pass;
    tw_amplification input = {draw->uniforms,
                              unit->instance,
                              {corners[0], corners[1], corners[2]},
                              .out = scratch->emitted};
    for (uint32_t triangle = first; triangle < end; triangle++) {
        read_corners(unit, cluster, triangle, corners);
        if (pass_is_modeled(pass)) input.meter = announce_vertex_shader(pass, unit->draw, 1);
        uint32_t count =
            min_uint(draw->pipeline->shader.amplify(&input), draw->pipeline->amplification_limit);
        ANNOUNCE_PLAIN(pass, shader_ends);
        if (builder->vertex_count + 3 * count > CLUSTER_VERTICES)
            flush(unit, builder, cluster->first_triangle, unit->consume);
        for (uint32_t t = 0; t < count; t++, builder->vertex_count += 3) {
            uint32_t base = builder->vertex_count;
            for (uint32_t k = 0; k < unit->draw->attribute_count; k++) {
                for (uint32_t c = 0; c < 3; c++)
                    builder->attributes[k][base + c] = scratch->emitted[t][c][k];
            }
            add_triangle(builder, base, base + 1, base + 2);
        }
    }
    flush(unit, builder, cluster->first_triangle, unit->consume);
}

static void amplify_all(Unit *unit, const Cluster *cluster) {
    amplify_range(unit, cluster, 0, cluster->triangle_count);
}

/* A patch is a regular grid at its finest edge's level. The grid points along a coarser edge move
   to that edge's own points, where some merge. */
typedef struct TessellatedPatch {
    float corners[3][TW_MAX_ATTRIBUTES];
    uint32_t edge_levels[3]; /* of the edge opposite each corner */
    uint32_t level;
} TessellatedPatch;

/* A grid point's weights, as fractions with one denominator. */
typedef struct GridPoint {
    uint32_t parts[3], whole;
} GridPoint;

static GridPoint grid_point(const TessellatedPatch *patch, uint32_t row, uint32_t column) {
    GridPoint point = {{patch->level - row, row - column, column}, patch->level};
    for (uint32_t edge = 0; edge < 3; edge++) {
        if (point.parts[edge] != 0) continue;
        uint32_t level = patch->edge_levels[edge], next = (edge + 1) % 3;
        point.parts[next] = (2 * point.parts[next] * level + patch->level) / (2 * patch->level);
        point.parts[(edge + 2) % 3] = level - point.parts[next];
        point.whole = level;
        break;
    }
    return point;
}

static bool same_point(GridPoint a, GridPoint b) {
    return a.parts[0] * b.whole == b.parts[0] * a.whole &&
           a.parts[1] * b.whole == b.parts[1] * a.whole;
}

typedef struct Row {
    GridPoint points[TW_MAX_TESSELLATION + 1];
    uint32_t vertices[TW_MAX_TESSELLATION + 1];
} Row;

/* On an edge one weight is zero and addition commutes, so both patches compute the same bits. */
static uint32_t add_vertex(ClusterBuilder *builder, const TessellatedPatch *patch, GridPoint point,
                           uint32_t attributes) {
    float weights[3];
    for (int c = 0; c < 3; c++) weights[c] = (float)point.parts[c] / (float)point.whole;
    for (uint32_t k = 0; k < attributes; k++) {
        builder->attributes[k][builder->vertex_count] = patch->corners[0][k] * weights[0] +
                                                        patch->corners[1][k] * weights[1] +
                                                        patch->corners[2][k] * weights[2];
    }
    return builder->vertex_count++;
}

/* A point that has merged with its left neighbor, or with one in the row above, shares its
   vertex. */
static void add_row(const Unit *unit, const TessellatedPatch *patch, uint32_t number,
                    const Row *above, Row *row) {
    for (uint32_t column = 0; column <= number; column++) {
        GridPoint point = row->points[column] = grid_point(patch, number, column);
        uint32_t over = column ? column - 1 : 0;
        if (column > 0 && same_point(point, row->points[column - 1])) {
            row->vertices[column] = row->vertices[column - 1];
        } else if (above && same_point(point, above->points[over])) {
            row->vertices[column] = above->vertices[over];
        } else {
            row->vertices[column] = add_vertex(&unit->worker->geometry.tessellated, patch, point,
                                               unit->draw->attribute_count);
        }
    }
}

static void tessellate(Unit *unit, const TessellatedPatch *patch, uint32_t source,
                       Consumer consume) {
    ClusterBuilder *builder = &unit->worker->geometry.tessellated;
    Row rows[2];
    for (uint32_t number = 1; number <= patch->level; number++) {
        Row *above = &rows[(number - 1) % 2], *row = &rows[number % 2];
        bool full = builder->vertex_count + number + 2 > CLUSTER_VERTICES ||
                    builder->triangle_count + 2 * number > CLUSTER_TRIANGLES;
        if (full) flush(unit, builder, source, consume);
        if (full || number == 1) add_row(unit, patch, number - 1, NULL, above);
        add_row(unit, patch, number, above, row);
        for (uint32_t column = 0; column < number; column++) {
            add_triangle(builder, above->vertices[column], row->vertices[column],
                         row->vertices[column + 1]);
            if (column + 1 == number) break;
            add_triangle(builder, above->vertices[column], row->vertices[column + 1],
                         above->vertices[column + 1]);
        }
    }
}

static uint32_t level_at(const Unit *unit, uint32_t vertex) {
    const tw_pipeline *pipeline = unit->draw->pipeline;
    if (!pipeline->shader.tessellation) return pipeline->tessellation_level;
    float wanted = unit->worker->geometry.levels[vertex];
    return (uint32_t)ceilf(tw_min(tw_max(wanted, 1), (float)pipeline->tessellation_level));
}

void unit_amplify(Unit *unit, const Cluster *cluster, uint32_t first, uint32_t end) {
    const tw_pipeline *pipeline = unit->draw->pipeline;
    GeometryScratch *scratch = &unit->worker->geometry;
    worker_count_for(unit->worker, unit->draw, TW_COUNTER_PATCHES_IN, end - first);
    if (!pipeline->tessellation_level) {
        amplify_range(unit, cluster, first, end);
        return;
    }
    if (pipeline->shader.tessellation) {
        tw_vertex_batch batch;
        unit_vertex_batch(unit, cluster, &batch);
        batch.out = &scratch->levels;
        scratch->textures.may_store = false;
        run_vertex_shader(unit->worker->pass, unit->draw, pipeline->shader.tessellation, &batch);
    }
    Consumer consume = pipeline->shader.amplify ? amplify_all : unit->consume;
    for (uint32_t triangle = first; triangle < end; triangle++) {
        TessellatedPatch patch = {0};
        read_corners(unit, cluster, triangle, patch.corners);
        for (uint32_t edge = 0; edge < 3; edge++) {
            patch.edge_levels[edge] =
                max_uint(level_at(unit, cluster_corner(cluster, triangle, (edge + 1) % 3)),
                         level_at(unit, cluster_corner(cluster, triangle, (edge + 2) % 3)));
            patch.level = max_uint(patch.level, patch.edge_levels[edge]);
        }
        tessellate(unit, &patch, cluster->first_triangle, consume);
    }
    flush(unit, &scratch->tessellated, cluster->first_triangle, consume);
}
