/* Turns an attachment of any format into a picture that people can look at. */
#ifndef RUNNER_DISPLAY_H
#define RUNNER_DISPLAY_H

#include "tilewright/transfer.h"

/* Writes tightly packed sRGB RGBA8 for one layer. RGBA8 and BGRA8 keep their bytes. Others are
   taken as linear light from 0 to 1, and a single channel as gray. Integers and several samples
   have no such picture, and leave `rgba` as it is. */
TW_MUST_CHECK bool display_convert(tw_context *context, const tw_region *attachment, uint8_t *rgba,
                                   tw_error *error);

/* Likewise, shrunk to the size of `picture`, whose rows are tightly packed. */
TW_MUST_CHECK bool display_shrunk(tw_context *context, const tw_region *attachment,
                                  const tw_pixels *picture, tw_error *error);

/* The picture of an image that a program presents. With `opaque`, its alpha is ignored. No recorder
   sees the work. */
TW_MUST_CHECK bool display_presented(tw_context *context, const tw_region *image, bool opaque,
                                     uint8_t *rgba, tw_error *error);

/* As display_convert for depth or stencil, as gray from the least value, in black, to the greatest.
   Depths of exactly 0 and 1 are left out of that range, since they are usually the background. */
TW_MUST_CHECK bool display_stretched(tw_context *context, const tw_region *attachment,
                                     uint8_t *rgba, tw_error *error);

#endif
