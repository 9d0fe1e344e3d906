/* Draws whose triangles are mostly smaller than a pixel. Each instance gets a level of detail that
   is made by vertex clustering (Rossignac and Borrel): the vertices in each cell of a grid become
   one. The grid lies in the model's own space, and a cell is about two pixels wide on the screen.
 */
#include <math.h>
#include <stdlib.h>

#include "advice/rules/streamed.h"
#include "advice/shader_wrapper.h"
#include "base/integers.h"
#include "raster/fetch.h"
#include "raster/mesh.h"

enum { LEAST_TRIANGLES = 32, MOST_INSTANCES = 1 << 16, MOST_LEVELS = 16 };
/* Sizes on the screen are taken from a sample of each instance's triangles. */
enum { MOST_SAMPLED = 256, LEAST_SAMPLED = 4, MOST_SAMPLED_IN_ALL = 1 << 18 };
enum { FULL_DETAIL = INT32_MIN };

static const double CELL_PIXELS = 2;

/* A mesh, or vertices from the draw's own buffers. */
typedef struct Geometry {
    const tw_mesh *mesh;
    const tw_vertices *vertices;
    uint32_t triangles;
} Geometry;

/* Consecutive instances with one level of detail. */
typedef struct InstanceRun {
    Geometry geometry;
    uint32_t first, count;
} InstanceRun;

typedef struct DetailedDraw {
    const SurveyedDraw *draw;
    InstanceRun *runs;
    uint32_t run_count;
    uint64_t triangles_left;
} DetailedDraw;

static uint64_t triangles_in(const tw_counters *counters) {
    return counters->value[TW_COUNTER_TRIANGLES_IN];
}

static uint32_t instances_of(const tw_draw *draw) {
    return max_uint(draw->instance_count, 1);
}

/* Later draws come first, so that splitting one moves none that is still to be changed. */
static void find_dense_draws(Search *search) {
    const Survey *survey = search->survey;
    const double all = (double)triangles_in(&survey->request->frame->whole.counters);
    for (uint32_t i = survey->draw_count; i--;) {
        const SurveyedDraw *each = &survey->draws[i];
        const uint64_t triangles = triangles_in(&each->cost->counters);
        if (!draw_has_plain_vertices(each->draw) || each->draw->pipeline->needs_ids ||
            instances_of(each->draw) > MOST_INSTANCES ||
            triangles < (uint64_t)LEAST_TRIANGLES * instances_of(each->draw))
            continue;
        search_add(search, &(DetailedDraw){.draw = each}, sizeof(DetailedDraw),
                   (double)triangles / all);
        search_name_draw(search, each);
    }
}

/* What is known while one draw is simplified. */
typedef struct Simplifier {
    const Survey *survey;
    const SurveyedDraw *draw;
    Temporaries scratch;
    /* Each vertex starts with its position. One from buffers then has the bits of its number. */
    MeshContents model;
    double half_width, half_height; /* of the viewport */
} Simplifier;

static void copy_position_and_number(const tw_vertex_batch *batch) {
    for (int k = 0; k < 3; k++)
        memcpy(batch->out[k], batch->attribute[k], batch->lanes * sizeof(float));
    memcpy(batch->out[3], batch->vertex_index, batch->lanes * sizeof(float));
}

/* The position is taken to be the first attribute that could be one. */
static bool read_model(Simplifier *simplifier) {
    const tw_draw *draw = simplifier->draw->draw;
    if (draw->mesh)
        return draw->mesh->attribute_count >= 3 &&
               temporary_contents(&simplifier->scratch, draw->mesh, &simplifier->model);
    for (uint32_t i = 0; i < draw->vertices->attribute_count; i++) {
        tw_vertex_attribute position = draw->vertices->attributes[i];
        tw_vertex_buffer buffer = draw->vertices->buffers[position.buffer];
        if (position.varyings_only || attribute_floats(&position) < 2 ||
            buffer.rate != TW_EACH_VERTEX)
            continue;
        buffer.stride = buffer_stride(draw->vertices, position.buffer);
        position.buffer = 0;
        position.floats = 3;
        tw_vertices vertices = *draw->vertices;
        vertices.buffers = &buffer;
        vertices.attributes = &position;
        vertices.buffer_count = vertices.attribute_count = 1;
        const tw_pipeline pipeline = {.shader.position = copy_position_and_number,
                                      .last_provokes = draw->pipeline->last_provokes};
        return stream_draw(&simplifier->scratch, simplifier->survey,
                           &(tw_draw){&pipeline, .vertices = &vertices}, false, &simplifier->model);
    }
    return false;
}

