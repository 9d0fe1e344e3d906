#include "tiler/tiler.h"

#include "raster/events.h"
#include "raster/geometry.h"
#include "tiler/lists.h"
#include "tiler/tile.h"

enum { SMALLEST_TILE_PIXELS = 16, PREFETCHED_RUNS = 512 };

/* It lives in the pass's backend_space, followed by the heads of the lists. */
typedef struct Tiler {
    Pass *pass;
    PolygonLists lists;
    Elimination elimination;
    Grid regions; /* a thread takes neighboring tiles together, for its own caches' sake */
    uint32_t tile_width, tile_height;
    /* Without pixel local storage each step is a pass of its own, and pixels wait here between. */
    Canvas screen_canvas;
    bool reloads, spills;
    bool side_by_side; /* nothing in the pass needs its tiles to be drawn one after another */
} Tiler;

/* The tile halves until its color fits tile memory: 16x16, 16x8, 8x8, 8x4, 4x4. There, a format
   narrower than 32 bits still takes 32. */
static void choose_tile(Tiler *tiler) {
    const Pass *pass = tiler->pass;
    uint32_t pixel_bytes = pass->color_planes * 4 * pass->pattern->count, pixels = TILE_PIXELS;
    while (pixels > SMALLEST_TILE_PIXELS &&
           pixels * pixel_bytes > pass_setting(pass, TW_SETTING_TILE_BUDGET))
        pixels /= 2;
    tiler->tile_height = 1U << floor_log2(pixels) / 2;
    tiler->tile_width = pixels / tiler->tile_height;
}

static void copy_between_steps(Worker *worker, const Canvas *from, const Canvas *to, Box tile) {
    uint32_t pixel_bytes = worker->pass->pixel_bytes * worker->pass->pattern->count;
    canvas_copy(from, to, tile);
    ANNOUNCE(worker->pass, tile_spilled, tile, from == &worker->target.canvas);
    worker_count_at(worker, TW_COUNTER_TILE_SPILL_BYTES, box_corner(tile),
                    box_width(tile) * box_height(tile) * pixel_bytes);
}

typedef struct RegionRuns {
    const ListRun *runs;
    uint32_t count, tiles; /* the second has a bit for each tile that any run reaches */
} RegionRuns;

/* Triangles from a bin that is larger than the tile may only be `near` it. */
static void draw_lanes(Worker *worker, const Packet *packet, uint64_t lanes, uint64_t near,
                       Box tile) {
    if (near) lanes &= ~near | worker->pass->kernels->lanes_overlapping(packet, tile);
    if (!lanes) return;
    if (LISTENS(worker->pass, triangle_read)) announce_triangles(worker->pass, packet, lanes);
    fragments_rasterize(worker, packet, lanes);
}

/* `place` is the bit of the 16x16 tile among the region's. */
static void draw_lists(Worker *worker, RegionRuns region, uint32_t place, Box tile) {
    const bool fills_bin = box_width(tile) * box_height(tile) == TILE_PIXELS;
    const Packet *packet = NULL;
    uint64_t lanes = 0, near = 0;
    for (uint32_t first = 0; first < region.count; first += 64) {
        uint64_t here = 0;
        for (uint32_t i = min_uint(region.count - first, 64); i-- > 0;)
            here = here << 1 | ((region.runs[first + i].tiles & place) != 0);
        EACH_BIT (i, here) {
            const ListRun *run = &region.runs[first + i];
            if (run->packet != packet) {
                draw_lanes(worker, packet, lanes, near, tile);
                packet = run->packet;
                lanes = near = 0;
            }
            lanes |= run->lanes;
            near |= run->level == 0 && fills_bin ? 0 : run->lanes;
        }
    }
    draw_lanes(worker, packet, lanes, near, tile);
    fragments_drain(worker);
}

static void label_level(Worker *worker, RegionRuns region, uint32_t place, Box tile) {
    uint32_t triangles[TILER_LEVELS + 1] = {0}, label = 0;
    for (const ListRun *run = region.runs; run < region.runs + region.count; run++) {
        if (!(run->tiles & place)) continue;
        triangles[run->level + 1] +=
            count_bits(run->lanes & worker->pass->kernels->lanes_overlapping(run->packet, tile));
    }
    for (uint32_t level = 1; level <= TILER_LEVELS; level++)
        label = triangles[level] > triangles[label] ? level : label;
    if (label) worker_tile(worker, box_corner(tile))[TW_COUNTER_TILER_LEVEL] = label;
}

