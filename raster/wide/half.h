/* The half floats of an instruction set that has no conversions for them. Its header includes this
   after vu_select. */
#ifndef RASTER_WIDE_HALF_H
#define RASTER_WIDE_HALF_H

#include "tilewright/shader.h"

/* From the half float in each lane's low 16 bits. A signaling NaN becomes quiet. */
WIDE vf vf_from_half(vu half) {
    const vi magnitude = (vi)(half & 0x7FFF);
    /* Only the greatest exponent is above that of every finite value, and it fills a float's. */
    const vi normal = ((magnitude << 13) + (112 << 23)) | ((magnitude > 0x7BFF) & 0x7F800000) |
                      ((magnitude > 0x7C00) & 0x00400000);
    const vf subnormal = __builtin_convertvector(magnitude, vf) * 0x1p-24F;
    return (vf)(vu_select(magnitude < 0x400, (vu)subnormal, (vu)normal) | (half & 0x8000) << 16);
}

/* To the nearest half float, with ties to even. It is only defined from +0 to 65504. */
WIDE vu vu_round_to_half(vf magnitude) {
    vf rounded;
    for (int i = 0; i < LANES; i++) rounded[i] = tw_round_to_half(magnitude[i]);
    /* This gives a float the exponent of a half, and makes it subnormal where a half is. */
    return (vu)(rounded * 0x1p-112F) >> 13;
}

#endif
