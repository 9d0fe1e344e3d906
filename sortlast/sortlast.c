#include "sortlast/sortlast.h"

#include "raster/batches.h"

enum { WAVE_UNITS = 256, WARP_QUADS = 8, HOST_BAND_ROWS = 256 };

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

static void run_engine(Worker *worker, const Packet *packet, uint64_t lanes, uint32_t engine) {
    uint64_t quads_before = worker->counters[TW_COUNTER_QUADS_SHADED];
    worker->target.engine = (uint8_t)engine;
    fragments_rasterize(worker, packet, lanes);
    fragments_drain(worker);
    worker->counters[engine_counter(TW_COUNTER_ENGINE0_QUADS, engine)] +=
        worker->counters[TW_COUNTER_QUADS_SHADED] - quads_before;
}

/* Runs triangles that end at a join, on one engine or on all, in each cell that they touch. */
static void run_round(const SortLast *sort, Worker *worker, const Packet *packet, uint64_t lanes,
                      Box box, uint32_t part) {
    const Route *route = packet->route;
    const int32_t band_rows = (int32_t)sort->cells.cell_height;
    for (uint32_t engine = 0; engine < sort->crossbar.engines; engine++) {
        uint64_t sent = lanes & route->lanes[engine];
        if (!sent || (part != ALL_PARTS && part != engine)) continue;
        for (int32_t top = box.top; top <= box.bottom; top += band_rows) {
            Box band =
                box_from_ends(box.left, top, box.right, min_int(top + band_rows - 1, box.bottom));
            uint64_t inside = band_rows >= (int32_t)box_height(box)
                                  ? sent
                                  : sent & worker->pass->kernels->lanes_overlapping(packet, band);
            worker->target.region = band;
            if (inside) run_engine(worker, packet, inside, engine);
        }
    }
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
    const Packet *packet;
    uint64_t lanes;
    for (uint32_t cursor = batch->first;
         batch_next_packet(&sort->batcher, batch, box, &cursor, &packet, &lanes);) {
        const Route *route = packet->route;
        while (lanes) {
            uint64_t joins = route->joins & ~((lanes & -lanes) - 1);
            uint64_t round = lanes & (joins ^ (joins - 1));
            run_round(sort, worker, packet, round, box, part);
            lanes &= ~round;
        }
    }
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
