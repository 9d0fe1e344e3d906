/* NVIDIA Pascal: sort-last rasterization with tiled caching.

     geometry -> crossbar -> bin buffer ---+
                                           | for each cache tile that the batch touches
            +------------+------------+----+
            v            v            v
         engine 0     engine 1     engine n      each owns a share of the 16x16 tiles
         ZCULL -> rasterize -> depth -> shade at once -> color and depth in memory

   The crossbar sends a triangle to every engine whose tiles its box touches. Each engine keeps the
   submission order, and so does each pixel. With tiled caching off there is no bin buffer and no
   cache tile: triangles go straight to the engines, which is the `immediate` backend. Engines run
   side by side, so the order across tiles is kept only at large triangles; see Route. */
#ifndef SORTLAST_SORTLAST_H
#define SORTLAST_SORTLAST_H

#include "raster/packet.h"

void sortlast_run(Pass *pass, bool tiled_caching);

typedef struct Crossbar {
    uint32_t engines;
    const uint8_t *owners; /* the engine of each tile of the screen */
} Crossbar;

/* Where a packet's triangles go. */
typedef struct Route {
    /* Engines run side by side, so none gets far ahead: all finish a triangle in this set, which is
       a large one, before any starts the next. */
    uint64_t joins;
    uint64_t lanes[]; /* for each engine */
} Route;

/* Deals the screen's tiles to the engines. */
TW_MUST_CHECK bool crossbar_init(Crossbar *crossbar, Pass *pass);

/* Gives a packet its Route; see Geometry.route. */
void crossbar_route(void *data, Worker *worker, Packet *packet);

#endif
