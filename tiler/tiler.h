/* Arm Bifrost: a tile-based renderer.

     all geometry:  positions -> cull -> varyings of survivors -> polygon lists, in memory
                                                                       |
     each tile:     merge its lists <----------------------------------+
                    rasterize -> depth -> queue (forward pixel kill) -> shade -> tile memory
                    resolve -> CRC -> write, unless the image already has it

   Color, depth, samples and pixel-local data exist only in tile memory. The two halves share
   nothing but the lists, so one pass's tiles can be rendered during the next one's geometry. */
#ifndef TILER_TILER_H
#define TILER_TILER_H

#include "raster/pass.h"

/* Runs the pass's geometry, and finishes `earlier` meanwhile if that is not NULL. Returns whether
   the pass's own tiles are waiting, for a later call or for tiler_finish. */
bool tiler_submit(Pass *pass, Pass *earlier);

/* Renders the waiting tiles and concludes the pass. */
void tiler_finish(Pass *pass);

#endif
