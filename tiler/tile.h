/* What happens to fragments and pixels within one tile. */
#ifndef TILER_TILE_H
#define TILER_TILE_H

#include "raster/pass.h"

/* Forward pixel kill; see Target.drop_hidden. */
void tile_kill_hidden(Worker *worker);

/* Transaction elimination for one pass's color attachment. */
typedef struct Elimination {
    tw_texture *texture; /* NULL if this pass cannot keep signatures */
    bool compares;       /* the signatures that the image has are valid */
    bool composes;       /* and so are those of every layer */
    uint64_t clear_crc;  /* of every tile that is only cleared */
} Elimination;

/* Gives the image room for signatures if the pass can use them, with the tile size chosen. */
TW_MUST_CHECK bool elimination_prepare(Elimination *elimination, Pass *pass, uint32_t tile_pixels);

/* Decides which signatures can be trusted. That has to wait until the pass's tiles start: while its
   geometry runs, the pass before it may still be writing the same images and their signatures. */
void elimination_start(Elimination *elimination, Pass *pass);

/* Starts to fetch the signatures of a few tiles into the host's cache. */
void elimination_prefetch(const Elimination *elimination, Box region);

/* A signature of what a composed tile depends on; 0 if there is none. */
uint64_t composition_signature(const Elimination *elimination, const Pass *pass, Box tile);

/* Whether the image already holds the tile as composed from these inputs. */
bool tile_is_composed(const Elimination *elimination, Box tile, uint64_t inputs);

/* Resolves the tile in tile memory and writes it back, unless its CRC shows that there is no
   need. */
void tile_write_back(const Elimination *elimination, Worker *worker, Box tile, uint64_t inputs);

#endif
