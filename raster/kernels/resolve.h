/* From a pixel's samples to its one value. */
#ifndef RASTER_KERNELS_RESOLVE_H
#define RASTER_KERNELS_RESOLVE_H

#include "raster/kernels/formats.h"
#include "raster/kernels/kernel.h"

WIDE void load_sample_words(Format format, const uint32_t *planes, uint32_t samples,
                            uint32_t sample, vu words[MAX_TEXEL_WORDS]) {
    UNROLLED for (uint32_t w = 0; w < MAX_TEXEL_WORDS; w++) {
        words[w] = w < words_of(format) ? vu_load(planes + (w * samples + sample) * BLOCK_PIXELS)
                                        : vu_splat(0);
    }
}

/* A pixel whose samples are equal keeps their bits; the others get their mean. */
WIDE void resolve_lanes(Format format, tw_resolve mode, const uint32_t *planes, uint32_t samples,
                        vu result[MAX_TEXEL_WORDS]) {
    load_sample_words(format, planes, samples, 0, result);
    if (mode == TW_RESOLVE_FIRST_SAMPLE) return;
    vu words[MAX_TEXEL_WORDS];
    vmask equal = mask_from_bits(ALL_LANES);
    for (uint32_t s = 1; s < samples; s++) {
        load_sample_words(format, planes, samples, s, words);
        equal &= same_words(format, words, result);
    }
    if (mask_bits(equal) == ALL_LANES) return;
    vf sums[4] = {0}, weights = vf_splat(0);
    for (uint32_t s = 0; s < samples; s++) {
        vf color[4];
        load_sample_words(format, planes, samples, s, words);
        decode(format, words, color);
        /* The floor gives a pixel that is transparent throughout its plain mean. */
        vf weight = mode == TW_RESOLVE_AVERAGE ? vf_splat(1) : vf_max(color[3], vf_splat(0x1p-30F));
        for (int k = 0; k < 3; k++) sums[k] = vf_fma(color[k], weight, sums[k]);
        sums[3] += color[3];
        weights += weight;
    }
    vf inverse = 1 / weights;
    for (int k = 0; k < 3; k++) sums[k] *= inverse;
    sums[3] *= 1.0F / (float)samples;
    encode(format, sums, words);
    for (uint32_t w = 0; w < words_of(format); w++)
        result[w] = vu_select(equal, result[w], words[w]);
}

/* From [word][sample][16 pixels] to [word][16 pixels]. */
WIDE void resolve_block(Format format, tw_resolve mode, const uint32_t *planes, uint32_t samples,
                        uint32_t *resolved) {
    for (uint32_t first = 0; first < BLOCK_PIXELS; first += LANES) {
        vu words[MAX_TEXEL_WORDS];
        resolve_lanes(format, mode, planes + first, samples, words);
        for (uint32_t w = 0; w < words_of(format); w++)
            vu_store(resolved + w * BLOCK_PIXELS + first, words[w]);
    }
}

#endif
