/* ETC2 and EAC, from the Khronos Data Format Specification. ETC1 is a subset of ETC2 RGB. */
#ifndef RASTER_CODECS_ETC2_H
#define RASTER_CODECS_ETC2_H

#include "tilewright/texture.h"

/* Writes 4x4 texels. EAC's 11 bits round to 8, or widen to 16. */
void etc2_decode(tw_codec codec, tw_format format, const uint8_t *block, uint32_t *texels);

#endif
