/* The output merger: between a batch's floats and the canvas's pixels. */
#include "raster/kernels/blend.h"

/* Each quad's first pixel in the first sample of an attachment's first plane, or in its own sample
   if it is supersampled. */
WIDE void locate_quads(const Worker *worker, const Attachment *attachment, uint32_t samples,
                       uint32_t first_quad, uint32_t *pixels[FOURS]) {
    const ShadingScratch *scratch = &worker->shading;
    for (uint32_t q = 0; q < FOURS; q++) {
        const QuadSource *source = quad_source(scratch, first_quad + q);
        uint32_t sample = samples == 1 ? 0 : source->sample;
        pixels[q] = source->block + (attachment->plane * samples + sample) * BLOCK_PIXELS +
                    quad_first_pixel(scratch, first_quad + q);
    }
}

WIDE void load_words(Format format, uint32_t *const pixels[FOURS], uint32_t samples,
                     uint32_t sample, vu words[MAX_TEXEL_WORDS]) {
    UNROLLED for (uint32_t w = 0; w < MAX_TEXEL_WORDS; w++) {
        words[w] = w < words_of(format) ? (vu)vf_load_fours((const float *const *)pixels,
                                                            (w * samples + sample) * BLOCK_PIXELS)
                                        : vu_splat(0);
    }
}

/* Where each source has all four quads, a batch's lanes lie as the canvas's pixels do. */
WIDE bool has_whole_blocks(const Worker *worker) {
    return worker->pass->pattern->count == 1 && worker->shading.textures.whole_blocks;
}

WIDE void decode_stored(const Attachment *attachment, Format format, vu words[MAX_TEXEL_WORDS],
                        tw_lanes *stored, size_t lane) {
    vf color[4];
    if (format.channels == 1 && attachment->sign_flip)
        words[0] = (vu)(0 - (vf)words[0]); /* which is never -0 */
    decode(format, words, color);
    UNROLLED for (int k = 0; k < 4; k++) vf_store(stored[k] + lane, color[k]);
}

WIDE void read_slot(Worker *worker, uint64_t slot, Format format) {
    ShadingScratch *scratch = &worker->shading;
    const Attachment *attachment = &worker->pass->attachments[slot];
    vu words[MAX_TEXEL_WORDS] = {0};
    if (has_whole_blocks(worker)) {
        for (size_t i = 0, count = scratch->source_count; i < count; i++) {
            const uint32_t *pixels = scratch->sources[i].block + attachment->plane * BLOCK_PIXELS;
            EACH_PART (first) {
                for (uint32_t w = 0; w < words_of(format); w++)
                    words[w] = vu_load(pixels + w * BLOCK_PIXELS + first);
                decode_stored(attachment, format, words, scratch->stored[slot],
                              i * BLOCK_PIXELS + first);
            }
        }
        return;
    }
    const uint32_t samples = worker->pass->pattern->count;
    for (uint32_t quad = 0; quad < ((scratch->quad_count + 3) & ~3U); quad += FOURS) {
        uint32_t *pixels[FOURS];
        locate_quads(worker, attachment, samples, quad, pixels);
        load_words(format, pixels, samples, 0, words);
        decode_stored(attachment, format, words, scratch->stored[slot], quad * 4);
    }
}

/* Depth and the usual formats of a G-buffer get loops of their own. */
void KERNEL(read_stored)(Worker *worker) {
    EACH_BIT (slot, worker->shading.draw->pipeline->reads) {
        const tw_format format = worker->pass->attachments[slot].format;
        if (format_is_srgb(format)) {
            read_slot(worker, slot, with_order_of(TW_FORMAT_RGBA8_SRGB, format));
        } else if (format == TW_FORMAT_RG16F) {
            read_slot(worker, slot, FORMATS[TW_FORMAT_RG16F]);
        } else if (format == TW_FORMAT_RGBA16F) {
            read_slot(worker, slot, FORMATS[TW_FORMAT_RGBA16F]);
        } else if (format == TW_FORMAT_R32F) {
            read_slot(worker, slot, FORMATS[TW_FORMAT_R32F]);
        } else {
            read_slot(worker, slot, FORMATS[format]);
        }
    }
}

