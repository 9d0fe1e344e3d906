/* Pixels while they are being rendered. A backend decides where a canvas lives: one tile of tile
   memory, one bin, or the whole screen in memory.

   It is made of 16x16 tiles, a tile of 4x4 blocks, and a block of [plane][sample][16 pixels]. Both
   the blocks of a tile and the pixels of a block are in Morton order, 2x2 at a time:

        0  1  4  5
        2  3  6  7
        8  9 12 13
       10 11 14 15 */
#ifndef RASTER_CANVAS_H
#define RASTER_CANVAS_H

#include "raster/pass.h"

enum { TILE_BLOCKS = 16 };

static const int32_t MORTON_X[16] = {0, 1, 0, 1, 2, 3, 2, 3, 0, 1, 0, 1, 2, 3, 2, 3};
static const int32_t MORTON_Y[16] = {0, 0, 1, 1, 0, 0, 1, 1, 2, 2, 3, 3, 2, 2, 3, 3};

/* The reverse of those two tables. It takes the column and the row modulo 4. */
static inline uint32_t morton_index(uint32_t column, uint32_t row) {
    return (column & 1) + (row & 1) * 2 + (column & 2) * 2 + (row & 2) * 4;
}

typedef struct Canvas {
    Box bounds;
    uint32_t columns; /* of tiles */
    uint32_t block_words;
    uint32_t *words;
    float *farthest;   /* for each block: its greatest stored depth, kept for hierarchical Z */
    uint16_t *covered; /* for each block: the pixels that geometry has reached */
    uint8_t *opened;   /* for each tile: a tile is cleared or loaded when it is first touched */
} Canvas;

static inline uint32_t canvas_tile(const Canvas *canvas, int32_t x, int32_t y) {
    return (uint32_t)((y >> 4) - (canvas->bounds.top >> 4)) * canvas->columns +
           (uint32_t)((x >> 4) - (canvas->bounds.left >> 4));
}

static inline uint32_t *canvas_block(const Canvas *canvas, uint32_t block) {
    return canvas->words + (size_t)block * canvas->block_words;
}

/* The columns or rows, `first` to `last`, of a 4x4 in Morton order. They may reach outside it. */
static inline uint32_t morton_span(const uint16_t from[5], int32_t first, int32_t last) {
    return from[min_int(max_int(first, 0), 4)] & ~(uint32_t)from[min_int(max_int(last + 1, 0), 4)];
}

/* Which of the 4x4 cells of side 1 << shift, starting at (x, y), overlap a box. */
static inline uint32_t cells_in_box(Box box, int32_t x, int32_t y, int shift) {
    static const uint16_t from_column[5] = {0xFFFF, 0xFAFA, 0xF0F0, 0xA0A0, 0};
    static const uint16_t from_row[5] = {0xFFFF, 0xFFCC, 0xFF00, 0xCC00, 0};
    return morton_span(from_column, (box.left - x) >> shift, (box.right - x) >> shift) &
           morton_span(from_row, (box.top - y) >> shift, (box.bottom - y) >> shift);
}

size_t canvas_bytes(const Pass *pass, uint32_t width, uint32_t height);

/* An untouched canvas over `bounds`, which start on a tile's corner or lie within one tile. */
Canvas canvas_begin(const Pass *pass, void *space, Box bounds);

/* A canvas over the whole screen, in the pass's own memory. */
TW_MUST_CHECK bool canvas_begin_screen(Pass *pass, Canvas *canvas);

/* Copies the block at (x, y) to its place among a tile's rows of words. `layer` is the plane times
   the number of samples, plus the sample. */
void canvas_read_block(const Canvas *canvas, int32_t x, int32_t y, uint32_t layer, uint32_t *tile);

/* Copies the blocks of a box, which lies within one tile, as they are. */
void canvas_copy(const Canvas *from, const Canvas *to, Box box);

/* Counts the covered pixels of the worker's canvas in `box`, which lies within one tile. */
void canvas_count_coverage(Worker *worker, Box box);

/* In place of a sample's number, for the pixel that they all resolve to. */
enum { RESOLVED = MAX_SAMPLES };

static inline const Subresource *stored_image(const Attachment *attachment, uint32_t sample) {
    return sample == RESOLVED ? &attachment->destination : &attachment->sample_destination;
}

/* Writes what lies in the pass's area of that box, for every stored attachment from slot
   `first_slot` on. */
void canvas_store_tile(Worker *worker, Box box, uint32_t first_slot);

/* Does both for every tile of a whole canvas, on all threads. */
void canvas_store_all(Pass *pass, const Canvas *canvas);

/* Draws one cell of a grid over the screen, on a canvas that is the worker's own. */
typedef void (*CellDrawer)(void *backend, Worker *worker, uint32_t cell, Canvas canvas);

/* Draws and stores each cell once, on all threads. The workers must have room for a cell's canvas.
 */
void canvas_run_cells(Pass *pass, const Grid *cells, CellDrawer draw, void *backend);

#endif
