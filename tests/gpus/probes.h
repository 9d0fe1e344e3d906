/* Draws whose counts are easy to work out, and ways to read the tile maps. */
#ifndef TESTS_GPUS_PROBES_H
#define TESTS_GPUS_PROBES_H

#include "tests/core/harness.h"

#define RED ((Color){1, 0, 0, 1})
#define GREEN ((Color){0, 1, 0, 1})
#define BLUE ((Color){0, 0, 1, 1})
#define WHITE ((Color){1, 1, 1, 1})
#define RED_PIXEL RGBA(255, 0, 0, 255)
#define GREEN_PIXEL RGBA(0, 255, 0, 255)
#define BLUE_PIXEL RGBA(0, 0, 255, 255)
#define WHITE_PIXEL RGBA(255, 255, 255, 255)

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))
#define assert_counter(rig, id, expected) ck_assert_uint_eq(RIG_COUNTER(rig, id), expected)

/* Adds its color to the pixel whatever the depth, so that a pixel counts its fragments. */
tw_pipeline adding_pipeline(void);

/* A front face with its right angle at (x, y). */
tw_draw *add_wedge(Rig *rig, tw_pipeline pipeline, double x, double y, double side, double z,
                   Color color);

/* One triangle over the whole pass. */
tw_draw *add_cover(Rig *rig, tw_pipeline pipeline, double z, Color color);

/* Triangles of one pixel each, in the 4x4 blocks from number `first` on, 16 to a row. */
tw_draw *add_specks(Rig *rig, tw_pipeline pipeline, uint32_t first, uint32_t count);

uint32_t tile_count(const Rig *rig);

/* Runs the pass and returns its tiles' counters, for the caller to free. */
tw_tile_counters *run_with_tiles(Rig *rig);

/* Fails unless every counter that is kept for each tile adds up to the frame's. */
void assert_tiles_add_up(const tw_tile_counters *tiles, uint32_t count, const tw_counters *frame);

typedef struct CellCase {
    uint32_t samples;
    tw_format format;
    uint32_t attachments;
    bool stencil, sample_shading;
    uint32_t width, height; /* of the bin or cache tile */
} CellCase;

/* Reads the size of a bin or cache tile from the `bin` map, with one setting changed. */
void assert_cell_size(tw_backend backend, tw_setting setting, const char *value, CellCase cell);

uint64_t texture_hash(const tw_texture *texture, uint32_t texel_words);

#endif