/* With nothing to read, the batch is encoded first, and then written a whole block at a time. For
   BGRA, the format is RGBA and the shader's red and blue change places. */
WIDE void replace_slot(Worker *worker, uint64_t slot, Format format, uint32_t samples,
                       bool per_sample) {
    /* For each set of quads, where each of a block's four lies among them. */
    static const uint8_t ranks[16][4] = {{0},          {0},          {0},          {0, 4},
                                         {0},          {0, 0, 4},    {0, 0, 4},    {0, 4, 8},
                                         {0},          {0, 0, 0, 4}, {0, 0, 0, 4}, {0, 4, 0, 8},
                                         {0, 0, 0, 4}, {0, 0, 4, 8}, {0, 0, 4, 8}, {0, 4, 8, 12}};
    const ShadingScratch *scratch = &worker->shading;
    const size_t first_plane = worker->pass->attachments[slot].plane;
    const tw_lanes *out = scratch->out[slot];
    const bool bgra = format_is_bgra(worker->pass->attachments[slot].format);
    const float *const channels[4] = {out[bgra ? 2 : 0], out[1], out[bgra ? 0 : 2], out[3]};
    tw_lanes encoded[MAX_TEXEL_WORDS];
    format = keeping_non_finite(format, worker->pass->desc.keeps_non_finite);
    for (uint32_t quad = 0, count = scratch->quad_count; quad < count; quad += FOURS) {
        vf color[4];
        vu words[MAX_TEXEL_WORDS];
        UNROLLED for (uint32_t k = 0; k < 4; k++) color[k] = vf_load(channels[k] + quad * 4);
        encode(format, color, words);
        for (uint32_t w = 0; w < words_of(format); w++) vu_store(encoded[w] + quad * 4, words[w]);
    }
    for (const QuadSource *source = scratch->sources, *end = source + scratch->source_count;
         source < end; source++) {
        const uint8_t *rank = ranks[quad_set(quads_touched(source->pixels))];
        /* The entry's own masks, unlike the source's, lack what the shader has discarded. */
        const uint16_t *masks =
            fragments_masks(source->fragments, samples) + (samples > 1 ? source->sample : 0);
        for (size_t w = 0; w < words_of(format); w++) {
            uint32_t *planes =
                source->block +
                ((first_plane + w) * samples + (samples > 1 ? source->sample : 0)) * BLOCK_PIXELS;
            EACH_PART (first) {
                const float *quads[FOURS];
                for (uint32_t q = 0; q < FOURS; q++)
                    quads[q] = encoded[w] + source->first_quad * 4 + rank[first / 4 + q];
                const vu words = (vu)vf_load_fours(quads, 0);
                for (size_t s = 0; s < (per_sample ? 1 : samples); s++) {
                    uint32_t *pixels = planes + s * BLOCK_PIXELS + first;
                    vu_store(pixels, vu_select(mask_from_bits((uint32_t)masks[s] >> first), words,
                                               vu_load(pixels)));
                }
            }
        }
    }
}

/* For a batch of whole blocks. */
WIDE void merge_blocks(Worker *worker, uint64_t slot, Format format, Merging merging) {
    const ShadingScratch *scratch = &worker->shading;
    const size_t plane = worker->pass->attachments[slot].plane;
    format = keeping_non_finite(format, worker->pass->desc.keeps_non_finite);
    for (size_t i = 0, count = scratch->source_count; i < count; i++) {
        uint32_t *pixels = scratch->sources[i].block + plane * BLOCK_PIXELS;
        const uint32_t live = scratch->sources[i].fragments->pixels;
        EACH_PART (first) {
            vf source[4];
            UNROLLED for (uint32_t k = 0; k < 4; k++) source[k] =
                vf_load(scratch->out[slot][k] + i * BLOCK_PIXELS + first);
            vu old[MAX_TEXEL_WORDS] = {0}, words[MAX_TEXEL_WORDS];
            for (uint32_t w = 0; w < words_of(format); w++)
                old[w] = vu_load(pixels + w * BLOCK_PIXELS + first);
            merge_lanes(merging, format, source, old, words);
            for (uint32_t w = 0; w < words_of(format); w++)
                vu_store(pixels + w * BLOCK_PIXELS + first,
                         vu_select(mask_from_bits(live >> first), words[w], old[w]));
        }
    }
}

