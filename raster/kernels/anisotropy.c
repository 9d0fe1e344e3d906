/* Anisotropic filtering: taps along the longer of a pixel's two steps, each from the level that
   fits the shorter one. A lane's result does not depend on how many taps the others need. */
#include "raster/kernels/texturing.h"

enum { MOST_TAPS = 16 };

void KERNEL(plan_taps)(Taps *taps, const Sampler *sampler, const tw_coordinates *at,
                       uint32_t lanes) {
    for (uint32_t i = 0; i < lanes; i += LANES) {
        const Gradient u = gradient_at(at, 0, i), v = gradient_at(at, 1, i);
        vf across = squared_texels(sampler->texture, u.across, v.across),
           down = squared_texels(sampler->texture, u.down, v.down), longest = vf_max(across, down);
        vf ratio = vf_sqrt(longest / vf_max(vf_min(across, down), vf_splat(1)));
        vf count = vf_clamp(vf_floor(ratio + 0.75F), 1, (float)sampler->state->anisotropy);
        vmask sideways = vf_less(down, across), single = vf_less(count, vf_splat(2));
        vf_store(taps->count + i, count);
        vf_store(taps->step_u + i,
                 vf_select(single, vf_splat(0), vf_select(sideways, u.across, u.down) / count));
        vf_store(taps->step_v + i,
                 vf_select(single, vf_splat(0), vf_select(sideways, v.across, v.down) / count));
        vf_store(taps->level + i, half_log2(longest / (count * count)));
    }
}

/* The batch's quads, those with the most taps first, so that each tap is taken by a first part of
   the lanes alone. */
typedef struct TapOrder {
    uint32_t most_taps;
    uint32_t lanes[MOST_TAPS]; /* that take each tap */
    bool is_sorted;            /* otherwise the quads stay where they are, and all take every tap */
    uint8_t quads[BATCH_QUADS];
} TapOrder;

static void order_quads(TapOrder *order, const Taps *taps, uint32_t lanes, bool may_sort) {
    _Alignas(CACHE_LINE) int32_t counts[TW_BATCH_LANES];
    vf most = vf_splat(1), negated_least = vf_splat(-MOST_TAPS);
    for (uint32_t i = 0; i < lanes; i += LANES) {
        const vf count = vf_max_within_fours(vf_load(taps->count + i));
        vi_store(counts + i, vi_truncate(count));
        most = vf_max(count, most);
        negated_least = vf_max(-count, negated_least);
    }
    order->most_taps = (uint32_t)vf_max_of_fours(most)[0];
    order->is_sorted = may_sort && (float)order->most_taps > -vf_max_of_fours(negated_least)[0];
    for (uint32_t tap = 0; tap < MOST_TAPS; tap++) order->lanes[tap] = lanes;
    if (!order->is_sorted) return;
    /* A counting sort, by the last tap that each quad takes. */
    uint32_t places[MOST_TAPS] = {0}, placed = 0;
    for (uint32_t i = 0; i < lanes; i += 4) places[counts[i] - 1]++;
    for (uint32_t tap = order->most_taps; tap-- > 0;) {
        const uint32_t ending = places[tap];
        places[tap] = placed;
        placed += ending;
        order->lanes[tap] = padded_lanes(4 * placed);
    }
    for (uint32_t i = 0; i < lanes; i += 4)
        order->quads[places[counts[i] - 1]++] = (uint8_t)(i / 4);
}

/* Returns the values in the order's lanes, which may lie in `room`. */
static const float *sort_lanes(const TapOrder *order, const float *values, float *room) {
    if (!order->is_sorted) return values;
    for (size_t quad = 0; quad < order->lanes[0] / 4; quad++)
        memcpy(room + 4 * quad, values + 4 * (size_t)order->quads[quad], 4 * sizeof(float));
    return room;
}

