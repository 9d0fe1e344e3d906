/* AMD's draw-stream binning rasterizer, as in Vega and RDNA4.

     geometry -> primitive shader (cull) -> batch ---+
                                                     | for each bin that the batch touches
             +---------------------------------------+
             v
     HTILE -> rasterize -> depth -> queue -> drop what is hidden -> shade -> color

   Surviving triangles collect in a batch until a limit is reached. The batch is then replayed for
   each bin, so a bin's pixels stay on chip meanwhile. Shading waits for the end of the bin's
   geometry, so within a batch an opaque pixel is shaded once. */
#ifndef DSBR_DSBR_H
#define DSBR_DSBR_H

#include "raster/pass.h"

void dsbr_run(Pass *pass);

Grid dsbr_bins(const Pass *pass);

/* Deferred pixel shading; see Target.drop_hidden. Its table lives in the worker's backend_space. */
void dsbr_drop_hidden(Worker *worker);
size_t dsbr_hidden_table_bytes(const Pass *pass, uint32_t width, uint32_t height);

#endif