WIDE void blend_slot(Worker *worker, uint64_t slot, Format format, uint32_t samples,
                     Merging merging) {
    const ShadingScratch *scratch = &worker->shading;
    const Attachment *attachment = &worker->pass->attachments[slot];
    const bool per_sample = samples == 1 || scratch->draw->per_sample;
    format = keeping_non_finite(format, worker->pass->desc.keeps_non_finite);
    for (uint32_t quad = 0, count = scratch->quad_count; quad < count; quad += FOURS) {
        uint32_t *pixels[FOURS], blended[MAX_TEXEL_WORDS][LANES];
        locate_quads(worker, attachment, samples, quad, pixels);
        vf source[4];
        /* Alpha can weigh the color even where the format has none. */
        UNROLLED for (uint32_t k = 0; k < 4; k++) source[k] =
            vf_load(scratch->out[slot][k] + quad * 4);
        vu below[MAX_TEXEL_WORDS] = {0};
        for (uint32_t s = 0; s < (per_sample ? 1 : samples); s++) {
            /* Away from edges a pixel's samples are equal, and one blend serves them all. */
            vu words[MAX_TEXEL_WORDS];
            load_words(format, pixels, samples, s, words);
            if (s == 0 || mask_bits(same_words(format, words, below)) != ALL_LANES) {
                memcpy(below, words, sizeof below);
                merge_lanes(merging, format, source, below, words);
                for (uint32_t w = 0; w < words_of(format); w++) vu_store(blended[w], words[w]);
            }
            /* Padding lies on the last quad's pixels, but has traced no rays. */
            for (uint32_t q = 0; q < FOURS && quad + q < count; q++) {
                uint32_t live =
                    per_sample ? scratch->live[quad + q]
                               : (uint32_t)quad_source(scratch, quad + q)->fragments->samples[s] >>
                                     quad_first_pixel(scratch, quad + q);
                for (uint32_t w = 0; w < words_of(format); w++) {
                    copy_four_masked(pixels[q] + (w * samples + s) * BLOCK_PIXELS,
                                     blended[w] + q * 4, live);
                }
            }
        }
    }
}

static __attribute__((noinline)) void blend_in_any_format(Worker *worker, uint64_t slot) {
    const tw_format format = worker->pass->attachments[slot].format;
    const uint32_t samples = worker->pass->pattern->count;
    const Merging merging = merging_of(worker->shading.draw, slot);
    if (format_is_srgb(format)) {
        blend_slot(worker, slot, with_order_of(TW_FORMAT_RGBA8_SRGB, format), samples, merging);
    } else if (format_is_8_bit(format)) {
        blend_slot(worker, slot, with_order_of(TW_FORMAT_RGBA8, format), samples, merging);
    } else if (format == TW_FORMAT_RGBA16F) {
        blend_slot(worker, slot, FORMATS[TW_FORMAT_RGBA16F], samples, merging);
    } else {
        blend_slot(worker, slot, FORMATS[format], samples, merging);
    }
}

WIDE bool is_sum(tw_equation equation, tw_factor source, tw_factor destination) {
    return equation.op == TW_BLEND_OP_ADD && equation.source == source &&
           equation.destination == destination;
}

/* For one sample of RGBA8 or BGRA8, whose color is blended with these factors. */
WIDE void blend_by_sum(Worker *worker, uint64_t slot, Format format, Merging merging,
                       tw_factor source, tw_factor destination) {
    merging.blended = merging.target.blends = true;
    merging.logic_op = TW_LOGIC_NONE;
    merging.target.color = (tw_equation){source, destination, TW_BLEND_OP_ADD};
    if (has_whole_blocks(worker)) {
        merge_blocks(worker, slot, format, merging);
    } else {
        blend_slot(worker, slot, format, 1, merging);
    }
}

