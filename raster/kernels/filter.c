/* From footprints to colors. Eight-bit texels are filtered in 16-bit integers, a left and a right
   texel to a lane, and all others in floats. */
#include "raster/kernels/bytes.h"
#include "raster/kernels/texel_reads.h"

/* Reads one texel of footprints that are `by_texel`. Returns the lanes where it is the border. */
WIDE vmask read_tap(Worker *worker, const Sampler *sampler, uint32_t bytes, uint32_t i, uint32_t k,
                    uint32_t row, uint32_t side, vu words[MAX_TEXEL_WORDS]) {
    const Footprints *found = &worker->footprints;
    const tw_texture *texture = sampler->texture;
    const uint8_t *wrap = sampler->addressing.wrap;
    Texels at = {vi_load(found->x[k] + i) + (int32_t)side, vi_load(found->y[k] + i) + (int32_t)row,
                 vi_load(found->slice[k] + i), vi_load(found->level[k] + i)};
    const vi width = level_sizes(texture->width, at.level),
             height = level_sizes(texture->height, at.level);
    vmask border = mask_from_bits(0);
    if (texture->shape == TW_SHAPE_CUBE) {
        const uint32_t inside = mask_bits(lies_within(at.x, width) & lies_within(at.y, width));
        if (inside != ALL_LANES) {
            int32_t lanes[4][LANES];
            vi_store(lanes[0], width);
            vi_store(lanes[1], at.x);
            vi_store(lanes[2], at.y);
            vi_store(lanes[3], at.slice);
            KERNEL(cross_seams)(inside ^ ALL_LANES, lanes[0], lanes[1], lanes[2], lanes[3]);
            at = (Texels){vi_load(lanes[1]), vi_load(lanes[2]), vi_load(lanes[3]), at.level};
        }
    } else {
        if (wrap[0] == TW_WRAP_BORDER) border |= mask_not(lies_within(at.x, width));
        if (wrap[1] == TW_WRAP_BORDER) border |= mask_not(lies_within(at.y, height));
        if (wrap[2] == TW_WRAP_BORDER) {
            const vi depth = level_sizes(texture->layers, at.level);
            border |= mask_not(lies_within(at.slice, depth));
            at.slice = wrap_around(at.slice, depth);
        }
        at.x = wrap_around(at.x, width);
        at.y = wrap_around(at.y, height);
    }
    read_texels(worker, texture, bytes, at, words);
    return border;
}

/* How filter_bytes gets a row's pair of texels. */
typedef enum PairSource {
    PAIRS_IN_PLACE,

    PAIRS_OF_R8,
    PAIRS_OF_RG8,
    PAIRS_BY_TEXEL
} PairSource;

/* Lays out the pairs as vu_load_pairs does. */
WIDE void read_byte_pairs(Worker *worker, const Sampler *sampler, const uint8_t *storage,
                          PairSource source, uint32_t i, uint32_t k, uint32_t row, vu halves[2]) {
    const Footprints *found = &worker->footprints;
    const int32_t *offsets = (row ? found->lower[k] : found->upper[k]) + i;
    halves[1] = vu_splat(0xFF00FF00); /* blue is 0 and alpha 1 */
    if (source == PAIRS_IN_PLACE) {
        vu_load_pairs((const uint32_t *)storage, offsets, &halves[0], &halves[1]);
    } else if (source == PAIRS_OF_RG8) {
        halves[0] = gather_narrow(storage, offsets, 2, 4);
    } else if (source == PAIRS_OF_R8) {
        const vu pair = gather_narrow(storage, offsets, 1, 2);
        halves[0] = (pair | pair << 8) & 0x00FF00FF;
    } else {
        vu left[MAX_TEXEL_WORDS], right[MAX_TEXEL_WORDS];
        read_tap(worker, sampler, 4, i, k, row, 0, left);
        read_tap(worker, sampler, 4, i, k, row, 1, right);
        join_pair(left[0], right[0], halves);
    }
}

/* `channels` are counted from a texel's lowest byte. */
WIDE void filter_bytes(const TextureUnit *unit, const Sampler *sampler, uint32_t channels,
                       bool srgb, PairSource source, tw_lanes *out) {
    Worker *worker = unit->worker;
    const Footprints *found = &worker->footprints;
    const uint8_t *storage = sampler->texture->storage;
    const ByteOutputs outs = outputs_by_byte(sampler->texture->format, out);
    const uint32_t *upcoming = found->upcoming;
    for (uint32_t i = 0, lanes = unit->lanes; i < lanes; i += LANES) {
        vi sums[4] = {0};
        if (upcoming) prefetch_texels(found, upcoming, 4, 0, i);
        if (upcoming && levels_needed(found, i) > 1) prefetch_texels(found, upcoming, 4, 1, i);
        for (uint32_t k = 0, levels = levels_needed(found, i); k < levels; k++) {
            _Pragma("GCC unroll 2") for (uint32_t row = 0; row < 2; row++) {
                vu halves[2];
                read_byte_pairs(worker, sampler, storage, source, i, k, row, halves);
                add_pair(halves, vu_load(found->weights[k][row] + i), channels, srgb, sums);
            }
        }
        store_sums(sums, channels, srgb, outs, i);
    }
}

