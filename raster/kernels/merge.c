/* The output merger: between a batch's floats and the canvas's pixels. */
#include "raster/kernels/formats.h"
#include "raster/kernels/kernel.h"

/* Each quad's first pixel in the first sample of an attachment's first plane, or in its own sample
   if it is supersampled. */
WIDE void locate_quads(const Worker *worker, const Attachment *attachment, uint32_t samples,
                       uint32_t first_quad, uint32_t *pixels[QUADS]) {
    const ShadingScratch *scratch = &worker->shading;
    for (uint32_t q = 0; q < QUADS; q++) {
        const QuadSource *source = quad_source(scratch, first_quad + q);
        uint32_t sample = samples == 1 ? 0 : source->sample;
        pixels[q] = source->block + (attachment->plane * samples + sample) * BLOCK_PIXELS +
                    quad_first_pixel(scratch, first_quad + q);
    }
}

WIDE void load_words(tw_format format, uint32_t *const pixels[QUADS], uint32_t samples,
                     uint32_t sample, vu words[2]) {
    const float *const *sources = (const float *const *)pixels;
    words[0] = words[1] = (vu)vf_load_quads(sources, sample * BLOCK_PIXELS);
    if (format_words(format) == 2)
        words[1] = (vu)vf_load_quads(sources, (samples + sample) * BLOCK_PIXELS);
}

void KERNEL(read_stored)(Worker *worker) {
    ShadingScratch *scratch = &worker->shading;
    const uint32_t samples = worker->pass->pattern->count;
    EACH_BIT (slot, scratch->draw->pipeline->reads) {
        const Attachment *attachment = &worker->pass->attachments[slot];
        for (uint32_t quad = 0; quad < ((scratch->quad_count + 3) & ~3U); quad += QUADS) {
            uint32_t *pixels[QUADS];
            vu words[2];
            vf color[4];
            locate_quads(worker, attachment, samples, quad, pixels);
            load_words(attachment->format, pixels, samples, 0, words);
            words[0] ^= attachment->sign_flip;
            decode(attachment->format, words, color);
            for (int k = 0; k < 4; k++) vf_store(scratch->stored[slot][k] + quad * 4, color[k]);
        }
    }
}

WIDE void blend(tw_blend mode, const vf source[4], vf color[4]) {
    if (mode != TW_BLEND_OVER) {
        for (int k = 0; k < 4; k++) {
            color[k] = mode == TW_BLEND_ADD ? color[k] + source[k] : color[k] * source[k];
        }
        return;
    }
    vf alpha = vf_clamp(source[3], 0, 1);
    vf total = vf_fma(color[3], 1 - alpha, alpha);
    vf share = alpha / vf_max(total, vf_splat(0x1p-30F));
    for (int k = 0; k < 3; k++) color[k] = vf_fma(source[k] - color[k], share, color[k]);
    color[3] = total;
}

WIDE void merge_slot(Worker *worker, uint64_t slot, tw_format format, uint32_t samples,
                     tw_blend mode) {
    const ShadingScratch *scratch = &worker->shading;
    const Attachment *attachment = &worker->pass->attachments[slot];
    const bool per_sample = samples == 1 || scratch->draw->per_sample;
    const uint32_t quad_count = scratch->quad_count;
    for (uint32_t quad = 0; quad < quad_count; quad += QUADS) {
        uint32_t *pixels[QUADS];
        locate_quads(worker, attachment, samples, quad, pixels);
        vf source[4] = {0};
        for (uint32_t k = 0; k < format_channels(format); k++) {
            source[k] = vf_load(scratch->out[slot][k] + quad * 4);
        }
        if (mode == TW_BLEND_OVER) source[3] = vf_load(scratch->out[slot][3] + quad * 4);
        vu result[2] = {0}, below[2] = {0};
        if (mode == TW_BLEND_NONE) encode(format, source, result);
        for (uint32_t s = 0; s < (per_sample ? 1 : samples); s++) {
            if (mode != TW_BLEND_NONE) {
                /* Away from edges a pixel's samples are equal, and one blend serves them all. */
                vu words[2];
                load_words(format, pixels, samples, s, words);
                if (s == 0 || mask_bits(vu_equal(words[0], below[0]) &
                                        vu_equal(words[1], below[1])) != ALL_LANES) {
                    vf color[4];
                    decode(format, words, color);
                    blend(mode, source, color);
                    encode(format, color, result);
                    memcpy(below, words, sizeof below);
                }
            }
            uint32_t staged[2][LANES];
            for (uint32_t w = 0; w < format_words(format); w++) vu_store(staged[w], result[w]);
            for (uint32_t q = 0; q < QUADS; q++) {
                /* Padding repeats the last quad, so writing it again changes nothing. */
                uint32_t live =
                    per_sample ? scratch->live[quad + q]
                               : (uint32_t)quad_source(scratch, quad + q)->fragments->samples[s] >>
                                     quad_first_pixel(scratch, quad + q);
                for (uint32_t w = 0; w < format_words(format); w++) {
                    quad_copy_masked(pixels[q] + (w * samples + s) * BLOCK_PIXELS,
                                     staged[w] + q * 4, live);
                }
            }
        }
    }
}

void KERNEL(merge)(Worker *worker) {
    const Draw *draw = worker->shading.draw;
    const uint32_t samples = worker->pass->pattern->count;
    EACH_BIT (slot, draw->writes) {
        tw_format format = worker->pass->attachments[slot].format;
        tw_blend mode = slot < TW_SLOT_LOCAL ? draw->pipeline->blend : TW_BLEND_NONE;
        bool plain = format == TW_FORMAT_RGBA8_SRGB && mode == TW_BLEND_NONE;
        if (plain && samples == 1) {
            merge_slot(worker, slot, TW_FORMAT_RGBA8_SRGB, 1, TW_BLEND_NONE);
        } else if (plain && samples == 4) {
            merge_slot(worker, slot, TW_FORMAT_RGBA8_SRGB, 4, TW_BLEND_NONE);
        } else if (format == TW_FORMAT_RGBA8_SRGB) {
            merge_slot(worker, slot, TW_FORMAT_RGBA8_SRGB, samples, mode);
        } else {
            merge_slot(worker, slot, format, samples, mode);
        }
    }
}

void KERNEL(encode_color)(tw_format format, const float *color, uint32_t *words) {
    vf channels[4] = {vf_splat(color[0]), vf_splat(color[1]), vf_splat(color[2]),
                      vf_splat(color[3])};
    vu encoded[2];
    encode(format, channels, encoded);
    for (uint32_t w = 0; w < format_words(format); w++) words[w] = encoded[w][0];
}
