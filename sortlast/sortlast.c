#include "sortlast/sortlast.h"

#include "raster/batches.h"

enum { WAVE_UNITS = 256, WARP_QUADS = 8, HOST_BAND_ROWS = 256, ROUND_PACKETS = 16 };

typedef struct SortLast {
    Batcher batcher;
    Crossbar crossbar;
    /* Cache tiles. Without tiled caching they are bands that only share the work among threads. */
    Grid cells;
    Canvas memory;
} SortLast;

/* The largest power of two of pixels that fits the budget, wider than tall. */
static Grid cache_tiles(const Pass *pass) {
    uint32_t pixel_bytes = pass->plane_count * (uint32_t)sizeof(uint32_t) * pass->pattern->count;
    uint32_t bits = floor_log2(
        max_uint(pass_setting(pass, TW_SETTING_CACHE_TILE_KIB) * 1024 / pixel_bytes, TILE_PIXELS));
    return grid_over(pass->screen, 1U << (bits + 1) / 2, 1U << bits / 2);
}

/* Triangles that the engines work on side by side. It ends at a join. */
typedef struct Round {
    uint32_t count;
    const Packet *packets[ROUND_PACKETS];
    uint64_t lanes[ROUND_PACKETS];
} Round;

static void run_engine(Worker *worker, const Round *round, uint32_t engine, Box region,
                       bool is_whole_box) {
    const uint64_t quads_before = worker->counters[TW_COUNTER_QUADS_SHADED];
    worker->target.engine = (uint8_t)engine;
    worker->target.region = region;
    for (uint32_t i = 0; i < round->count; i++) {
        const Packet *packet = round->packets[i];
        uint64_t sent = round->lanes[i] & ((const Route *)packet->route)->lanes[engine];
        if (sent && !is_whole_box) sent &= worker->pass->kernels->lanes_overlapping(packet, region);
        if (sent) fragments_rasterize(worker, packet, sent);
    }
    fragments_drain(worker);
    worker->counters[engine_counter(TW_COUNTER_ENGINE0_QUADS, engine)] +=
        worker->counters[TW_COUNTER_QUADS_SHADED] - quads_before;
}

/* On one engine or on all, in each cell of the box. */
static void run_round(const SortLast *sort, Worker *worker, Round *round, Box box, uint32_t part) {
    const int32_t band_rows = (int32_t)sort->cells.cell_height;
    for (uint32_t engine = 0; round->count && engine < sort->crossbar.engines; engine++) {
        if (part != ALL_PARTS && part != engine) continue;
        for (int32_t top = box.top; top <= box.bottom; top += band_rows) {
            Box band =
                box_from_ends(box.left, top, box.right, min_int(top + band_rows - 1, box.bottom));
            run_engine(worker, round, engine, band, band_rows >= (int32_t)box_height(box));
        }
    }
    round->count = 0;
}

static void run_batch_in(const SortLast *sort, Worker *worker, const Batch *batch, Box box,
                         uint32_t bin, uint32_t part) {
    worker->target = (Target){
        .canvas = sort->memory,
        .owners = sort->crossbar.owners,
        .hierarchical_z = pass_setting(worker->pass, TW_SETTING_ZCULL) ? HIZ_ZCULL : HIZ_OFF,
        .warp_quads = WARP_QUADS,
        .batch = batch->number,
        .bin = bin,
    };
    /* Without a bin buffer to replay, a packet goes on to the engines as it comes. */
    const uint32_t longest = sort->batcher.unbinned ? 1 : ROUND_PACKETS;
    Round round = {0};
    const Packet *packet;
    uint64_t lanes;
    for (uint32_t cursor = batch->first;
         batch_next_packet(&sort->batcher, batch, box, &cursor, &packet, &lanes);) {
        const Route *route = packet->route;
        while (lanes) {
            const uint64_t joins =
                route->joins & (sort->batcher.unbinned ? ~((lanes & -lanes) - 1) : lanes);
            round.packets[round.count] = packet;
            round.lanes[round.count] = lanes & (joins ^ (joins - 1));
            lanes &= ~round.lanes[round.count++];
            if (joins || round.count == longest) run_round(sort, worker, &round, box, part);
        }
    }
    run_round(sort, worker, &round, box, part);
}

static void run_cell(void *backend, Worker *worker, const Batch *batch, uint32_t cell,
                     uint32_t part) {
    const SortLast *sort = backend;
    run_batch_in(sort, worker, batch, grid_cell(&sort->cells, cell),
                 sort->batcher.unbinned ? 0 : cell + 1, part);
}

void sortlast_run(Pass *pass, bool tiled_caching) {
    SortLast sort = {
        .batcher = {.geometry = {.pass = pass, .route = crossbar_route, .backend = &sort.crossbar},
                    .wave_units = WAVE_UNITS,
                    .unbinned = !tiled_caching},
        .cells = tiled_caching ? cache_tiles(pass)
                               : grid_over(pass->screen, box_width(pass->screen), HOST_BAND_ROWS),
    };
    if (tiled_caching) {
        sort.batcher.limits.amount[BATCH_PRIMITIVES] =
            pass_setting(pass, TW_SETTING_BATCH_PRIMITIVES);
        sort.batcher.limits.amount[BATCH_BYTES] =
            (uint64_t)pass_setting(pass, TW_SETTING_BIN_BUFFER_KIB) * 1024;
    }
    if (!crossbar_init(&sort.crossbar, pass) || !canvas_begin_in_memory(pass, &sort.memory)) return;
    while (batcher_next(&sort.batcher)) {
        if (!tiled_caching && pass_is_serial(pass)) {
            run_batch_in(&sort, pass_worker(pass, 0), sort.batcher.batches, pass->screen, 0,
                         ALL_PARTS);
        } else {
            batcher_visit_cells(&sort.batcher, &sort.cells, sort.crossbar.engines, run_cell, &sort);
        }
    }
    canvas_store_all(pass, &sort.memory);
}