/* It gives what filter_bytes would. */
WIDE void read_nearest(const TextureUnit *unit, const Sampler *sampler, uint32_t channels,
                       bool srgb, tw_lanes *out) {
    const Footprints *found = &unit->worker->footprints;
    const uint8_t *storage = sampler->texture->storage;
    const ByteOutputs outs = outputs_by_byte(sampler->texture->format, out);
    for (size_t i = 0, lanes = unit->lanes; i < lanes; i += LANES)
        store_texels(gather_narrow(storage, found->upper[0] + i, 4, 4), channels, srgb, outs, i);
}

/* The usual lookups get loops of their own. */
static void filter_in_integers(const TextureUnit *unit, const Sampler *sampler,
                               const tw_lookup *lookup) {
    const tw_format format = sampler->texture->format;
    const bool srgb = format_is_srgb(format);
    tw_lanes *out = lookup->out;
    const uint32_t channels = channels_by_byte(format, lookup->channels);
    if (sampler->by_texel) {
        filter_bytes(unit, sampler, channels, srgb, PAIRS_BY_TEXEL, out);
    } else if (!format_is_8_bit(format)) {
        filter_bytes(unit, sampler, channels, false,
                     format == TW_FORMAT_R8 ? PAIRS_OF_R8 : PAIRS_OF_RG8, out);
    } else if (unit->worker->footprints.one_texel && srgb) {
        read_nearest(unit, sampler, channels, true, out);
    } else if (unit->worker->footprints.one_texel) {
        read_nearest(unit, sampler, channels, false, out);
    } else if (channels == TW_ALPHA) {
        filter_bytes(unit, sampler, TW_ALPHA, false, PAIRS_IN_PLACE, out);
    } else if (srgb && channels == TW_RGB) {
        filter_bytes(unit, sampler, TW_RGB, true, PAIRS_IN_PLACE, out);
    } else if (srgb && channels == TW_RGBA) {
        filter_bytes(unit, sampler, TW_RGBA, true, PAIRS_IN_PLACE, out);
    } else if (srgb) {
        filter_bytes(unit, sampler, channels, true, PAIRS_IN_PLACE, out);
    } else if (channels == TW_RGBA) {
        filter_bytes(unit, sampler, TW_RGBA, false, PAIRS_IN_PLACE, out);
    } else if (channels == (TW_GREEN | TW_BLUE)) {
        filter_bytes(unit, sampler, TW_GREEN | TW_BLUE, false, PAIRS_IN_PLACE, out);
    } else if (channels == TW_RGB) {
        filter_bytes(unit, sampler, TW_RGB, false, PAIRS_IN_PLACE, out);
    } else {
        filter_bytes(unit, sampler, channels, false, PAIRS_IN_PLACE, out);
    }
}

/* A texel with no weight adds nothing, even if it is not finite. */
WIDE void add_tap(const Sampler *sampler, Format format, const vu words[MAX_TEXEL_WORDS],
                  const vmask *border, vf reference, vu weight, vf sums[4]) {
    const tw_sampler *state = sampler->state;
    vf color[4];
    decode(format, words, color);
    UNROLLED for (int c = 0; c < 4; c++) {
        if (border && c < format.channels)
            color[c] = vf_select(*border, (vf)vu_splat(tw_bits_of(sampler->border[c])), color[c]);
    }
    if (state->compare)
        color[0] =
            vf_select(compare_lanes(state->compare, reference, color[0]), vf_splat(1), vf_splat(0));
    const vf share = vf_from_int((vi)weight) * (1.0F / WEIGHT_ONE);
    UNROLLED for (int c = 0; c < 4; c++) {
        sums[c] = vf_select(vu_equal(weight, vu_splat(0)), sums[c],
                            holds_integers(format) ? color[c] : vf_fma(color[c], share, sums[c]));
    }
}

WIDE bool has_weight(vu weights) {
    return mask_bits(vu_equal(weights, vu_splat(0))) != ALL_LANES;
}

