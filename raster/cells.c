#include "raster/cells.h"

static void find_packets(PacketReader *reader) {
    const Binner *binner = reader->visit->binner;
    uint32_t index = reader->next_index;
    for (; index * PACKET_LANES < reader->visit->batch->end &&
           reader->found - reader->taken < READER_PACKETS;
         index++) {
        const PacketSummary *summary = &binner->geometry.packets[index];
        if (!boxes_overlap(binner->group_extents[index / GROUP_PACKETS], reader->visit->box)) {
            index |= GROUP_PACKETS - 1;
        } else if (boxes_overlap(summary->extent, reader->visit->box)) {
            packet_prefetch(summary->packet, summary->count);
            reader->indices[reader->found++ % READER_PACKETS] = index;
        }
    }
    reader->next_index = index;
}

static void test_packet(PacketReader *reader) {
    const Geometry *geometry = &reader->visit->binner->geometry;
    const BinBatch *batch = reader->visit->batch;
    const uint32_t slot = reader->tested++ % READER_PACKETS,
                   base = reader->indices[slot] * PACKET_LANES;
    const Packet *packet = geometry->packets[reader->indices[slot]].packet;
    reader->lanes[slot] = geometry->pass->kernels->lanes_overlapping(packet, reader->visit->box) &
                          low_bits(batch->end - base) &
                          ~low_bits(batch->first > base ? batch->first - base : 0);
    packet_prefetch_vertices(packet, reader->lanes[slot]);
}

bool packet_reader_next(PacketReader *reader, const Packet **packet, uint64_t *lanes) {
    enum { TESTED_AHEAD = 2 };
    do {
        find_packets(reader);
        if (reader->taken == reader->found) return false;
        while (reader->tested < min_uint(reader->taken + TESTED_AHEAD, reader->found))
            test_packet(reader);
        const uint32_t slot = reader->taken++ % READER_PACKETS;
        *packet = reader->visit->binner->geometry.packets[reader->indices[slot]].packet;
        *lanes = reader->lanes[slot];
    } while (!*lanes);
    return true;
}

/* With fewer cells for each thread, the threads are kept busier by each taking a part of one. */
enum { CELLS_PER_THREAD = 4 };

typedef struct CellJobs {
    const Binner *binner;
    const CellWork *work;
    Canvas screen;
    uint32_t first_column, first_row, columns; /* of the cells that are selected */
} CellJobs;

static uint32_t cell_of_job(const CellJobs *jobs, uint32_t index) {
    return (jobs->first_row + index / jobs->columns) * jobs->work->cells.columns +
           jobs->first_column + index % jobs->columns;
}

/* Returns how many cells the extent touches. */
static uint32_t select_cells(CellJobs *jobs, Box extent) {
    const Grid *grid = &jobs->work->cells;
    jobs->first_column = (uint32_t)extent.left / grid->cell_width;
    jobs->first_row = (uint32_t)extent.top / grid->cell_height;
    jobs->columns = (uint32_t)extent.right / grid->cell_width - jobs->first_column + 1;
    return jobs->columns * ((uint32_t)extent.bottom / grid->cell_height - jobs->first_row + 1);
}

static CellVisit first_visit(const CellJobs *jobs, uint32_t cell, uint32_t part,
                             const Canvas *canvas) {
    return (CellVisit){jobs->binner, jobs->binner->batches,
                       canvas,       grid_cell(&jobs->work->cells, cell),
                       cell,         part};
}

static void draw_ready_batches(const CellJobs *jobs, Worker *worker, CellVisit visit) {
    for (; visit.batch < jobs->binner->batches + jobs->binner->batch_count; visit.batch++) {
        if (boxes_overlap(visit.batch->extent, visit.box))
            jobs->work->draw(jobs->work->backend, worker, &visit);
    }
}

static void draw_on_own_canvas(void *data, Worker *worker, uint32_t cell, Canvas canvas) {
    draw_ready_batches(data, worker, first_visit(data, cell, ALL_PARTS, &canvas));
}

static void draw_part_on_screen(void *data, uint32_t index, uint32_t thread) {
    const CellJobs *jobs = data;
    const uint32_t parts = jobs->work->parts;
    draw_ready_batches(
        jobs, pass_worker(jobs->binner->geometry.pass, thread),
        first_visit(jobs, cell_of_job(jobs, index / parts), index % parts, &jobs->screen));
}

static void draw_cell_by_cell(CellJobs *jobs) {
    const Binner *binner = jobs->binner;
    Box extent = EMPTY_BOX;
    for (uint32_t i = 0; i < binner->batch_count; i++)
        extent = box_union(extent, binner->batches[i].extent);
    pass_run_jobs(binner->geometry.pass, (Jobs){draw_part_on_screen, jobs,
                                                select_cells(jobs, extent) * jobs->work->parts});
}

static void draw_batch_by_batch(CellJobs *jobs) {
    const Binner *binner = jobs->binner;
    for (const BinBatch *batch = binner->batches; batch < binner->batches + binner->batch_count;
         batch++) {
        for (uint32_t i = 0, count = select_cells(jobs, batch->extent); i < count; i++) {
            const uint32_t turn = binner->ping_pong && batch->number % 2 == 0 ? count - 1 - i : i;
            CellVisit visit = first_visit(jobs, cell_of_job(jobs, turn), ALL_PARTS, &jobs->screen);
            visit.batch = batch;
            jobs->work->draw(jobs->work->backend, pass_worker(binner->geometry.pass, 0), &visit);
        }
    }
}

/* Whether each cell can go through all the pass's batches, which are ready, on a canvas of its own,
   and be stored while it is still in the host's cache. */
static bool finishes_cells_at_once(const Binner *binner, const CellWork *work) {
    const Pass *pass = binner->geometry.pass;
    /* A model codes pixels as they leave its L2, which may be long after their cell. */
    return !pass_is_modeled(pass) && !binner->unbinned && binner_is_finished(binner) &&
           (binner->batch_count == 1 || !pass->in_order) &&
           (work->parts == 1 || grid_count(&work->cells) >= CELLS_PER_THREAD * pass->threads);
}

void cells_run(Binner *binner, const CellWork *work) {
    Pass *pass = binner->geometry.pass;
    CellJobs jobs = {.binner = binner, .work = work};
    bool ready = binner_next(binner);
    if (ready && finishes_cells_at_once(binner, work)) {
        if (workers_reserve(pass,
                            canvas_bytes(pass, work->cells.cell_width, work->cells.cell_height),
                            work->backend_bytes))
            canvas_run_cells(pass, &work->cells, draw_on_own_canvas, &jobs);
        return;
    }
    if (!workers_reserve(pass, 0, work->backend_bytes) || !canvas_begin_screen(pass, &jobs.screen))
        return;
    for (; ready; ready = binner_next(binner))
        (pass->in_order ? draw_batch_by_batch : draw_cell_by_cell)(&jobs);
    canvas_store_all(pass, &jobs.screen);
}
