/* A pixel's new value, from the shader's color and the old value. */
#ifndef RASTER_KERNELS_BLEND_H
#define RASTER_KERNELS_BLEND_H

#include "raster/kernels/formats.h"
#include "raster/kernels/kernel.h"

WIDE void blend_by_mode(tw_blend mode, const vf source[4], vf color[4]) {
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

/* Multiplies the channels from `first` up to `end` of one side by a factor. */
WIDE void apply_factor(tw_factor factor, int first, int end, const vf source[4], const vf stored[4],
                       const vf constant[4], vf side[4]) {
    if (factor == TW_FACTOR_ONE || (factor == TW_FACTOR_SOURCE_ALPHA_SATURATE && first == 3))
        return;
    /* The factors come in pairs: a value, and then 1 less that value. */
    const tw_factor value = factor & ~1U;
    UNROLLED for (int k = first; k < end; k++) {
        const vf weight = value == TW_FACTOR_SOURCE_ALPHA        ? source[3]
                          : value == TW_FACTOR_ZERO              ? vf_splat(0)
                          : value == TW_FACTOR_SOURCE_COLOR      ? source[k]
                          : value == TW_FACTOR_DESTINATION_COLOR ? stored[k]
                          : value == TW_FACTOR_DESTINATION_ALPHA ? stored[3]
                          : value == TW_FACTOR_CONSTANT_COLOR    ? constant[k]
                          : value == TW_FACTOR_CONSTANT_ALPHA    ? constant[3]
                                                                 : vf_min(source[3], 1 - stored[3]);
        /* With SNORM this reaches 2. Khronos's tests want it so, though the specification clamps
         * it. */
        side[k] *= factor & 1 ? 1 - weight : weight;
    }
}

WIDE void apply_equation(const tw_equation *equation, int first, int end, const vf source[4],
                         const vf stored[4], const vf constant[4], vf result[4]) {
    const tw_blend_op op = equation->op;
    vf above[4] = {source[0], source[1], source[2], source[3]},
       below[4] = {stored[0], stored[1], stored[2], stored[3]};
    if (op < TW_BLEND_OP_MIN) {
        apply_factor(equation->source, first, end, source, stored, constant, above);
        apply_factor(equation->destination, first, end, source, stored, constant, below);
    }
    UNROLLED for (int k = first; k < end; k++) {
        result[k] = op == TW_BLEND_OP_ADD                ? above[k] + below[k]
                    : op == TW_BLEND_OP_SUBTRACT         ? above[k] - below[k]
                    : op == TW_BLEND_OP_REVERSE_SUBTRACT ? below[k] - above[k]
                    : op == TW_BLEND_OP_MIN              ? vf_min(above[k], below[k])
                                                         : vf_max(above[k], below[k]);
    }
}

WIDE void blend_by_equations(const tw_target *target, const float given_constant[4], Format format,
                             const vf shaded[4], vf color[4]) {
    const bool clamps = format.numeric <= NUMERIC_SNORM, is_snorm = format.numeric == NUMERIC_SNORM;
    const float least = is_snorm ? -1 : 0;
    vf source[4], constant[4], stored[4];
    UNROLLED for (int k = 0; k < 4; k++) {
        source[k] =
            clamps ? vf_clamp(is_snorm ? without_nan(shaded[k]) : shaded[k], least, 1) : shaded[k];
        constant[k] =
            clamps ? vf_clamp(vf_splat(given_constant[k]), least, 1) : vf_splat(given_constant[k]);
        stored[k] = color[k];
    }
    apply_equation(&target->color, 0, 3, source, stored, constant, color);
    apply_equation(&target->alpha, 3, 4, source, stored, constant, color);
}

/* One less than an operation's number is its truth table, with a bit for each of these four cases.
 */
WIDE vu apply_logic(tw_logic_op op, vu source, vu stored) {
    const vu cases[4] = {source & stored, source & ~stored, ~source & stored, ~(source | stored)};
    vu result = vu_splat(0);
    for (int i = 0; i < 4; i++) result |= cases[i] & -((op - 1) >> i & 1);
    return result;
}

/* How a draw writes one slot. It is passed by value, so that constants in it specialize the code.
 */
typedef struct Merging {
    tw_target target;
    const float *constant;
    bool blended;
    tw_blend mode;
    tw_logic_op logic_op;
} Merging;

WIDE Merging merging_of(const Draw *draw, uint64_t slot) {
    const tw_pipeline *pipeline = draw->pipeline;
    return (Merging){pipeline->targets[slot - TW_SLOT_COLOR], pipeline->blend_constant,
                     draw->blended >> slot & 1, pipeline->blend,
                     draw->combined >> slot & 1 ? pipeline->logic_op : TW_LOGIC_NONE};
}

WIDE void merge_lanes(Merging merging, Format format, const vf source[4],
                      const vu old[MAX_TEXEL_WORDS], vu words[MAX_TEXEL_WORDS]) {
    const tw_target *target = &merging.target;
    vf color[4] = {source[0], source[1], source[2], source[3]};
    if (merging.blended) {
        decode(format, old, color);
        if (target->blends) {
            blend_by_equations(target, merging.constant, format, source, color);
        } else {
            blend_by_mode(merging.mode, source, color);
        }
    }
    encode(format, color, words);
    /* The rest of a narrow texel's word must stay 0, as samples and tiles are compared by words. */
    for (uint32_t w = 0; merging.logic_op && w < words_of(format); w++) {
        words[w] = apply_logic(merging.logic_op, words[w], old[w]) &
                   channel_bits(format, TW_CHANNEL_ALL, w);
    }
    for (uint32_t w = 0; target->protected_channels && w < words_of(format); w++)
        words[w] ^= (words[w] ^ old[w]) & channel_bits(format, target->protected_channels, w);
}

#endif