/* Makes triangles of the model's vertices, and may overwrite their indices. */
static Geometry make_geometry(const Simplifier *simplifier, Temporaries *made, uint32_t *indices,
                              uint32_t triangles) {
    const MeshContents *model = &simplifier->model;
    const tw_draw *draw = simplifier->draw->draw;
    if (draw->mesh) {
        const tw_mesh_desc desc = {TW_TRIANGLES,
                                   model->vertex_count,
                                   {{model->vertices, model->floats, 0}},
                                   indices,
                                   triangles * 3};
        return (Geometry){temporary_mesh(made, &desc), NULL, triangles};
    }
    for (uint32_t i = 0; i < triangles * 3; i++)
        indices[i] = tw_bits_of(model->vertices[(size_t)indices[i] * model->floats + 3]);
    tw_vertices list = vertices_as_list(draw->vertices, TW_TRIANGLES, indices, triangles * 3);
    vertices_keep_indices(made, &list);
    return (Geometry){NULL, temporary_copy(made, &list, sizeof list), triangles};
}

/* The first corner of one of `count` triangles that are spread through the model. */
static size_t sampled_corner(const MeshContents *model, uint32_t index, uint32_t count) {
    return (size_t)spread_place(index, count, model->index_count / 3) * 3;
}

static bool project_sample(Simplifier *simplifier, uint32_t count, MeshContents *projected) {
    const MeshContents *model = &simplifier->model;
    uint32_t indices[3 * MOST_SAMPLED];
    for (uint32_t i = 0; i < 3 * count; i++)
        indices[i] = model->indices[sampled_corner(model, i / 3, count) + i % 3];
    const Geometry sample = make_geometry(simplifier, &simplifier->scratch, indices, count);
    tw_draw draw = *simplifier->draw->draw;
    draw.mesh = sample.mesh;
    draw.vertices = sample.vertices;
    return !simplifier->scratch.failed &&
           stream_draw(&simplifier->scratch, simplifier->survey, &draw, false, projected);
}

static void find_viewport(Simplifier *simplifier) {
    const tw_draw *draw = simplifier->draw->draw;
    const PassResult *pass =
        &simplifier->survey->request->frame->passes[simplifier->draw->place.pass];
    const tw_rect rect = draw->view_count ? draw->views->viewport : draw->viewport;
    const tw_viewport *port = draw->float_viewport;
    simplifier->half_width = (port         ? (double)port->width
                              : rect.width ? rect.width
                                           : pass->width) /
                             2;
    simplifier->half_height = (port          ? fabs((double)port->height)
                               : rect.height ? rect.height
                                             : pass->height) /
                              2;
}

typedef struct ProjectedTriangle {
    double scale; /* the most pixels that a unit of the model's space takes along any edge */
    bool is_tiny, is_on_screen;
} ProjectedTriangle;

static double square(double value) {
    return value * value;
}

static ProjectedTriangle project(const Simplifier *simplifier, size_t in_model,
                                 const MeshContents *projected, size_t in_projected) {
    const tw_draw *draw = simplifier->draw->draw;
    ProjectedTriangle triangle = {0};
    double x[3], y[3];
    for (size_t k = 0; k < 3; k++) {
        const float *given = contents_corner(projected, in_projected + k);
        double clip[CLIP_FLOATS] = {given[0], given[1], given[2], given[3]};
        for (int row = 0; draw->view_count && row < CLIP_FLOATS; row++) {
            const float *by = draw->views->transform[row];
            clip[row] = by[0] * given[0] + by[1] * given[1] + by[2] * given[2] + by[3] * given[3];
        }
        triangle.is_on_screen |= fabs(clip[0]) <= clip[3] && fabs(clip[1]) <= clip[3];
        x[k] = clip[0] / clip[3] * simplifier->half_width;
        y[k] = clip[1] / clip[3] * simplifier->half_height;
    }
    for (size_t k = 0, last = 2; k < 3; last = k++) {
        const float *a = contents_corner(&simplifier->model, in_model + k),
                    *b = contents_corner(&simplifier->model, in_model + last);
        const double length = square(a[0] - b[0]) + square(a[1] - b[1]) + square(a[2] - b[2]);
        if (length > 0)
            triangle.scale = fmax(triangle.scale,
                                  sqrt((square(x[k] - x[last]) + square(y[k] - y[last])) / length));
    }
    triangle.is_tiny = fabs((x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0])) < 2;
    return triangle;
}

