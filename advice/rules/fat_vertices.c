/* Vertices that hold what no shader reads, or more bits than they need, or that make a GPU fetch
   the rest along with each position. What each stage reads is found by running it on a few vertices
   with one attribute missing at a time. */
#include <stdlib.h>
#include <xxhash.h>

#include "advice/rules/streamed.h"
#include "advice/rules/vertex_packing.h"
#include "base/text.h"
#include "raster/fetch.h"
#include "raster/format.h"
#include "raster/mesh.h"

enum { PROBED_VERTICES = 64, MESH_POSITION_FLOATS = 3 };

typedef struct SharingDraw {
    const SurveyedDraw *draw;
    const struct SharingDraw *next;
} SharingDraw;

/* The draws that read one mesh, or the same attributes of the same buffers. */
typedef struct VertexGroup {
    const SharingDraw *draws;
    uint64_t bytes;
    const VertexPacking *packing;
    tw_vertices mesh_list; /* the mesh's primitives, if the draws have one */
} VertexGroup;

static uint64_t source_key(const tw_draw *draw) {
    if (draw->mesh) return (uintptr_t)draw->mesh;
    uint64_t key = 0;
    for (uint32_t i = 0; i < draw->vertices->attribute_count; i++) {
        const tw_vertex_attribute *each = &draw->vertices->attributes[i];
        const tw_vertex_buffer *buffer = &draw->vertices->buffers[each->buffer];
        const uint64_t facts[] = {each->format,
                                  each->offset,
                                  each->floats,
                                  each->varyings_only,
                                  (uintptr_t)buffer->data,
                                  buffer->bytes,
                                  buffer->stride,
                                  buffer->rate,
                                  buffer->divisor};
        key = XXH3_64bits_withSeed(facts, sizeof facts, key);
    }
    return key | 1;
}

static bool can_be_packed(const tw_draw *draw) {
    return draw_has_plain_vertices(draw) &&
           draw->pipeline->varying_count <= MOST_STREAMED_VARYINGS &&
           (draw->mesh ? draw->mesh->attribute_count - 1 < TW_MAX_VERTEX_ATTRIBUTES
                       : draw->vertices->buffer_count <= MOST_PACKED_BUFFERS);
}

static void find_groups(Search *search) {
    const Survey *survey = search->survey;
    VertexGroup *groups = temporary_memory(&search->made, survey->draw_count * sizeof *groups);
    SharingDraw *members = temporary_memory(&search->made, survey->draw_count * sizeof *members);
    Table numbers = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < survey->draw_count && !search->made.failed; i++) {
        const SurveyedDraw *draw = &survey->draws[i];
        if (!can_be_packed(draw->draw)) continue;
        uint64_t *number =
            temporaries_need(&search->made, table_at(&numbers, source_key(draw->draw)));
        if (!number) break;
        if (!*number) *number = ++count;
        VertexGroup *group = &groups[*number - 1];
        members[i] = (SharingDraw){draw, group->draws};
        group->draws = &members[i];
        group->bytes += draw->cost->dram_bytes[TW_STREAM_VERTEX];
    }
    free(numbers.entries);
    for (uint32_t i = 0; i < count; i++) {
        if (!groups[i].bytes) continue;
        search_add(search, &groups[i], sizeof *groups,
                   survey_share_of_bytes(survey, groups[i].bytes));
        for (const SharingDraw *each = groups[i].draws; each; each = each->next)
            search_name_draw(search, each->draw);
    }
}

/* What is known while one group is packed. */
typedef struct Packer {
    const Survey *survey;
    Temporaries scratch;
    VertexLayoutCopy given;
    VertexDemand demand;
} Packer;

/* A mesh does not say which of its floats belong together, so each is an attribute. */
static bool read_mesh(Packer *packer, const tw_mesh *mesh, tw_vertices *list) {
    MeshContents contents;
    if (!temporary_contents(&packer->scratch, mesh, &contents) || !contents.floats) return false;
    const uint32_t stride = contents.floats * (uint32_t)sizeof(float);
    packer->given = (VertexLayoutCopy){
        .buffers = {{contents.vertices, (size_t)contents.vertex_count * stride, .stride = stride}},
        .buffer_count = 2,
        .attribute_count = contents.floats};
    for (uint32_t i = 0; i < contents.floats; i++) {
        packer->given.attributes[i] = (tw_vertex_attribute){TW_FORMAT_R32F, 0, i * 4, 1, false};
        if (i < MESH_POSITION_FLOATS) packer->demand.needs[i] = NEEDED_BY_POSITION;
    }
    *list = vertices_as_list(&(tw_vertices){0}, contents.topology, contents.indices,
                             contents.index_count);
    return true;
}