WIDE void store_floats(Format format, const vf sums[4], const tw_lookup *lookup, uint32_t i) {
    UNROLLED for (uint32_t c = 0; c < 4; c++) {
        if (lookup->channels >> c & 1)
            vf_store(lookup->out[c] + i,
                     holds_integers(format) ? sums[c] : with_fixed_nan(sums[c]));
    }
}

WIDE vf reference_for(Format format, const float *references) {
    return format.numeric == NUMERIC_UNORM ? vf_clamp(vf_load(references), 0, 1)
                                           : vf_load(references);
}

WIDE void filter_floats(const TextureUnit *unit, const Sampler *sampler, Format format,
                        const float *references, const tw_lookup *lookup) {
    const Footprints *found = &unit->worker->footprints;
    for (uint32_t i = 0; found->one_texel && i < unit->lanes; i += LANES) {
        vf sums[4] = {0};
        vu words[MAX_TEXEL_WORDS] = {0};
        gather_texels(sampler->texture->storage, format.bytes, vi_load(found->upper[0] + i), words);
        add_tap(sampler, format, words, NULL, reference_for(format, references + i),
                vu_splat(WEIGHT_ONE), sums);
        store_floats(format, sums, lookup, i);
    }
    for (uint32_t i = 0; !found->one_texel && i < unit->lanes; i += LANES) {
        vf sums[4] = {0};
        const vf reference = reference_for(format, references + i);
        for (uint32_t line = 0; line < 2 * levels_needed(found, i); line++) {
            const uint32_t k = line / 2, row = line % 2;
            const vu weights = vu_load(found->weights[k][row] + i);
            vu pair[2][MAX_TEXEL_WORDS] = {0};
            if (!has_weight(weights)) continue;
            if (!sampler->by_texel) {
                gather_pair(sampler->texture->storage,
                            (row ? found->lower[k] : found->upper[k]) + i, format.bytes, pair);
                add_tap(sampler, format, pair[0], NULL, reference, weights & 0xFFFF, sums);
                add_tap(sampler, format, pair[1], NULL, reference, weights >> 16, sums);
                continue;
            }
            for (uint32_t side = 0; side < 2; side++) {
                const vu weight = weights >> 16 * side & 0xFFFF;
                if (!has_weight(weight)) continue;
                const vmask border =
                    read_tap(unit->worker, sampler, format.bytes, i, k, row, side, pair[0]);
                add_tap(sampler, format, pair[0], &border, reference, weight, sums);
            }
        }
        store_floats(format, sums, lookup, i);
    }
}

static __attribute__((noinline)) void filter_in_floats(const TextureUnit *unit,
                                                       const Sampler *sampler,
                                                       const float *reference,
                                                       const tw_lookup *lookup) {
    const tw_format format = sampler->texture->format;
    if (format == TW_FORMAT_R32F) {
        filter_floats(unit, sampler, FORMATS[TW_FORMAT_R32F], reference, lookup);
    } else if (format == TW_FORMAT_R16) {
        filter_floats(unit, sampler, FORMATS[TW_FORMAT_R16], reference, lookup);
    } else if (format == TW_FORMAT_RGBA16F) {
        filter_floats(unit, sampler, FORMATS[TW_FORMAT_RGBA16F], reference, lookup);
    } else if (format == TW_FORMAT_RGBA32F) {
        filter_floats(unit, sampler, FORMATS[TW_FORMAT_RGBA32F], reference, lookup);
    } else if (format_as_rgba(format) == TW_FORMAT_RGBA8) {
        filter_floats(unit, sampler, with_order_of(TW_FORMAT_RGBA8, format), reference, lookup);
    } else {
        filter_floats(unit, sampler, FORMATS[format], reference, lookup);
    }
}

static void weigh_one_texel(Footprints *found, uint32_t lanes) {
    for (uint32_t i = 0; i < lanes; i += LANES) {
        vu_store(found->weights[0][0] + i, vu_splat(WEIGHT_ONE));
        vu_store(found->weights[0][1] + i, vu_splat(0));
    }
}

void KERNEL(filter)(const TextureUnit *unit, const Sampler *sampler, const float *reference,
                    const tw_lookup *lookup) {
    Footprints *found = &unit->worker->footprints;
    if (found->one_texel && sampler->in_integers && !format_is_8_bit(sampler->texture->format))
        weigh_one_texel(found, unit->lanes);
    if (sampler->in_integers) {
        filter_in_integers(unit, sampler, lookup);
    } else {
        filter_in_floats(unit, sampler, reference ? reference : ZERO_LANES, lookup);
    }
}