static int by_rising_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* An instance's cells are 2 to this power wide, or it keeps FULL_DETAIL. The parts that are on the
   screen decide, and among them the nearest, but for a tenth that may be outliers. */
static int32_t cell_exponent(const Simplifier *simplifier, const MeshContents *projected,
                             uint32_t instance, uint32_t sampled) {
    ProjectedTriangle triangles[MOST_SAMPLED];
    bool any_on_screen = false;
    for (uint32_t i = 0; i < sampled; i++) {
        triangles[i] = project(simplifier, sampled_corner(&simplifier->model, i, sampled),
                               projected, ((size_t)instance * sampled + i) * 3);
        any_on_screen |= triangles[i].is_on_screen;
    }
    double scales[MOST_SAMPLED];
    uint32_t count = 0, tiny = 0;
    for (uint32_t i = 0; i < sampled; i++) {
        if (triangles[i].is_on_screen != any_on_screen) continue;
        scales[count++] = triangles[i].scale;
        tiny += triangles[i].is_tiny;
    }
    if (tiny * 2 <= count) return FULL_DETAIL;
    qsort(scales, count, sizeof *scales, by_rising_value);
    const double cell = CELL_PIXELS / scales[count * 9 / 10];
    return isnormal(cell) ? ilogb(cell * M_SQRT2) : FULL_DETAIL;
}

/* A hash that is never 0. Two cells or triangles that met in it would only add to the loss, which
   is measured. */
static uint64_t key_of(uint64_t a, uint64_t b, uint64_t c) {
    const uint64_t odd = 0x9E3779B97F4A7C15U;
    return ((a * odd + b) * odd + c) * odd | 1;
}

static uint64_t cell_along(float coordinate, int32_t exponent) {
    return (uint64_t)(int64_t)fmin(fmax(floor(ldexp(coordinate, -exponent)), -0x1p62), 0x1p62);
}

/* Writes the triangles that still have three corners, each once, and returns their number. */
static uint32_t cluster_vertices(Simplifier *simplifier, int32_t exponent, uint32_t *indices) {
    const MeshContents *model = &simplifier->model;
    Temporaries *scratch = &simplifier->scratch;
    Table cells = {0}, seen = {0};
    uint32_t count = 0;
    for (uint32_t first = 0; first < model->index_count && !scratch->failed; first += 3) {
        uint32_t *corners = indices + (size_t)count * 3, least = 0;
        for (uint32_t k = 0; k < 3; k++) {
            const float *at = contents_corner(model, first + k);
            uint64_t *vertex =
                temporaries_need(scratch, table_at(&cells, key_of(cell_along(at[0], exponent),
                                                                  cell_along(at[1], exponent),
                                                                  cell_along(at[2], exponent))));
            if (vertex && !*vertex) *vertex = model->indices[first + k] + 1ULL;
            corners[k] = vertex ? (uint32_t)(*vertex - 1) : 0;
            if (corners[k] < corners[least]) least = k;
        }
        if (corners[0] == corners[1] || corners[1] == corners[2] || corners[0] == corners[2])
            continue;
        uint64_t *times = temporaries_need(
            scratch, table_at(&seen, key_of(corners[least], corners[(least + 1) % 3],
                                            corners[(least + 2) % 3])));
        count += times && !(*times)++;
    }
    free(cells.entries);
    free(seen.entries);
    /* Where nothing is left, the last triangle stays, with no area, so that the draw does. */
    return max_uint(count, 1);
}

typedef struct Levels {
    int32_t exponents[MOST_LEVELS];
    Geometry geometries[MOST_LEVELS];
    uint32_t count;
    uint32_t *indices; /* room for the model's */
} Levels;

/* A level that would keep most of the triangles is the draw's own geometry. */
static Geometry level_for(Simplifier *simplifier, Temporaries *made, Levels *levels,
                          int32_t exponent) {
    const tw_draw *draw = simplifier->draw->draw;
    const Geometry own = {draw->mesh, draw->vertices, simplifier->model.index_count / 3};
    for (uint32_t i = 0; i < levels->count; i++) {
        if (levels->exponents[i] == exponent) return levels->geometries[i];
    }
    if (exponent == FULL_DETAIL || levels->count == MOST_LEVELS) return own;
    const uint32_t triangles = cluster_vertices(simplifier, exponent, levels->indices);
    levels->exponents[levels->count] = exponent;
    return levels->geometries[levels->count++] =
               triangles > own.triangles / 4 * 3
                   ? own
                   : make_geometry(simplifier, made, levels->indices, triangles);
}

