#include "raster/binner.h"
#include "raster/events.h"

enum { TRIANGLE_BYTES = FIELD_COUNT * sizeof(uint32_t) };

static const tw_counter BREAK_COUNTERS[LOAD_COUNT] = {
    [LOAD_PRIMITIVES] = TW_COUNTER_BREAKS_PRIMITIVES,
    [LOAD_BYTES] = TW_COUNTER_BREAKS_BUFFER_FULL,
    [LOAD_PARAMETERS] = TW_COUNTER_BREAKS_PARAMETER_CACHE,
    [LOAD_CONTEXT_STATES] = TW_COUNTER_BREAKS_CONTEXT_STATE,
    [LOAD_PERSISTENT_STATES] = TW_COUNTER_BREAKS_PERSISTENT_STATE,
    [LOAD_VERTEX_GROUPS] = TW_COUNTER_BREAKS_VERTEX_GROUPS,
};

static void close_batch(Binner *binner, tw_counter cause) {
    Pass *pass = binner->geometry.pass;
    if (!binner->last_draw) return;
    size_t kept = binner->batch_count * sizeof(BinBatch);
    if (pass_reserve(pass, &pass->bin_batch_space, kept + sizeof(BinBatch), kept)) {
        BinBatch *batches = pass->bin_batch_space.data;
        binner->open.number += !binner->unbinned;
        batches[binner->batch_count++] = binner->open;
        binner->batches = batches;
    }
    if (!binner->unbinned) {
        uint64_t *counters = pass_counters(pass, 0);
        counters[TW_COUNTER_BATCHES]++;
        counters[cause]++;
    }
    binner->open.first = binner->open.end;
    binner->ready_bytes += binner->load.amount[LOAD_BYTES];
    binner->load = (BinBatchLoad){0};
    binner->last_draw = NULL;
}

/* Adds the next `triangles` of a packet, unless they would overfill a batch that is not empty.
   Returns the resource that they would overfill, or LOAD_COUNT. */
static BinBatchResource try_add(Binner *binner, const PacketSummary *summary, uint32_t triangles,
                                uint32_t vertices) {
    const Draw *draw = summary->draw, *last = binner->last_draw;
    BinBatchLoad load = binner->load;
    load.amount[LOAD_PRIMITIVES] += triangles;
    load.amount[LOAD_BYTES] += triangles * TRIANGLE_BYTES + vertices * draw_vertex_bytes(draw);
    load.amount[LOAD_PARAMETERS] += vertices * (draw->vertex_vec4s - 1);
    load.amount[LOAD_CONTEXT_STATES] += !last || last->context_state != draw->context_state;
    load.amount[LOAD_PERSISTENT_STATES] +=
        !last || last->persistent_state != draw->persistent_state;
    load.amount[LOAD_VERTEX_GROUPS] +=
        !last || (summary->starts_cluster && binner->open.end % PACKET_LANES == 0);
    for (BinBatchResource resource = 0; resource < LOAD_COUNT; resource++) {
        uint64_t limit = binner->limits.amount[resource];
        if (limit && load.amount[resource] > limit && (last || triangles > 1)) return resource;
    }
    binner->load = load;
    binner->open.extent = last ? box_union(binner->open.extent, summary->extent) : summary->extent;
    binner->open.end += triangles;
    binner->last_draw = draw;
    return LOAD_COUNT;
}

static void add_packet(Binner *binner, uint32_t index) {
    const PacketSummary *summary = &binner->geometry.packets[index];
    binner->open.end = index * PACKET_LANES;
    if (!binner->last_draw) binner->open.first = binner->open.end;
    if (try_add(binner, summary, summary->count, summary->new_vertices) == LOAD_COUNT) return;
    for (uint32_t lane = 0; lane < summary->count;) {
        BinBatchResource full = try_add(
            binner, summary, 1, tag_new_vertices(packet_field(summary->packet, FIELD_TAG)[lane]));
        if (full == LOAD_COUNT) {
            lane++;
        } else {
            close_batch(binner, BREAK_COUNTERS[full]);
        }
    }
}

static void retire(Binner *binner) {
    uint32_t done =
        binner->last_draw ? binner->open.first / PACKET_LANES : binner->geometry.packet_count;
    geometry_retire(&binner->geometry, done);
    if (binner->last_draw) {
        binner->open.first -= done * PACKET_LANES;
        binner->open.end -= done * PACKET_LANES;
    }
    binner->batch_count = 0;
    binner->ready_bytes = 0;
}

static void bound_groups(Binner *binner) {
    const Geometry *geometry = &binner->geometry;
    Pass *pass = geometry->pass;
    if (!pass_reserve(pass, &pass->extent_space,
                      divide_up(geometry->packet_count, GROUP_PACKETS) * sizeof(Box), 0))
        return;
    Box *extents = pass->extent_space.data;
    for (uint32_t i = 0; i < geometry->packet_count; i++) {
        Box *group = &extents[i / GROUP_PACKETS];
        *group = box_union(i % GROUP_PACKETS ? *group : EMPTY_BOX, geometry->packets[i].extent);
    }
    binner->group_extents = extents;
}

bool binner_is_finished(const Binner *binner) {
    const Geometry *geometry = &binner->geometry;
    return pass_is_stopped(geometry->pass) ||
           (geometry_is_done(geometry) && binner->step == geometry->pass->step_count);
}

/* Whether to run the front end on although batches are ready. The more of them a cell goes through
   at a time, the less often its pixels leave the host's cache. */
static bool runs_ahead(const Binner *binner) {
    enum { MOST_READY_BYTES = 48 << 20 };
    return !binner->geometry.pass->in_order && !binner->unbinned &&
           binner->ready_bytes < MOST_READY_BYTES;
}

bool binner_next(Binner *binner) {
    Geometry *geometry = &binner->geometry;
    retire(binner);
    while ((binner->batch_count == 0 || runs_ahead(binner)) && !binner_is_finished(binner)) {
        if (geometry_is_done(geometry)) {
            geometry_select_steps(geometry, binner->step, binner->step + 1);
            binner->step++;
        }
        uint32_t first_new = geometry->packet_count;
        /* For a model, vertex fetch must not run far ahead of the pixels. */
        geometry_run_round(geometry, pass_is_modeled(geometry->pass) ? 1 : binner->round_units);
        for (uint32_t i = first_new; i < geometry->packet_count; i++) add_packet(binner, i);
        if (binner->unbinned || geometry_is_done(geometry))
            close_batch(binner, TW_COUNTER_BREAKS_EVENT);
    }
    bound_groups(binner);
    return binner->batch_count > 0 && !pass_is_stopped(geometry->pass);
}
