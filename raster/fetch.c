#include "raster/fetch.h"

#include "raster/geometry.h"

uint32_t attribute_floats(const tw_vertex_attribute *attribute) {
    return attribute->floats ? attribute->floats : format_channels(attribute->format);
}

uint32_t fetch_float_count(const tw_vertices *vertices) {
    uint32_t floats = 0;
    for (uint32_t i = 0; i < vertices->attribute_count; i++)
        floats += attribute_floats(&vertices->attributes[i]);
    return floats;
}

uint32_t buffer_stride(const tw_vertices *vertices, uint32_t buffer) {
    uint32_t stride = vertices->buffers[buffer].stride;
    for (uint32_t i = 0; !vertices->buffers[buffer].stride && i < vertices->attribute_count; i++) {
        const tw_vertex_attribute *attribute = &vertices->attributes[i];
        if (attribute->buffer == buffer)
            stride = max_uint(stride, attribute->offset + format_bytes(attribute->format));
    }
    return stride;
}

const uint32_t *buffer_elements(const tw_vertices *vertices, uint32_t buffer,
                                const tw_vertex_batch *batch, uint32_t room[TW_BATCH_LANES]) {
    const tw_rate rate = vertices->buffers[buffer].rate;
    const uint32_t divisor = vertices->buffers[buffer].divisor, first = vertices->first_instance;
    if (rate == TW_EACH_VERTEX) return batch->vertex_index;
    if (rate == TW_EACH_INSTANCE && divisor <= 1) return batch->instance_index;
    for (uint32_t i = 0; i < batch->lanes; i++)
        room[i] = rate == TW_EACH_DRAW ? 0 : first + (batch->instance_index[i] - first) / divisor;
    return room;
}

static uint32_t indices_per_unit(const tw_vertices *vertices) {
    return UNIT_PRIMITIVES *
           (vertices->assembly == TW_LIST ? topology_corners(vertices->topology) : 1);
}

static uint32_t units_per_instance(const tw_vertices *vertices) {
    return vertices->count ? (vertices->count - 1) / indices_per_unit(vertices) + 1 : 0;
}

/* The most vertices that an instance can have is all that is known before its indices are read. Any
 * corner of an indexed primitive may be a new one, as two indices can take turns in one entry of
 * the table. */
static uint32_t instances_per_unit(const tw_vertices *vertices) {
    const uint32_t count = vertices->count, corners = topology_corners(vertices->topology);
    if (!vertices->packs_instances || count < corners || count > CLUSTER_VERTICES) return 1;
    const uint32_t most_vertices = vertices->indices && vertices->assembly != TW_LIST
                                       ? corners * (count + 1 - corners)
                                       : count;
    return max_uint(CLUSTER_VERTICES / max_uint(most_vertices, 1), 1);
}

uint64_t fetch_unit_count(const tw_draw *draw) {
    return (uint64_t)units_per_instance(draw->vertices) *
           ((max_uint(draw->instance_count, 1) - 1) / instances_per_unit(draw->vertices) + 1);
}

uint32_t fetch_restart_count(const tw_vertices *vertices) {
    return vertices->restart && vertices->indices ? units_per_instance(vertices) : 0;
}

/* The places of the corners of the primitive that ends at `last`. The orders are Vulkan's: all of a
   strip's triangles wind the same way, and the provoking vertex is the first or the last corner. */
static void find_corners(const tw_draw *draw, uint32_t start, uint32_t last, uint32_t places[3]) {
    const tw_vertices *vertices = draw->vertices;
    const uint32_t corners = topology_corners(vertices->topology), first = last + 1 - corners;
    const bool last_provokes = draw->pipeline->last_provokes;
    for (uint32_t k = 0; k < 3; k++) places[k] = first + k;
    if (vertices->assembly == TW_FAN && last_provokes) {
        places[0] = start;
    } else if (vertices->assembly == TW_FAN) {
        places[0] = last - 1;
        places[1] = last;
        places[2] = start;
    } else if (vertices->assembly == TW_STRIP && corners == 3 && (first - start) % 2) {
        places[!last_provokes]++;
        places[!last_provokes + 1]--;
    }
}

/* Takes the primitives whose last index lies from `begin` up to `end`, and returns their indices as
   a list, which lies in `room` unless the caller's own is one already. With no room they are only
   counted. */
static const uint32_t *assemble(const tw_draw *draw, StripState *state, uint32_t begin,
                                uint32_t end, uint32_t *room) {
    const tw_vertices given = *draw->vertices;
    const uint32_t corners = topology_corners(given.topology);
    const bool restarts = fetch_restart_count(&given);
    uint32_t *list = room;
    if (given.assembly == TW_LIST && !restarts) {
        const uint32_t primitives = (end - begin) / corners;
        state->primitives += primitives;
        if (given.indices && index_bytes(&given) == 4)
            return (const uint32_t *)given.indices + begin;
        TW_EACH_OF (i, list ? primitives * corners : 0)
            list[i] = index_at(&given, begin + (uint32_t)i);
        return room;
    }
    const uint32_t restart = (uint32_t)low_bits(8 * index_bytes(&given));
    for (uint32_t place = begin; place < end; place++) {
        if (restarts && index_at(&given, place) == restart) state->start = place + 1;
        const uint32_t length = place + 1 - state->start;
        if (length < corners || (given.assembly == TW_LIST && length % corners)) continue;
        state->primitives++;
        if (!list) continue;
        uint32_t places[3];
        find_corners(draw, state->start, place, places);
        for (uint32_t k = 0; k < min_uint(corners, 3); k++) *list++ = index_at(&given, places[k]);
    }
    return room;
}

