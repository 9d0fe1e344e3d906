#include "raster/binner.h"
#include "raster/events.h"

enum { MOST_PACKETS_AHEAD = 8192 };
enum { GROUP_PACKETS = 32, TRIANGLE_BYTES = FIELD_COUNT * sizeof(uint32_t) };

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
}

/* Lets a cell skip 32 packets with one test. */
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

static bool binner_is_finished(const Binner *binner) {
    const Geometry *geometry = &binner->geometry;
    return pass_is_stopped(geometry->pass) ||
           (geometry_is_done(geometry) && binner->step == geometry->pass->step_count);
}

/* Whether one cell may go through several batches before the next cell has begun the first. One
   thread keeps to the modeled order. */
static bool may_go_cell_by_cell(const Binner *binner) {
    const Pass *pass = binner->geometry.pass;
    return !binner->unbinned && !pass_is_modeled(pass) && !pass_is_serial(pass);
}

/* If the next step's batches are ready too, they find their pixels in the host's cache. */
static bool runs_into_next_step(const Binner *binner) {
    return may_go_cell_by_cell(binner) && geometry_is_done(&binner->geometry) &&
           binner->geometry.packet_count < MOST_PACKETS_AHEAD;
}

bool binner_next(Binner *binner) {
    Geometry *geometry = &binner->geometry;
    retire(binner);
    while ((binner->batch_count == 0 || runs_into_next_step(binner)) &&
           !binner_is_finished(binner)) {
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

bool binner_has_whole_pass(const Binner *binner) {
    /* A model codes pixels as they leave its L2, which may be long after their bin. */
    return !pass_is_modeled(binner->geometry.pass) &&
           (binner->batch_count == 1 || may_go_cell_by_cell(binner)) && binner_is_finished(binner);
}

bool binner_next_packet(const Binner *binner, const BinBatch *batch, Box box, uint32_t *cursor,
                        const Packet **packet, uint64_t *lanes) {
    const Geometry *geometry = &binner->geometry;
    for (uint32_t index = *cursor / PACKET_LANES; index * PACKET_LANES < batch->end; index++) {
        if (!boxes_overlap(binner->group_extents[index / GROUP_PACKETS], box)) {
            index |= GROUP_PACKETS - 1;
            continue;
        }
        if (!boxes_overlap(geometry->packets[index].extent, box)) continue;
        const PacketSummary *ahead =
            &geometry->packets[min_uint(index + 2, geometry->packet_count - 1)];
        if (boxes_overlap(ahead->extent, box)) packet_prefetch(ahead->packet, ahead->count);
        uint32_t base = index * PACKET_LANES;
        *packet = geometry->packets[index].packet;
        *lanes = geometry->pass->kernels->lanes_overlapping(*packet, box) &
                 low_bits(batch->end - base) &
                 ~low_bits(batch->first > base ? batch->first - base : 0);
        *cursor = base + PACKET_LANES;
        if (*lanes) return true;
    }
    return false;
}

typedef struct CellJobs {
    const Binner *binner;
    const Grid *grid;
    uint32_t parts;
    CellWork work;
    void *backend;
    uint32_t first_column, first_row, columns; /* of the cells that any batch touches */
} CellJobs;

static uint32_t cell_of_job(const CellJobs *jobs, uint32_t index) {
    return (jobs->first_row + index / jobs->columns) * jobs->grid->columns + jobs->first_column +
           index % jobs->columns;
}

/* Returns how many cells the extent touches. */
static uint32_t select_cells(CellJobs *jobs, Box extent) {
    const Grid *grid = jobs->grid;
    jobs->first_column = (uint32_t)extent.left / grid->cell_width;
    jobs->first_row = (uint32_t)extent.top / grid->cell_height;
    jobs->columns = (uint32_t)extent.right / grid->cell_width - jobs->first_column + 1;
    return jobs->columns * ((uint32_t)extent.bottom / grid->cell_height - jobs->first_row + 1);
}

static void visit_cell(void *data, uint32_t index, uint32_t thread) {
    const CellJobs *jobs = data;
    const Binner *binner = jobs->binner;
    Worker *worker = pass_worker(binner->geometry.pass, thread);
    uint32_t cell = cell_of_job(jobs, index / jobs->parts);
    Box box = grid_cell(jobs->grid, cell);
    for (const BinBatch *batch = binner->batches; batch < binner->batches + binner->batch_count;
         batch++) {
        if (boxes_overlap(batch->extent, box))
            jobs->work(jobs->backend, worker, batch, cell, index % jobs->parts);
    }
}

void binner_visit_cells(const Binner *binner, const Grid *grid, uint32_t parts, CellWork work,
                        void *backend) {
    Pass *pass = binner->geometry.pass;
    CellJobs jobs = {
        .binner = binner, .grid = grid, .parts = parts, .work = work, .backend = backend};
    Box extent = EMPTY_BOX;
    for (const BinBatch *batch = binner->batches; batch < binner->batches + binner->batch_count;
         batch++) {
        extent = box_union(extent, batch->extent);
        for (uint32_t i = 0, count = pass_is_serial(pass) ? select_cells(&jobs, batch->extent) : 0;
             i < count; i++) {
            const uint32_t turn = binner->ping_pong && batch->number % 2 == 0 ? count - 1 - i : i;
            work(backend, pass_worker(pass, 0), batch, cell_of_job(&jobs, turn), ALL_PARTS);
        }
    }
    if (!pass_is_serial(pass))
        pass_run_jobs(pass, (Jobs){visit_cell, &jobs, select_cells(&jobs, extent) * parts});
}