static void render_tile(const Tiler *tiler, Worker *worker, RegionRuns region, uint32_t place,
                        Box tile) {
    const Pass *pass = tiler->pass;
    uint64_t inputs = composition_signature(&tiler->elimination, pass, tile);
    if (tile_is_composed(&tiler->elimination, tile, inputs)) {
        if (!tiler->spills)
            worker_count_at(worker, TW_COUNTER_TILES_NOT_COMPOSED, box_corner(tile), 1);
        return;
    }
    /* Every tile has the same canvas, in tile memory. */
    worker->target.canvas.bounds = worker->target.region = tile;
    *worker->target.canvas.opened = false;
    ANNOUNCE(pass, tile_begins, tile, !tiler->reloads);
    const Canvas *on_chip = &worker->target.canvas;
    if (tiler->reloads || tiler->spills) pass->kernels->open_tile(worker, tile.left, tile.top);
    if (tiler->reloads) copy_between_steps(worker, &tiler->screen_canvas, on_chip, tile);
    if (region.tiles & place) draw_lists(worker, region, place, tile);
    if (tiler->spills) {
        copy_between_steps(worker, on_chip, &tiler->screen_canvas, tile);
    } else {
        tile_write_back(&tiler->elimination, worker, tile, inputs);
    }
}

/* Leaves one run for each packet, with its triangles in the box. Returns false if drawing them
   together could count anything else than drawing tile after tile. That is so for the early tests
   of a draw with late Z, which see the depths from before their run of triangles, and where the
   host's queue could fill. */
static bool narrow_to_box(const Kernels *kernels, ListRun *runs, uint32_t *count, Box box) {
    enum { PACKETS_AHEAD = 8 };
    uint32_t most_entries = 1, kept = 0;
    for (uint32_t i = 0, fetched = 0; i < *count;) {
        for (; fetched < min_uint(i + PACKETS_AHEAD, *count); fetched++)
            packet_prefetch(runs[fetched].packet, runs[fetched].packet_count);
        const Packet *packet = runs[i].packet;
        if (packet->draw->role & ROLE_LATE_Z || packet->draw->shades_first) return false;
        uint64_t lanes = 0;
        for (; i < *count && runs[i].packet == packet; i++) lanes |= runs[i].lanes;
        lanes &= kernels->lanes_overlapping(packet, box);
        most_entries += kernels->cells_under_boxes(packet, lanes, box, 2);
        if (most_entries > QUEUE_CAPACITY) return false;
        runs[kept] = (ListRun){.packet = packet, .lanes = lanes};
        kept += lanes != 0;
    }
    *count = kept;
    return true;
}

/* Draws a region's tiles side by side, as 16 cores would. The host then sets a triangle up once for
   all of them, and fills the shader's batches from several. Each tile meets the same quads in the
   same order as it would alone. Returns false, having drawn nothing, if they must go one by one.
   `space` holds twice as many runs as the region has. */
static bool draw_side_by_side(Worker *worker, RegionRuns region, Box box, ListRun *space) {
    enum { PACKETS_AHEAD = 2 };
    uint32_t count = lists_join(region.runs, region.count, space);
    ListRun *runs = lists_sort(space, space + count, count);
    if (!narrow_to_box(worker->pass->kernels, runs, &count, box)) return false;
    worker->target.canvas = canvas_begin(worker->pass, worker->canvas_space.data, box);
    worker->target.region = box;
    for (uint32_t i = 0, fetched = 0; i < count; i++) {
        for (; fetched < min_uint(i + PACKETS_AHEAD, count); fetched++)
            packet_prefetch_vertices(runs[fetched].packet, runs[fetched].lanes);
        fragments_rasterize(worker, runs[i].packet, runs[i].lanes);
    }
    fragments_drain(worker);
    return true;
}

/* Readies a region's runs for drawing tile after tile. */
static RegionRuns sort_region(ListRun *runs, uint32_t count) {
    RegionRuns region = {lists_sort(runs, runs + count, count), count, 0};
    for (uint32_t i = 0; i < count; i++) {
        const ListRun *run = &region.runs[i];
        region.tiles |= run->tiles;
        if (i < PREFETCHED_RUNS && (i == 0 || run->packet != run[-1].packet))
            packet_prefetch(run->packet, run->packet_count);
    }
    return region;
}

