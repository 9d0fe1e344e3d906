#include "sortlast/sortlast.h"

#include "raster/binner.h"

enum { ROUND_UNITS = 256, WARP_QUADS = 8, HOST_BAND_ROWS = 256, PHASE_PACKETS = 16 };
enum { CELLS_PER_THREAD = 4 };

typedef struct SortLast {
    Binner binner;
    Crossbar crossbar;
    /* Cache tiles. Without tiled caching they are bands that only share the work among threads. */
    Grid cells;
    Canvas screen_canvas;
} SortLast;

/* The largest power of two of pixels that fits the budget, wider than tall. */
static Grid cache_tiles(const Pass *pass) {
    uint32_t pixel_bytes = max_uint(pass->pixel_bytes, 1) * pass->pattern->count;
    uint32_t bits = floor_log2(
        max_uint(pass_setting(pass, TW_SETTING_CACHE_TILE_KIB) * 1024 / pixel_bytes, TILE_PIXELS));
    return grid_over(pass->screen, 1U << (bits + 1) / 2, 1U << bits / 2);
}

/* Triangles that the engines work on side by side. It ends at a join. */
typedef struct Phase {
    uint32_t count;
    const Packet *packets[PHASE_PACKETS];
    uint64_t lanes[PHASE_PACKETS];
} Phase;

static void run_engine(Worker *worker, const Phase *phase, uint32_t engine, Box region,
                       bool is_whole_box) {
    const uint64_t quads_before = worker->counters[TW_COUNTER_QUADS_SHADED];
    worker->target.engine = (uint8_t)engine;
    worker->target.region = region;
    for (uint32_t i = 0; i < phase->count; i++) {
        const Packet *packet = phase->packets[i];
        uint64_t sent = phase->lanes[i] & ((const Route *)packet->route)->lanes[engine];
        if (sent && !is_whole_box) sent &= worker->pass->kernels->lanes_overlapping(packet, region);
        if (sent) fragments_rasterize(worker, packet, sent);
    }
    fragments_drain(worker);
    worker->counters[engine_counter(TW_COUNTER_ENGINE0_QUADS, engine)] +=
        worker->counters[TW_COUNTER_QUADS_SHADED] - quads_before;
}

/* On one engine or on all, in each cell of the box. */
static void run_phase(const SortLast *sort, Worker *worker, Phase *phase, Box box, uint32_t part) {
    const int32_t band_rows = (int32_t)sort->cells.cell_height;
    for (uint32_t engine = 0; phase->count && engine < sort->crossbar.engines; engine++) {
        if (part != ALL_PARTS && part != engine) continue;
        for (int32_t top = box.top; top <= box.bottom; top += band_rows) {
            Box band =
                box_from_ends(box.left, top, box.right, min_int(top + band_rows - 1, box.bottom));
            run_engine(worker, phase, engine, band, band_rows >= (int32_t)box_height(box));
        }
    }
    phase->count = 0;
}

static void run_bin_batch(const SortLast *sort, Worker *worker, const BinBatch *batch, Box box,
                          uint32_t bin, uint32_t part, Canvas canvas) {
    worker->target = (Target){
        .canvas = canvas,
        .owners = sort->crossbar.owners,
        .hierarchical_z = pass_setting(worker->pass, TW_SETTING_ZCULL) ? HIZ_ZCULL : HIZ_OFF,
        .warp_quads = WARP_QUADS,
        .bin_batch = batch->number,
        .bin = bin,
    };
    /* Without a bin buffer to replay, a packet goes on to the engines as it comes. */
    const uint32_t longest = sort->binner.unbinned ? 1 : PHASE_PACKETS;
    Phase phase = {0};
    const Packet *packet;
    uint64_t lanes;
    for (uint32_t cursor = batch->first;
         binner_next_packet(&sort->binner, batch, box, &cursor, &packet, &lanes);) {
        const Route *route = packet->route;
        while (lanes) {
            /* These are the joins that can end this phase. From a bin buffer only the triangles in
               this cache tile are replayed, so only they count. Without one, the box is merely a
               host thread's band, which must not change the order, so every join from the first
               remaining lane on counts. `lanes & -lanes` is that lane's bit. */
            const uint64_t joins =
                route->joins & (sort->binner.unbinned ? ~((lanes & -lanes) - 1) : lanes);
            phase.packets[phase.count] = packet;
            /* `joins ^ (joins - 1)` is every lane up to and including the first join, or all lanes
               if there is none. */
            phase.lanes[phase.count] = lanes & (joins ^ (joins - 1));
            lanes &= ~phase.lanes[phase.count++];
            if (joins || phase.count == longest) run_phase(sort, worker, &phase, box, part);
        }
    }
    run_phase(sort, worker, &phase, box, part);
}

static void run_cell(void *backend, Worker *worker, const BinBatch *batch, uint32_t cell,
                     uint32_t part) {
    const SortLast *sort = backend;
    run_bin_batch(sort, worker, batch, grid_cell(&sort->cells, cell),
                  sort->binner.unbinned ? 0 : cell + 1, part, sort->screen_canvas);
}

/* When the whole pass is ready, a cache tile goes through its batches and is stored while it is
   still in the host's cache. */
static void run_cell_in_cache(void *backend, Worker *worker, uint32_t cell, Canvas canvas) {
    const SortLast *sort = backend;
    for (uint32_t i = 0; i < sort->binner.batch_count; i++)
        run_bin_batch(sort, worker, &sort->binner.batches[i], grid_cell(&sort->cells, cell),
                      cell + 1, ALL_PARTS, canvas);
}

void sortlast_run(Pass *pass, bool tiled_caching) {
    SortLast sort = {
        .binner = {.geometry = {.pass = pass, .route = crossbar_route, .backend = &sort.crossbar},
                   .round_units = ROUND_UNITS,
                   .unbinned = !tiled_caching},
        .cells = tiled_caching ? cache_tiles(pass)
                               : grid_over(pass->screen, box_width(pass->screen), HOST_BAND_ROWS),
    };
    if (tiled_caching) {
        sort.binner.limits.amount[LOAD_PRIMITIVES] =
            pass_setting(pass, TW_SETTING_BATCH_PRIMITIVES);
        sort.binner.limits.amount[LOAD_BYTES] =
            (uint64_t)pass_setting(pass, TW_SETTING_BIN_BUFFER_KIB) * 1024;
    }
    if (!crossbar_init(&sort.crossbar, pass)) return;
    bool ready = binner_next(&sort.binner);
    /* With few cache tiles, the threads are kept busier by each taking one engine's share of one.
     */
    if (ready && tiled_caching && binner_has_whole_pass(&sort.binner) &&
        grid_count(&sort.cells) >= CELLS_PER_THREAD * pass->threads) {
        if (workers_reserve(pass, canvas_bytes(pass, sort.cells.cell_width, sort.cells.cell_height),
                            0))
            canvas_run_cells(pass, &sort.cells, run_cell_in_cache, &sort);
        return;
    }
    if (!canvas_begin_screen(pass, &sort.screen_canvas)) return;
    for (; ready; ready = binner_next(&sort.binner)) {
        if (!tiled_caching && pass_is_serial(pass)) {
            run_bin_batch(&sort, pass_worker(pass, 0), sort.binner.batches, pass->screen, 0,
                          ALL_PARTS, sort.screen_canvas);
        } else {
            binner_visit_cells(&sort.binner, &sort.cells, sort.crossbar.engines, run_cell, &sort);
        }
    }
    canvas_store_all(pass, &sort.screen_canvas);
}
