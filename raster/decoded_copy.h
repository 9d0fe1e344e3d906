/* Decoding blocks on demand costs several times what filtering does. So a compressed texture that
   has been read often enough to pay for it is decoded whole, and later passes read that copy, which
   gives the same bits. A pass with a listener never does, since a model must hear of the blocks. */
#ifndef RASTER_DECODED_COPY_H
#define RASTER_DECODED_COPY_H

#include "raster/pass.h"

/* Prepares a binding for a pass or a dispatch, with the copy where there is one or it is due. */
Sampler sampler_prepare_for(Pass *host, const tw_binding *binding, const Listener *listener);

/* Any thread may count the lanes that it has looked up in a texture's blocks. */
static inline void decoded_copy_count_lookups(const tw_texture *texture, uint32_t lanes) {
    atomic_fetch_add_explicit(&((tw_texture *)texture)->decoded.lookups, lanes,
                              memory_order_relaxed);
}

void decoded_copy_free(DecodedCopy *copy);

#endif
