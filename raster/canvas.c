#include "raster/canvas.h"

#include "raster/events.h"
#include "raster/kernels.h"

static size_t block_words(const Pass *pass) {
    return (size_t)pass->plane_count * pass->pattern->count * BLOCK_PIXELS;
}

size_t canvas_bytes(const Pass *pass, uint32_t width, uint32_t height) {
    size_t block_bytes = block_words(pass) * sizeof(uint32_t) + sizeof(float) + sizeof(uint16_t);
    return (size_t)divide_up(width, TILE_SIZE) * divide_up(height, TILE_SIZE) *
           (TILE_BLOCKS * block_bytes + 1);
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

/* Tiles side by side that nothing has touched. They share one resolve of the clear. */
static void store_untouched(Worker *worker, Box row) {
    const Pass *pass = worker->pass;
    const int32_t left = row.left & -TILE_SIZE, top = row.top & -TILE_SIZE;
    EACH_BIT (slot, pass->stored_slots) {
        const Attachment *attachment = &pass->attachments[slot];
        const bool only_clear =
            !attachment->source.texture && !attachment->sample_destination.texture;
        if (only_clear)
            pass->kernels->resolve_tile(worker, attachment, RESOLVED, tile_in(row, left, top));
        for (int32_t x = left; !attachment->stays_in_place && x <= row.right; x += TILE_SIZE) {
            if (only_clear) {
                pass->kernels->write_tile(worker, attachment, RESOLVED, tile_in(row, x, top));
            } else {
                store_attachment(worker, attachment, tile_in(row, x, top));
            }
        }
    }
}

void canvas_store(Worker *worker, Box box) {
    const Canvas *canvas = &worker->target.canvas;
    box = box_intersection(box, worker->pass->area);
    for (int32_t y = box.top & -TILE_SIZE; !box_is_empty(box) && y <= box.bottom; y += TILE_SIZE) {
        for (int32_t x = box.left & -TILE_SIZE, end; x <= box.right; x = end) {
            /* A model hears of each tile by itself, with all its attachments. */
            end = x;
            while (!worker->pass->listener && end <= box.right &&
                   !canvas->opened[canvas_tile(canvas, end, y)])
                end += TILE_SIZE;
            if (end > x) {
                store_untouched(
                    worker, box_intersection(box, box_from_ends(x, y, end - 1, y + TILE_SIZE - 1)));
                continue;
            }
            canvas_count_coverage(worker, tile_in(box, x, y));
            canvas_store_tile(worker, tile_in(box, x, y), 0);
            end += TILE_SIZE;
        }
    }
    worker->pass->kernels->finish_writes();
}

typedef struct StoreJobs {
    Pass *pass;
    const Canvas *canvas;
    Grid strips;
} StoreJobs;

static void store_strip(void *data, uint32_t index, uint32_t thread) {
    const StoreJobs *jobs = data;
    Worker *worker = pass_worker(jobs->pass, thread);
    worker->target.canvas = *jobs->canvas;
    canvas_store(worker, grid_cell(&jobs->strips, index));
}

void canvas_store_all(Pass *pass, const Canvas *canvas) {
    StoreJobs jobs = {pass, canvas, grid_over(pass->screen, box_width(pass->screen), TILE_SIZE)};
    pass_run_jobs(pass, (Jobs){store_strip, &jobs, grid_count(&jobs.strips)});
}
