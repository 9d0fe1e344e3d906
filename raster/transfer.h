/* Copies, blits, resolves and clears. Every region is valid, with its size filled in. */
#ifndef RASTER_TRANSFER_H
#define RASTER_TRANSFER_H

#include "raster/pass.h"
#include "tilewright/transfer.h"

/* The region's part of each of its layers, in elements. */
Box region_box(const tw_region *region);

void transfer_upload(const tw_region *to, const uint8_t *data, tw_pitch pitch);
void transfer_download(const tw_region *from, uint8_t *data, tw_pitch pitch);
void transfer_copy(const tw_region *from, const tw_region *to);

/* These run on the threads of an idle Pass. */
void transfer_blit(const Pass *host, const tw_blit_desc *desc);
void transfer_resolve(const Pass *host, const tw_region *from, const tw_region *to,
                      tw_resolve mode);
void transfer_clear(const Pass *host, const tw_region *region, const float color[4]);

#endif