/* Instances that share an element of a buffer cannot be drawn apart. */
static bool can_be_split(const tw_draw *draw) {
    bool can = true;
    for (uint32_t i = 0; draw->vertices && i < draw->vertices->buffer_count; i++)
        can &= draw->vertices->buffers[i].divisor <= 1;
    return can || instances_of(draw) == 1;
}

static void choose_levels(Simplifier *simplifier, Temporaries *made, DetailedDraw *detailed) {
    const uint32_t instances = instances_of(detailed->draw->draw),
                   sampled = min_uint(min_uint(simplifier->model.index_count / 3, MOST_SAMPLED),
                                      max_uint(MOST_SAMPLED_IN_ALL / instances, LEAST_SAMPLED));
    MeshContents projected;
    Levels levels = {.indices = temporary_memory(&simplifier->scratch,
                                                 simplifier->model.index_count * sizeof(uint32_t))};
    InstanceRun *runs = detailed->runs = temporary_memory(made, instances * sizeof *runs);
    if (!sampled || !runs || !project_sample(simplifier, sampled, &projected)) return;
    for (uint32_t i = 0; i < instances; i++) {
        const Geometry level =
            level_for(simplifier, made, &levels, cell_exponent(simplifier, &projected, i, sampled));
        const Geometry *last = i ? &runs[detailed->run_count - 1].geometry : NULL;
        if (!last || last->mesh != level.mesh || last->vertices != level.vertices)
            runs[detailed->run_count++] = (InstanceRun){level, i, 0};
        runs[detailed->run_count - 1].count++;
        detailed->triangles_left += level.triangles;
    }
}

static bool simplify(Search *search, Candidate *candidate) {
    DetailedDraw *detailed = candidate->data;
    Simplifier simplifier = {search->survey, detailed->draw, .scratch.error = search->made.error};
    find_viewport(&simplifier);
    if (can_be_split(detailed->draw->draw) && read_model(&simplifier))
        choose_levels(&simplifier, &search->made, detailed);
    temporaries_check(&search->made, !simplifier.scratch.failed);
    temporaries_free(&simplifier.scratch);
    const uint64_t given =
        (uint64_t)simplifier.model.index_count / 3 * instances_of(detailed->draw->draw);
    if (!detailed->run_count || detailed->triangles_left >= given) return false;
    candidate->share *= 1 - (double)detailed->triangles_left / (double)given;
    return true;
}

static void draw_run(Edit *edit, tw_draw *draw, const InstanceRun *run) {
    draw->mesh = run->geometry.mesh;
    draw->vertices = run->geometry.vertices;
    draw->instance_count = run->count;
    draw->begins_step &= !run->first;
    ShaderWrapper *wrapper = temporary_memory(&edit->made, sizeof *wrapper);
    if (!wrapper) return;
    wrapper->first_instance = run->first;
    tw_pipeline pipeline = *draw->pipeline;
    shader_wrap(wrapper, draw, &pipeline);
    edit_set_pipeline(edit, draw, &pipeline);
    tw_vertices *vertices =
        draw->vertices ? temporary_copy(&edit->made, draw->vertices, sizeof *vertices) : NULL;
    if (vertices) vertices->first_instance += run->first;
    draw->vertices = vertices;
}

static void draw_levels(Edit *edit, const Survey *survey, const void *data) {
    (void)survey;
    const DetailedDraw *detailed = data;
    const uint32_t command = detailed->draw->command, number = detailed->draw->place.draw;
    tw_draw *draws = temporary_memory(&edit->made, detailed->run_count * sizeof *draws);
    if (!draws) return;
    for (uint32_t i = 0; i < detailed->run_count; i++) {
        draws[i] = edit_draws(edit, command)[number];
        draw_run(edit, &draws[i], &detailed->runs[i]);
    }
    edit_splice(edit, command, number, 1, draws, detailed->run_count);
}

static const char *describe_levels(const Findings *findings, Pool *pool) {
    unsigned long long before = 0, after = 0;
    for (uint32_t i = 0; i < findings->count; i++) {
        const DetailedDraw *detailed = findings->data[i];
        before += triangles_in(&detailed->draw->cost->counters);
        after += detailed->triangles_left;
    }
    return pool_print(pool,
                      "Give these draws levels of detail. Merging the vertices within about two "
                      "pixels of each other took their %llu triangles down to %llu.",
                      before, after);
}

const Rule tiny_triangle_rule = {"tiny_triangles",
                                 "Triangles are smaller than a pixel",
                                 30,
                                 .find = find_dense_draws,
                                 .prepare = simplify,
                                 .apply = draw_levels,
                                 .describe = describe_levels};
