/* BC1 to BC3 (S3TC) and BC4 and BC5 (RGTC, which is BC3's alpha on its own), from the Khronos Data
   Format Specification. */
#ifndef RASTER_CODECS_S3TC_H
#define RASTER_CODECS_S3TC_H

#include "tilewright/format.h"

/* Writes 4x4 texels. Each channel is the specification's real value, rounded once to the nearest
   step of the format. */
void s3tc_decode(tw_codec codec, tw_format format, const uint8_t *block, uint32_t *texels);

#endif