static uint32_t unit_end(const tw_vertices *vertices, uint32_t begin) {
    return begin + min_uint(indices_per_unit(vertices), vertices->count - begin);
}

Fetch fetch_prepare(const tw_draw *draw, StripState *strips) {
    const tw_vertices *vertices = draw->vertices;
    Fetch fetch = {units_per_instance(vertices), instances_per_unit(vertices), 0, NULL};
    StripState state = {0};
    for (uint32_t unit = 0, begin = 0; unit < fetch_restart_count(vertices); unit++) {
        fetch.strips = strips;
        strips[unit] = state;
        if (unit + 1 < fetch.units_per_instance)
            assemble(draw, &state, begin, unit_end(vertices, begin), NULL);
        begin = unit_end(vertices, begin);
    }
    if (fetch.instances_per_unit > 1) {
        assemble(draw, &state, 0, vertices->count, NULL);
        fetch.packed_primitives = state.primitives;
    }
    return fetch;
}

/* Fills a cluster from the head of a list. The table plays the post-transform cache: an index that
   has lost its entry to another is shaded again. The loop has no branch that depends on an index,
   as none could be predicted. */
TW_INLINE Cluster cut(FetchScratch *scratch, const uint32_t *list, uint32_t primitives,
                      uint32_t corners) {
    uint32_t *const indices = scratch->ids[0], vertices = 0, count = 0;
    primitives = min_uint(primitives, CLUSTER_TRIANGLES);
    scratch->seen[0] = 1; /* 0 marks every other entry as empty */
    for (; count < primitives && vertices + 3 <= CLUSTER_VERTICES; count++) {
        uint32_t packed = 0;
        _Pragma("GCC unroll 3") for (uint32_t k = 0; k < corners; k++) {
            const uint32_t index = *list++, entry = index % VERTEX_TABLE_ENTRIES,
                           known = scratch->numbers[entry];
            const bool is_new =
                __builtin_expect_with_probability(scratch->seen[entry] != index, 1, 0.5);
            const uint32_t number = scratch->numbers[entry] = is_new ? vertices : known;
            scratch->seen[entry] = indices[vertices] = index;
            vertices += is_new;
            packed |= number << 8 * k;
        }
        scratch->triangles[count] = packed;
    }
    for (uint32_t v = 0; v < vertices; v++) scratch->seen[indices[v] % VERTEX_TABLE_ENTRIES] = 0;
    return (Cluster){vertices,
                     count,
                     0,
                     sizeof scratch->ids[0] / sizeof(float),
                     (const float *)scratch->ids[0],
                     scratch->triangles};
}

/* Turns indices into vertex numbers, repeats the cluster for each instance, and pads it. */
static void finish_cluster(FetchScratch *scratch, const tw_vertices *vertices, Cluster *cluster,
                           uint32_t first_instance, uint32_t instances) {
    const uint32_t count = cluster->vertex_count, triangles = cluster->triangle_count;
    /* One is added to each corner that the topology has. */
    const uint32_t each_corner = 0x010101U >> 8 * vertices->topology;
    TW_EACH_OF (v, count) {
        scratch->ids[0][v] += (uint32_t)vertices->first_vertex;
        scratch->ids[1][v] = vertices->first_instance + first_instance;
    }
    cluster->vertex_count *= instances;
    cluster->triangle_count *= instances;
    for (uint32_t v = count; v < padded_lanes(cluster->vertex_count); v++) {
        const bool real = v < cluster->vertex_count;
        scratch->ids[0][v] = scratch->ids[0][real ? v - count : v - 1];
        scratch->ids[1][v] = real ? scratch->ids[1][v - count] + 1 : scratch->ids[1][v - 1];
    }
    for (uint32_t t = triangles; t < padded_lanes(cluster->triangle_count); t++) {
        scratch->triangles[t] = t < cluster->triangle_count
                                    ? scratch->triangles[t - triangles] + count * each_corner
                                    : scratch->triangles[t - 1];
    }
}

void unit_cut_from_buffers(Unit *unit, uint32_t number_in_draw) {
    const Draw *draw = unit->draw;
    const tw_vertices *vertices = draw->desc->vertices;
    const Fetch *fetch = &draw->fetch;
    FetchScratch *scratch = &unit->worker->geometry.fetch;
    const uint32_t part = number_in_draw % fetch->units_per_instance,
                   corners = topology_corners(vertices->topology);
    unit->instance = number_in_draw / fetch->units_per_instance * fetch->instances_per_unit;
    const uint32_t instances = min_uint(fetch->instances_per_unit,
                                        max_uint(draw->desc->instance_count, 1) - unit->instance);
    uint32_t begin = part * indices_per_unit(vertices);
    const uint32_t end = unit_end(vertices, begin),
                   lead = vertices->assembly == TW_LIST || part == 0 ? 0 : corners - 1;
    StripState state =
        fetch->strips ? fetch->strips[part] : (StripState){0, part * UNIT_PRIMITIVES - lead};
    uint32_t next = state.primitives;
    const uint32_t *list = assemble(draw->desc, &state, begin, end, scratch->corners);
    for (; next < state.primitives; begin = end) {
        Cluster cluster = corners == 3 ? cut(scratch, list, state.primitives - next, 3)
                                       : cut(scratch, list, state.primitives - next, corners);
        cluster.first_triangle = next;
        next += cluster.triangle_count;
        list += cluster.triangle_count * corners;
        finish_cluster(scratch, vertices, &cluster, unit->instance, instances);
        ANNOUNCE(unit->worker->pass, indices_read, draw, begin, end, cluster.vertex_count);
        unit->consume(unit, &cluster);
    }
}