/* Widens the demand to the draw's vertices, and picks some that are spread among them. */
static uint32_t pick_vertices(Packer *packer, const tw_vertices *vertices, uint32_t *picked) {
    uint64_t held = 0;
    for (uint32_t i = 0; i < packer->given.buffer_count; i++) {
        const tw_vertex_buffer *buffer = &packer->given.buffers[i];
        if (buffer->stride && buffer->bytes / buffer->stride >= held)
            held = buffer->bytes / buffer->stride + 1;
    }
    VertexDemand *demand = &packer->demand;
    uint32_t count = 0;
    for (uint32_t i = 0; i < vertices->count; i++) {
        const uint32_t index = index_at(vertices, i),
                       vertex = index + (uint32_t)vertices->first_vertex;
        if (vertex >= held || vertex == UINT32_MAX ||
            (fetch_restart_count(vertices) && index == low_bits(8 * index_bytes(vertices))))
            continue;
        demand->first = min_uint(demand->first, vertex);
        demand->end = max_uint(demand->end, vertex + 1);
        if (count < PROBED_VERTICES && i >= spread_place(count, PROBED_VERTICES, vertices->count))
            picked[count++] = vertex;
    }
    return count;
}

static bool is_zero_in_all(const Packer *packer, uint32_t attribute, const tw_vertices *points) {
    static const uint8_t zeros[4 * MAX_TEXEL_WORDS] = {0};
    bool all = true;
    for (uint32_t i = 0; i < points->count; i++) {
        const uint8_t *at = layout_attribute_at(&packer->given, attribute, index_at(points, i));
        all &=
            !at || memcmp(at, zeros, format_bytes(packer->given.attributes[attribute].format)) == 0;
    }
    return all;
}

static AttributeNeed need_shown(const MeshContents *with, const MeshContents *without) {
    AttributeNeed need = NEEDED_BY_NOTHING;
    for (size_t i = 0; i < (size_t)with->vertex_count * with->floats; i++) {
        if (tw_bits_of(with->vertices[i]) == tw_bits_of(without->vertices[i])) continue;
        if (i % with->floats < CLIP_FLOATS) return NEEDED_BY_POSITION;
        need = NEEDED_BY_VARYINGS;
    }
    return need;
}

static void probe(Packer *packer, const tw_draw *given, tw_vertices points) {
    Temporaries streamed = {.error = packer->scratch.error};
    const tw_pipeline *pipeline = given->pipeline;
    tw_draw draw = *given;
    draw.mesh = NULL;
    draw.vertices = &points;
    draw.instance_count = 1;
    MeshContents with, without;
    layout_use(&packer->given, &points);
    bool done = stream_draw(&streamed, packer->survey, &draw, true, &with);
    for (uint32_t i = 0; done && i < packer->given.attribute_count; i++) {
        VertexLayoutCopy lacking = packer->given;
        layout_drop(&lacking, i);
        layout_use(&lacking, &points);
        if (!(done = stream_draw(&streamed, packer->survey, &draw, true, &without))) break;
        AttributeNeed need = need_shown(&with, &without);
        /* Zeros in place of zeros show nothing, and nor do the outputs that are not streamed. */
        if (!need && (is_zero_in_all(packer, i, &points) || pipeline->writes_point_size ||
                      pipeline->clip_distance_count))
            need =
                (given->mesh && !pipeline->writes_point_size && !pipeline->clip_distance_count) ||
                        packer->given.attributes[i].varyings_only
                    ? NEEDED_BY_VARYINGS
                    : NEEDED_BY_POSITION;
        if (need > packer->demand.needs[i]) packer->demand.needs[i] = need;
    }
    temporaries_check(&packer->scratch, done);
    temporaries_free(&streamed);
}