/* The means of the sums, back in the batch's lanes. */
static void store_means(const TapOrder *order, float *sums, const float *counts, float *out) {
    float *means = order->is_sorted ? sums : out;
    for (uint32_t i = 0; i < order->lanes[0]; i += LANES)
        vf_store(means + i, with_fixed_nan(vf_load(sums + i) / vf_load(counts + i)));
    for (size_t quad = 0; order->is_sorted && quad < order->lanes[0] / 4; quad++)
        memcpy(out + 4 * (size_t)order->quads[quad], means + 4 * quad, 4 * sizeof(float));
}

WIDE void add_tap_to_sums(uint32_t tap, const float *counts, const float *texels, uint32_t lanes,
                          float *sums) {
    const vf number = vf_splat((float)tap);
    for (uint32_t i = 0; tap == 0 && i < lanes; i += LANES)
        vf_store(sums + i, 0 + vf_load(texels + i));
    for (uint32_t i = 0; tap > 0 && i < lanes; i += LANES) {
        const vf sum = vf_load(sums + i);
        vf_store(sums + i,
                 vf_select(vf_less(number, vf_load(counts + i)), sum + vf_load(texels + i), sum));
    }
}

void KERNEL(sample_along_axis)(const TextureUnit *unit, const Sampler *leader,
                               const tw_coordinates *at, const tw_lookup *lookups, uint32_t count) {
    Taps taps;
    TapOrder order;
    KERNEL(plan_taps)(&taps, leader, at, unit->lanes);
    /* A model must hear of the lanes where they are, and only the arrays below are moved. */
    order_quads(&order, &taps, unit->lanes,
                !unit->announces && !at->layer && !at->reference && !at->bias);
    tw_lanes u, v, room[6], texels[MOST_ALONG_AXIS][4], sums[MOST_ALONG_AXIS][4];
    tw_coordinates moved = *at;
    moved.level = sort_lanes(&order, taps.level, room[0]);
    bool in_integers = true;
    for (uint32_t k = 0; k < count; k++)
        in_integers &= unit->samplers[lookups[k].binding].in_integers;
    /* The mean of one tap is that tap, unless it is -0, which integers never give. */
    if (order.most_taps == 1 && in_integers) {
        KERNEL(sample_once)(unit, leader, &moved, lookups, count);
        return;
    }
    const float *counts = sort_lanes(&order, taps.count, room[1]),
                *step_u = sort_lanes(&order, taps.step_u, room[2]),
                *step_v = sort_lanes(&order, taps.step_v, room[3]),
                *center_u = sort_lanes(&order, at->u, room[4]),
                *center_v = sort_lanes(&order, at->v, room[5]);
    moved.u = u;
    moved.v = v;
    tw_lookup of_tap[MOST_ALONG_AXIS];
    for (uint32_t k = 0; k < count; k++)
        of_tap[k] = (tw_lookup){lookups[k].binding, lookups[k].channels, texels[k]};
    TextureUnit part = *unit;
    for (uint32_t tap = 0; tap < order.most_taps; tap++) {
        const vf number = vf_splat((float)tap);
        part.lanes = order.lanes[tap];
        for (uint32_t i = 0; i < part.lanes; i += LANES) {
            vf last = vf_load(counts + i) - 1, offset = vf_min(number, last) - last * 0.5F;
            vf_store(u + i, vf_fma(vf_load(step_u + i), offset, vf_load(center_u + i)));
            vf_store(v + i, vf_fma(vf_load(step_v + i), offset, vf_load(center_v + i)));
        }
        KERNEL(sample_once)(&part, leader, &moved, of_tap, count);
        for (uint32_t k = 0; k < count; k++) {
            EACH_BIT (c, lookups[k].channels & TW_RGBA)
                add_tap_to_sums(tap, counts, texels[k][c], part.lanes, sums[k][c]);
        }
    }
    for (uint32_t k = 0; k < count; k++) {
        EACH_BIT (c, lookups[k].channels & TW_RGBA)
            store_means(&order, sums[k][c], counts, lookups[k].out[c]);
    }
}
