#include "raster/canvas.h"

#include "raster/events.h"
#include "raster/kernels.h"
#include "tilewright/context.h"

static size_t block_words(const Pass *pass) {
    return (size_t)pass->plane_count * pass->pattern->count * BLOCK_PIXELS;
}

size_t canvas_bytes(const Pass *pass, uint32_t width, uint32_t height) {
    size_t block_bytes = block_words(pass) * sizeof(uint32_t) + sizeof(float) + sizeof(uint16_t);
    const uint64_t bytes = (uint64_t)divide_up(width, TILE_SIZE) * divide_up(height, TILE_SIZE) *
                           (TILE_BLOCKS * block_bytes + 1);
    /* In a browser a size has 32 bits, and this one then fails to be allocated. */
    return bytes < PTRDIFF_MAX ? (size_t)bytes : PTRDIFF_MAX;
}

Canvas canvas_begin(const Pass *pass, void *space, Box bounds) {
    Canvas canvas = {
        .bounds = bounds,
        .columns = divide_up(box_width(bounds), TILE_SIZE),
        .block_words = (uint32_t)block_words(pass),
        .words = space,
    };
    uint32_t tiles = canvas.columns * divide_up(box_height(bounds), TILE_SIZE);
    canvas.farthest = (float *)canvas_block(&canvas, tiles * TILE_BLOCKS);
    canvas.covered = (uint16_t *)(canvas.farthest + tiles * TILE_BLOCKS);
    canvas.opened = (uint8_t *)(canvas.covered + tiles * TILE_BLOCKS);
    memset(canvas.opened, 0, tiles);
    return canvas;
}

bool canvas_begin_screen(Pass *pass, Canvas *canvas) {
    size_t bytes = canvas_bytes(pass, box_width(pass->screen), box_height(pass->screen));
    if (!pass_reserve(pass, &pass->canvas_space, bytes, 0)) return false;
    *canvas = canvas_begin(pass, pass->canvas_space.data, pass->screen);
    ANNOUNCE(pass, screen_canvas_begins, canvas);
    return true;
}

void canvas_read_block(const Canvas *canvas, int32_t x, int32_t y, uint32_t layer, uint32_t *tile) {
    const uint32_t column = (uint32_t)x % TILE_SIZE, row = (uint32_t)y % TILE_SIZE;
    const uint32_t block = canvas_tile(canvas, x, y) * TILE_BLOCKS +
                           morton_index(column / BLOCK_SIZE, row / BLOCK_SIZE);
    const uint32_t *pixels = canvas_block(canvas, block) + layer * BLOCK_PIXELS;
    uint32_t *corner = tile + row * TILE_SIZE + column;
    for (uint32_t i = 0; i < BLOCK_PIXELS; i++)
        corner[MORTON_Y[i] * TILE_SIZE + MORTON_X[i]] = pixels[i];
}

void canvas_copy(const Canvas *from, const Canvas *to, Box box) {
    uint32_t source = canvas_tile(from, box.left, box.top) * TILE_BLOCKS;
    uint32_t destination = canvas_tile(to, box.left, box.top) * TILE_BLOCKS;
    EACH_BIT (block, cells_in_box(box, box.left & -TILE_SIZE, box.top & -TILE_SIZE, 2)) {
        memcpy(canvas_block(to, destination + (uint32_t)block),
               canvas_block(from, source + (uint32_t)block), from->block_words * sizeof(uint32_t));
        to->covered[destination + block] = from->covered[source + block];
        to->farthest[destination + block] = from->farthest[source + block];
    }
}

void canvas_count_coverage(Worker *worker, Box box) {
    const Canvas *canvas = &worker->target.canvas;
    uint32_t tile = canvas_tile(canvas, box.left, box.top);
    if (!canvas->opened[tile]) return;
    uint32_t pixels = worker->pass->kernels->count_pixels(canvas->covered + tile * TILE_BLOCKS);
    worker_count_at(worker, TW_COUNTER_PIXELS_COVERED, box_corner(box), pixels);
}

static void store_sample(Worker *worker, const Attachment *attachment, uint32_t sample, Box box) {
    const Pass *pass = worker->pass;
    pass->kernels->resolve_tile(worker, attachment, sample, box);
    pass->kernels->write_tile(worker, attachment, sample, box);
    ANNOUNCE(pass, tile_stored, attachment, sample, box, (const uint32_t *)worker->resolved);
}

static void store_attachment(Worker *worker, const Attachment *attachment, Box box) {
    const Canvas *canvas = &worker->target.canvas;
    if (attachment->stays_in_place && !canvas->opened[canvas_tile(canvas, box.left, box.top)])
        return;
    if (attachment->destination.texture) store_sample(worker, attachment, RESOLVED, box);
    for (uint32_t s = 0; attachment->sample_destination.texture && s < worker->pass->pattern->count;
         s++)
        store_sample(worker, attachment, s, box);
}

void canvas_store_tile(Worker *worker, Box box, uint32_t first_slot) {
    const Pass *pass = worker->pass;
    box = box_intersection(box, pass->area);
    EACH_BIT (slot, box_is_empty(box) ? 0 : pass->stored_slots >> first_slot << first_slot)
        store_attachment(worker, &pass->attachments[slot], box);
}