/* Straight and premultiplied alpha get loops of their own. */
static __attribute__((noinline)) void blend_by_any_rule(Worker *worker, uint64_t slot) {
    const tw_format format = worker->pass->attachments[slot].format;
    const Merging merging = merging_of(worker->shading.draw, slot);
    const Format linear = with_order_of(TW_FORMAT_RGBA8, format);
    const tw_factor rest = TW_FACTOR_ONE_MINUS_SOURCE_ALPHA;
    const bool usual = format_as_rgba(format) == TW_FORMAT_RGBA8 &&
                       worker->pass->pattern->count == 1 && merging.blended &&
                       merging.target.blends;
    if (usual && is_sum(merging.target.color, TW_FACTOR_SOURCE_ALPHA, rest)) {
        blend_by_sum(worker, slot, linear, merging, TW_FACTOR_SOURCE_ALPHA, rest);
    } else if (usual && is_sum(merging.target.color, TW_FACTOR_ONE, rest)) {
        blend_by_sum(worker, slot, linear, merging, TW_FACTOR_ONE, rest);
    } else if (format_as_rgba(format) == TW_FORMAT_RGBA8 && has_whole_blocks(worker)) {
        merge_blocks(worker, slot, linear, merging);
    } else if (format_is_srgb(format) && has_whole_blocks(worker)) {
        merge_blocks(worker, slot, with_order_of(TW_FORMAT_RGBA8_SRGB, format), merging);
    } else {
        blend_in_any_format(worker, slot);
    }
}

void KERNEL(merge)(Worker *worker) {
    const Draw *draw = worker->shading.draw;
    const uint32_t samples = worker->pass->pattern->count;
    const bool per_sample = samples == 1 || draw->per_sample;
    EACH_BIT (slot, draw->writes) {
        const tw_format given = worker->pass->attachments[slot].format,
                        format = format_as_rgba(given);
        if (draw->merged >> slot & 1) {
            blend_by_any_rule(worker, slot);
        } else if (format == TW_FORMAT_RGBA8 && has_whole_blocks(worker)) {
            merge_blocks(worker, slot, with_order_of(TW_FORMAT_RGBA8, given), (Merging){0});
        } else if (format == TW_FORMAT_RGBA8_SRGB && has_whole_blocks(worker)) {
            merge_blocks(worker, slot, with_order_of(TW_FORMAT_RGBA8_SRGB, given), (Merging){0});
        } else if (format == TW_FORMAT_RGBA16F && has_whole_blocks(worker)) {
            merge_blocks(worker, slot, FORMATS[TW_FORMAT_RGBA16F], (Merging){0});
        } else if (format == TW_FORMAT_RGBA16F && samples == 1) {
            replace_slot(worker, slot, FORMATS[TW_FORMAT_RGBA16F], 1, true);
        } else if (format == TW_FORMAT_RG16F && samples == 1) {
            replace_slot(worker, slot, FORMATS[TW_FORMAT_RG16F], 1, true);
        } else if (format == TW_FORMAT_RGBA8_SRGB && samples == 1) {
            replace_slot(worker, slot, FORMATS[TW_FORMAT_RGBA8_SRGB], 1, true);
        } else if (format == TW_FORMAT_RGBA8 && samples == 1) {
            replace_slot(worker, slot, FORMATS[TW_FORMAT_RGBA8], 1, true);
        } else if (format == TW_FORMAT_RGBA8_SRGB && samples == 4 && !per_sample) {
            replace_slot(worker, slot, FORMATS[TW_FORMAT_RGBA8_SRGB], 4, false);
        } else if (format == TW_FORMAT_RGBA8 && samples == 4 && !per_sample) {
            replace_slot(worker, slot, FORMATS[TW_FORMAT_RGBA8], 4, false);
        } else if (format == TW_FORMAT_RGBA16F) {
            replace_slot(worker, slot, FORMATS[TW_FORMAT_RGBA16F], samples, per_sample);
        } else {
            replace_slot(worker, slot, FORMATS[format], samples, per_sample);
        }
    }
}