static bool find_demand(Packer *packer, VertexGroup *group) {
    const tw_draw *first = group->draws->draw->draw;
    if (first->mesh && !read_mesh(packer, first->mesh, &group->mesh_list)) return false;
    if (!first->mesh) packer->given = layout_copy(first->vertices);
    const tw_draw *last = NULL;
    for (const SharingDraw *each = group->draws; each && !packer->scratch.failed;
         each = each->next) {
        const tw_draw *draw = each->draw->draw;
        const bool is_probed = last && last->pipeline == draw->pipeline;
        if (is_probed && draw->mesh) continue;
        const tw_vertices *vertices = draw->mesh ? &group->mesh_list : draw->vertices;
        uint32_t picked[PROBED_VERTICES];
        const uint32_t count = pick_vertices(packer, vertices, picked);
        if (is_probed || !count) continue;
        probe(packer, draw, vertices_as_list(vertices, TW_POINTS, picked, count));
        last = draw;
    }
    return last && !packer->scratch.failed;
}

/* A GPU that culls before it shades varyings shades fewer of those than positions. */
static bool shades_positions_apart(const VertexGroup *group) {
    bool apart = false;
    for (const SharingDraw *each = group->draws; each; each = each->next) {
        const uint64_t *counted = each->draw->cost->counters.value;
        apart |= each->draw->draw->pipeline->shader.varyings &&
                 counted[TW_COUNTER_VARYINGS_SHADED] < counted[TW_COUNTER_POSITIONS_SHADED];
    }
    return apart;
}

static bool pack(Search *search, Candidate *candidate) {
    VertexGroup *group = candidate->data;
    Temporaries *made = &search->made;
    Packer packer = {search->survey, .scratch.error = made->error, .demand.first = UINT32_MAX};
    if (find_demand(&packer, group)) {
        const bool is_mesh = group->draws->draw->draw->mesh;
        VertexPacking packing = packing_plan(&packer.given, &packer.demand);
        /* The memory model already keeps a mesh's positions apart. */
        packing.separates &= !is_mesh && shades_positions_apart(group);
        if ((packing.packed_bytes < packing.given_bytes || packing.separates) &&
            packing_fill(&packing, &packer.given, &packer.demand, made) &&
            (!is_mesh || vertices_keep_indices(made, &group->mesh_list)))
            group->packing = temporary_copy(made, &packing, sizeof packing);
        if (group->packing && !packing.separates)
            candidate->share *= 1 - (double)packing.packed_bytes / packing.given_bytes;
    }
    temporaries_check(made, !packer.scratch.failed);
    temporaries_free(&packer.scratch);
    return group->packing;
}

static void draw_packed(Edit *edit, const Survey *survey, const void *data) {
    (void)survey;
    const VertexGroup *group = data;
    for (const SharingDraw *each = group->draws; each; each = each->next) {
        tw_draw *draw = &edit_draws(edit, each->draw->command)[each->draw->place.draw];
        tw_vertices *vertices = temporary_copy(
            &edit->made, draw->mesh ? &group->mesh_list : draw->vertices, sizeof *vertices);
        if (!vertices) return;
        layout_use(&group->packing->layout, vertices);
        draw->mesh = NULL;
        draw->vertices = vertices;
    }
}

static const char *describe_packing(const Findings *findings, Pool *pool) {
    const VertexPacking *first = ((const VertexGroup *)findings->data[0])->packing;
    bool drops = false, narrows = false, separates = false;
    for (uint32_t i = 0; i < findings->count; i++) {
        const VertexPacking *each = ((const VertexGroup *)findings->data[i])->packing;
        drops |= round_up(each->needed_bytes, 4) < each->given_bytes;
        narrows |= each->narrows;
        separates |= each->separates;
    }
    const char *size = first->packed_bytes >= first->given_bytes
                           ? ""
                           : pool_print(pool, "A vertex%s then takes %u bytes in place of %u.",
                                        findings->count > 1 ? " of the costliest buffer" : "",
                                        first->packed_bytes, first->given_bytes);
    char *text =
        size ? pool_print(pool, "%s%s%s%s",
                          drops ? "Leave out the attributes that the shaders do not read. " : "",
                          narrows ? "Give 16 bits to floats that need no more, such as normals "
                                    "(R16G16B16A16_SNORM). "
                                  : "",
                          separates ? "Keep positions in a vertex buffer of their own, since this "
                                      "GPU culls before it fetches the rest. "
                                    : "",
                          size)
             : NULL;
    return text ? text_trim(text) : NULL;
}

const Rule fat_vertex_rule = {"fat_vertices",
                              "Vertices are larger than they need be",
                              40,
                              .find = find_groups,
                              .prepare = pack,
                              .apply = draw_packed,
                              .describe = describe_packing};
