/* Copies, blits, resolves and clears of textures, outside any pass. Each first completes a pass
   that waits, and invalidates the tile signatures of what it writes. The memory model does not
   follow them. */
#ifndef TILEWRIGHT_TRANSFER_H
#define TILEWRIGHT_TRANSFER_H

#include "tilewright/pass.h"

/* A box of texels in one level. A size that is left zero reaches to the level's end. In a
   compressed texture the box has whole blocks, except at that end. */
typedef struct tw_region {
    tw_texture *texture;
    uint32_t level;
    uint32_t x, y, layer; /* the last is also the depth in a 3D texture */
    uint32_t width, height, layers;
} tw_region;

/* How texels, or blocks, lie in the caller's memory. The default is tightly packed. */
typedef struct tw_pitch {
    size_t row_bytes, layer_bytes;
} tw_pitch;

/* These two move bits as they are. Of several samples, a download gives the first, and an upload is
   refused. `pitch` may be NULL. */
TW_API TW_MUST_CHECK bool tw_upload(tw_context *context, const tw_region *to, const void *data,
                                    const tw_pitch *pitch, tw_error *error);
TW_API TW_MUST_CHECK bool tw_download(tw_context *context, const tw_region *from, void *data,
                                      const tw_pitch *pitch, tw_error *error);

/* Moves bits as they are, between texels or blocks of one size, with equal numbers of samples. The
   size of `to` is ignored, and the two must not overlap. */
TW_API TW_MUST_CHECK bool tw_copy(tw_context *context, const tw_region *from, const tw_region *to,
                                  tw_error *error);

typedef struct tw_blit_desc {
    tw_region from, to;
    tw_filter filter;
    bool flip[3]; /* across, down and through the layers */
} tw_blit_desc;

/* Stretches one region over another, which is uncompressed, and converts its format in linear
   light. Both have one sample, and both or neither hold integers. Only a 3D texture's layers can be
   stretched. It must not write what it reads, which with a linear filter is a texel more each way.
 */
TW_API TW_MUST_CHECK bool tw_blit(tw_context *context, const tw_blit_desc *desc, tw_error *error);

/* From several samples to one, in the same format. The size of `to` is ignored. */
TW_API TW_MUST_CHECK bool tw_resolve_samples(tw_context *context, const tw_region *from,
                                             const tw_region *to, tw_resolve mode, tw_error *error);

/* Sets every sample of an uncompressed region to a linear color. Depth and stencil are its red. */
TW_API TW_MUST_CHECK bool tw_clear(tw_context *context, const tw_region *region,
                                   const float color[4], tw_error *error);

#endif