static void render_region(void *data, uint32_t index, uint32_t thread) {
    const Tiler *tiler = data;
    Worker *worker = pass_worker(tiler->pass, thread);
    const Box box = grid_cell(&tiler->regions, index);
    worker->target = (Target){
        .canvas = canvas_begin(tiler->pass, worker->canvas_space.data,
                               box_at(0, 0, TILE_SIZE, TILE_SIZE)),
        .hierarchical_z =
            pass_setting(tiler->pass, TW_SETTING_PATCH_DEPTH_TEST) ? HIZ_ZCULL : HIZ_OFF,
        .warp_quads = 1,
        .drop_hidden =
            pass_setting(tiler->pass, TW_SETTING_FORWARD_PIXEL_KILL) ? tile_kill_hidden : NULL,
        .drops_once = true,
    };
    elimination_prefetch(&tiler->elimination, box);
    ListRun *runs = worker->backend_space.data;
    RegionRuns region = {runs, lists_gather(&tiler->lists, box, runs), 0};
    const bool drawn = tiler->side_by_side && !worker->observed &&
                       draw_side_by_side(worker, region, box, runs + region.count);
    if (!drawn) region = sort_region(runs, region.count);
    EACH_BIT (place, cells_in_box(box, box.left, box.top, 4)) {
        uint32_t left = (uint32_t)(box.left + MORTON_X[place] * TILE_SIZE);
        uint32_t top = (uint32_t)(box.top + MORTON_Y[place] * TILE_SIZE);
        if (worker->tiles)
            label_level(worker, region, 1U << place, box_at(left, top, TILE_SIZE, TILE_SIZE));
        for (uint32_t y = top; y < top + TILE_SIZE; y += tiler->tile_height) {
            for (uint32_t x = left; x < left + TILE_SIZE; x += tiler->tile_width) {
                Box tile =
                    box_intersection(box, box_at(x, y, tiler->tile_width, tiler->tile_height));
                if (box_is_empty(box_intersection(tile, tiler->pass->area))) continue;
                if (drawn) {
                    tile_write_back(&tiler->elimination, worker, tile, 0);
                } else {
                    render_tile(tiler, worker, region, 1U << place, tile);
                }
            }
        }
    }
    tiler->pass->kernels->finish_writes();
}

static Jobs tile_jobs(Pass *pass) {
    Tiler *tiler = pass->backend_space.data;
    elimination_start(&tiler->elimination, pass);
    tiler->side_by_side &= !tiler->elimination.composes;
    return (Jobs){render_region, tiler, grid_count(&tiler->regions)};
}

void tiler_finish(Pass *pass) {
    pass_run_jobs(pass, tile_jobs(pass));
    pass_conclude(pass);
}

/* Bins all geometry of some steps. Returns whether their tiles can be rendered. */
static bool bin_steps(Tiler *tiler, uint32_t first, uint32_t end, Jobs alongside) {
    Pass *pass = tiler->pass;
    Geometry geometry = {.pass = pass,
                         .culls_before_varyings = true,
                         .keeps_packets = true,
                         .route = lists_add,
                         .backend = &tiler->lists,
                         .alongside = alongside};
    lists_init(&tiler->lists, pass, tiler + 1);
    geometry_select_steps(&geometry, first, end);
    ANNOUNCE_PLAIN(pass, binning_begins);
    geometry_run_round(&geometry, UINT32_MAX);
    ANNOUNCE_PLAIN(pass, binning_ends);
    const uint32_t side = tiler->side_by_side ? REGION_SIZE : TILE_SIZE;
    return !pass->out_of_memory &&
           workers_reserve(pass, canvas_bytes(pass, side, side),
                           (3 * tiler->lists.node_count + 1) * sizeof(ListRun));
}

static Tiler *prepare(Pass *pass, bool spills_tiles) {
    if (!pass_reserve(pass, &pass->backend_space, sizeof(Tiler) + lists_bytes(pass), 0))
        return NULL;
    Tiler *tiler = pass->backend_space.data;
    *tiler = (Tiler){.pass = pass, .regions = grid_over(pass->screen, REGION_SIZE, REGION_SIZE)};
    choose_tile(tiler);
    /* What the patch test rejects depends on how many triangles the host tests at a time. */
    tiler->side_by_side = !pass_setting(pass, TW_SETTING_PATCH_DEPTH_TEST) && !pass->listener &&
                          !pass->in_order && !spills_tiles &&
                          tiler->tile_width * tiler->tile_height == TILE_PIXELS;
    if (spills_tiles && !canvas_begin_screen(pass, &tiler->screen_canvas)) return NULL;
    return elimination_prepare(&tiler->elimination, pass, tiler->tile_width * tiler->tile_height)
               ? tiler
               : NULL;
}

bool tiler_submit(Pass *pass, Pass *earlier) {
    const bool spills_tiles = pass_spills_tiles(pass);
    Tiler *tiler = prepare(pass, spills_tiles);
    if (earlier && (!tiler || spills_tiles || pass->in_order || earlier->in_order)) {
        tiler_finish(earlier);
        earlier = NULL;
    }
    if (!tiler) return false;
    if (!spills_tiles) {
        const bool binned =
            bin_steps(tiler, 0, pass->step_count, earlier ? tile_jobs(earlier) : (Jobs){0});
        if (earlier) pass_conclude(earlier);
        return binned;
    }
    for (uint32_t step = 0;; step++) {
        tiler->reloads = step > 0;
        tiler->spills = step + 1 < pass->step_count;
        if (!bin_steps(tiler, step, step + 1, (Jobs){0})) return false;
        if (!tiler->spills) return true;
        pass_run_jobs(pass, tile_jobs(pass));
        arena_release_before(&pass->arena, UINT32_MAX);
    }
}
