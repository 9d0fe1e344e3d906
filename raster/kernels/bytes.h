/* Filtering texels of 8-bit channels in 16-bit integers, a left and a right texel to a lane.
   Channels are counted from a texel's lowest byte here, so that RGBA and BGRA share their loops. */
#ifndef RASTER_KERNELS_BYTES_H
#define RASTER_KERNELS_BYTES_H

#include "raster/kernels/texturing.h"

typedef struct ByteOutputs {
    float *lanes[4];
} ByteOutputs;

WIDE ByteOutputs outputs_by_byte(tw_format format, tw_lanes *out) {
    const bool bgra = format_is_bgra(format);
    return (ByteOutputs){{out[bgra ? 2 : 0], out[1], out[bgra ? 0 : 2], out[3]}};
}

WIDE uint32_t channels_by_byte(tw_format format, uint32_t channels) {
    if (!format_is_bgra(format)) return channels;
    return (channels & (TW_GREEN | TW_ALPHA)) | (channels << 2 & 4) | (channels >> 2 & 1);
}

/* Lays out two texels as vu_load_pairs does. */
WIDE void join_pair(vu left, vu right, vu halves[2]) {
    halves[0] = (left & 0xFFFF) | right << 16;
    halves[1] = left >> 16 | (right & 0xFFFF0000U);
}

WIDE void add_pair(const vu halves[2], vu weights, uint32_t channels, bool srgb, vi sums[4]) {
    _Pragma("GCC unroll 4") for (uint32_t c = 0; c < 4; c++) {
        if (!(channels >> c & 1)) continue;
        /* This has two channels of the left texel in its low half, and of the right one in its high
           half. One channel of both is kept, as it is or, for sRGB, times 128. */
        const vu two = halves[c / 2];
        const vh pair = srgb && c < 3
                            ? srgb_to_linear((vh)((c & 1 ? two >> 1 : two << 7) & 0x7F807F80))
                            : (vh)((c & 1 ? two >> 8 : two) & 0x00FF00FF);
        sums[c] += vh_dot(pair, (vh)weights);
    }
}

WIDE void store_sums(const vi sums[4], uint32_t channels, bool srgb, ByteOutputs outs, size_t i) {
    UNROLLED for (uint32_t c = 0; c < 4; c++) {
        const float one = srgb && c < 3 ? (float)FIXED_ONE * WEIGHT_ONE : 255.0F * WEIGHT_ONE;
        if (channels >> c & 1) vf_store(outs.lanes[c] + i, vf_from_int(sums[c]) * (1 / one));
    }
}

/* What those two give if one texel has all the weight. */
WIDE void store_texels(vu texels, uint32_t channels, bool srgb, ByteOutputs outs, size_t i) {
    vf color[4];
    decode(FORMATS[srgb ? TW_FORMAT_RGBA8_SRGB : TW_FORMAT_RGBA8],
           (const vu[MAX_TEXEL_WORDS]){texels}, color);
    UNROLLED for (uint32_t c = 0; c < 4; c++) {
        if (channels >> c & 1) vf_store(outs.lanes[c] + i, color[c]);
    }
}

#endif
