#include "sortlast/sortlast.h"

#include "raster/cells.h"

enum { ROUND_UNITS = 256, WARP_QUADS = 8, HOST_BAND_ROWS = 256, PHASE_PACKETS = 16 };

typedef struct SortLast {
    Binner binner;
    Crossbar crossbar;
    /* Cache tiles. Without tiled caching they are bands that only share the work among threads. */
    Grid cells;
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

static void run_cell(void *backend, Worker *worker, const CellVisit *visit) {
    const SortLast *sort = backend;
    const Box box = visit->box;
    const uint32_t part = visit->part;
    worker->target = (Target){
        .canvas = *visit->canvas,
        .owners = sort->crossbar.owners,
        .hierarchical_z = pass_setting(worker->pass, TW_SETTING_ZCULL) ? HIZ_ZCULL : HIZ_OFF,
        .warp_quads = WARP_QUADS,
        .bin_batch = visit->batch->number,
        .bin = sort->binner.unbinned ? 0 : visit->cell + 1,
    };
    /* Without a bin buffer to replay, a packet goes on to the engines as it comes. */
    const uint32_t longest = sort->binner.unbinned ? 1 : PHASE_PACKETS;
    Phase phase = {0};
    const Packet *packet;
    uint64_t lanes;
    for (PacketReader reader = packet_reader(visit);
         packet_reader_next(&reader, &packet, &lanes);) {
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
    /* In the modeled order nothing divides the screen, unless tiled caching does. */
    const Grid cells =
        tiled_caching || !pass->in_order
            ? sort.cells
            : grid_over(pass->screen, box_width(pass->screen), box_height(pass->screen));
    cells_run(&sort.binner, &(CellWork){.cells = cells,
                                        .parts = sort.crossbar.engines,
                                        .draw = run_cell,
                                        .backend = &sort});
}
