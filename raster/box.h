/* Rectangles of pixels, and the units that the screen is cut into. */
#ifndef RASTER_BOX_H
#define RASTER_BOX_H

#include "base/integers.h"

enum {
    BLOCK_SIZE = 4, /* the unit of coverage and of pixel storage: four quads */
    BLOCK_PIXELS = BLOCK_SIZE * BLOCK_SIZE,
    TILE_SIZE = 16,
    TILE_PIXELS = TILE_SIZE * TILE_SIZE,
    TILER_LEVELS = 9, /* level n of Bifrost's tiler has bins of TILE_SIZE << n */
};

/* Both ends are included. It is empty when an end is crossed. */
typedef struct Box {
    int16_t left, top, right, bottom;
} Box;

static const Box EMPTY_BOX = {INT16_MAX, INT16_MAX, -1, -1};

static inline Box box_from_ends(int32_t left, int32_t top, int32_t right, int32_t bottom) {
    return (Box){(int16_t)left, (int16_t)top, (int16_t)right, (int16_t)bottom};
}

static inline Box box_at(uint32_t x, uint32_t y, uint32_t width, uint32_t height) {
    return box_from_ends((int32_t)x, (int32_t)y, (int32_t)(x + width) - 1,
                         (int32_t)(y + height) - 1);
}

static inline uint32_t box_width(Box box) {
    return (uint32_t)(box.right - box.left + 1);
}

static inline uint32_t box_height(Box box) {
    return (uint32_t)(box.bottom - box.top + 1);
}

/* A pixel's position in one word: x | y << 16. */
static inline uint32_t pack_position(int32_t x, int32_t y) {
    return (uint32_t)x | (uint32_t)y << 16;
}

static inline uint32_t position_x(uint32_t position) {
    return position & 0xFFFF;
}

static inline uint32_t position_y(uint32_t position) {
    return position >> 16;
}

static inline uint32_t box_corner(Box box) {
    return pack_position(box.left, box.top);
}

static inline bool box_is_empty(Box box) {
    return box.left > box.right || box.top > box.bottom;
}

static inline bool boxes_overlap(Box a, Box b) {
    return ((a.right - b.left) | (b.right - a.left) | (a.bottom - b.top) | (b.bottom - a.top)) >= 0;
}

static inline Box box_intersection(Box a, Box b) {
    return box_from_ends(max_int(a.left, b.left), max_int(a.top, b.top), min_int(a.right, b.right),
                         min_int(a.bottom, b.bottom));
}

static inline Box box_union(Box a, Box b) {
    return box_from_ends(min_int(a.left, b.left), min_int(a.top, b.top), max_int(a.right, b.right),
                         max_int(a.bottom, b.bottom));
}

/* The screen cut into equal cells, numbered row by row. */
typedef struct Grid {
    Box screen;
    uint32_t cell_width, cell_height, columns, rows;
} Grid;

static inline Grid grid_over(Box screen, uint32_t cell_width, uint32_t cell_height) {
    return (Grid){screen, cell_width, cell_height, divide_up(box_width(screen), cell_width),
                  divide_up(box_height(screen), cell_height)};
}

static inline uint32_t grid_count(const Grid *grid) {
    return grid->columns * grid->rows;
}

/* The part of a cell that is on the screen. */
static inline Box grid_cell(const Grid *grid, uint32_t index) {
    return box_intersection(grid->screen, box_at(index % grid->columns * grid->cell_width,
                                                 index / grid->columns * grid->cell_height,
                                                 grid->cell_width, grid->cell_height));
}

#endif