static Box tile_in(Box box, int32_t x, int32_t y) {
    return box_intersection(box, box_at((uint32_t)x, (uint32_t)y, TILE_SIZE, TILE_SIZE));
}

/* The attachments that hold only their clear in a tile that nothing has touched. Such tiles are
   written last, in whole rows, which is faster than one by one. A model must hear of
   each tile by itself. */
static uint32_t slots_filled_by_rows(const Pass *pass) {
    uint32_t slots = 0;
    EACH_BIT (slot, pass->listener ? 0 : pass->stored_slots) {
        const Attachment *attachment = &pass->attachments[slot];
        if (!attachment->source.texture && !attachment->sample_destination.texture)
            slots |= 1U << slot;
    }
    return slots;
}

typedef struct StoreJobs {
    Pass *pass;
    const Canvas *screen; /* NULL if each cell has its own */
    Grid cells;
    CellDrawer draw;
    void *backend;
    uint32_t filled_slots;
    bool *untouched;     /* for each tile of the screen */
    atomic_bool *filled; /* for each thread's share of the rows */
} StoreJobs;

static void store_cell(void *data, uint32_t cell, uint32_t thread) {
    const StoreJobs *jobs = data;
    Pass *pass = jobs->pass;
    Worker *worker = pass_worker(pass, thread);
    const Box whole = grid_cell(&jobs->cells, cell), box = box_intersection(whole, pass->area);
    const Canvas canvas =
        jobs->screen ? *jobs->screen : canvas_begin(pass, worker->canvas_space.data, whole);
    if (jobs->draw) jobs->draw(jobs->backend, worker, cell, canvas);
    worker->target.canvas = canvas;
    for (int32_t y = box.top & -TILE_SIZE; !box_is_empty(box) && y <= box.bottom; y += TILE_SIZE) {
        bool *untouched = jobs->untouched + (uint32_t)y / TILE_SIZE * pass->tiles.columns;
        for (int32_t x = box.left & -TILE_SIZE; x <= box.right; x += TILE_SIZE) {
            const bool opened = canvas.opened[canvas_tile(&canvas, x, y)];
            untouched[x / TILE_SIZE] = !opened;
            if (opened) canvas_count_coverage(worker, tile_in(box, x, y));
            EACH_BIT (slot, pass->stored_slots & ~(opened ? 0 : jobs->filled_slots))
                store_attachment(worker, &pass->attachments[slot], tile_in(box, x, y));
        }
    }
    pass->kernels->finish_writes();
}

static void fill_row(const StoreJobs *jobs, uint32_t row) {
    const Pass *pass = jobs->pass;
    const Box strip = box_intersection(
        pass->area, box_at(0, row * TILE_SIZE, box_width(pass->screen), TILE_SIZE));
    const bool *untouched = jobs->untouched + row * pass->tiles.columns;
    EACH_BIT (slot, box_is_empty(strip) ? 0 : jobs->filled_slots) {
        for (int32_t first = strip.left / TILE_SIZE, end; first <= strip.right / TILE_SIZE;
             first = end + 1) {
            end = first;
            while (end <= strip.right / TILE_SIZE && untouched[end]) end++;
            if (end > first)
                pass->kernels->write_clear(
                    pass, &pass->attachments[slot],
                    box_intersection(strip, box_from_ends(first * TILE_SIZE, strip.top,
                                                          end * TILE_SIZE - 1, strip.bottom)));
        }
    }
}

/* A thread takes the same rows in every pass if it can, since their lines are still in its cache.
 */
static void fill_share(void *data, uint32_t index, uint32_t thread) {
    enum { BAND_ROWS = 4 };
    const StoreJobs *jobs = data;
    const Pass *pass = jobs->pass;
    uint32_t share = thread;
    (void)index;
    while (atomic_exchange(&jobs->filled[share], true)) share = (share + 1) % pass->threads;
    for (uint32_t row = 0; row < pass->tiles.rows; row++) {
        if (row / BAND_ROWS % pass->threads == share) fill_row(jobs, row);
    }
    pass->kernels->finish_writes();
}

static void run_store_jobs(StoreJobs jobs) {
    Pass *pass = jobs.pass;
    if (!pass_reserve(pass, &pass->untouched_space, grid_count(&pass->tiles) * sizeof(bool), 0))
        return;
    atomic_bool filled[TW_MAX_THREADS] = {0};
    jobs.filled = filled;
    jobs.untouched = pass->untouched_space.data;
    jobs.filled_slots = slots_filled_by_rows(pass);
    pass_run_jobs(pass, (Jobs){store_cell, &jobs, grid_count(&jobs.cells)});
    if (jobs.filled_slots) pass_run_jobs(pass, (Jobs){fill_share, &jobs, pass->threads});
}

void canvas_store_all(Pass *pass, const Canvas *canvas) {
    run_store_jobs((StoreJobs){
        pass, canvas, .cells = grid_over(pass->screen, box_width(pass->screen), TILE_SIZE)});
}

void canvas_run_cells(Pass *pass, const Grid *cells, CellDrawer draw, void *backend) {
    run_store_jobs((StoreJobs){pass, .cells = *cells, .draw = draw, .backend = backend});
}
