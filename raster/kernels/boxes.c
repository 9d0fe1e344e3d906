/* Questions that binning asks about a packet's bounding boxes. Both coordinates of a corner sit in
   one lane and are under 2^15, so one subtraction compares both. */
#include "raster/kernels/kernel.h"

uint64_t KERNEL(lanes_overlapping)(const Packet *packet, Box box) {
    const uint32_t *low = packet_field(packet, FIELD_LOW), *high = packet_field(packet, FIELD_HIGH);
    /* Unsigned, since the lanes past the count hold anything and may overflow. */
    typedef uint16_t Ends __attribute__((vector_size(sizeof(vu))));
    Ends box_low = (Ends)vu_splat(box_corner(box));
    Ends box_high = (Ends)vu_splat(pack_position(box.right, box.bottom));
    uint64_t lanes = 0;
    for (uint32_t i = 0; i < packet->count; i += LANES) {
        Ends gaps = ((Ends)vu_load(high + i) - box_low) | (box_high - (Ends)vu_load(low + i));
        lanes |=
            (uint64_t)mask_bits(vu_equal((vu)gaps & pack_position(0x8000, 0x8000), vu_splat(0)))
            << i;
    }
    return lanes & low_bits(packet->count);
}

uint64_t KERNEL(lanes_within_two_bins)(const Packet *packet, uint32_t shift) {
    const uint32_t *low = packet_field(packet, FIELD_LOW), *high = packet_field(packet, FIELD_HIGH);
    const uint32_t bin_bits = pack_position(0xFFFF >> shift, 0xFFFF >> shift);
    uint64_t lanes = 0;
    for (uint32_t i = 0; i < packet->count; i += LANES) {
        vu span = (vu_load(high + i) >> shift & bin_bits) - (vu_load(low + i) >> shift & bin_bits);
        lanes |= (uint64_t)mask_bits(vu_equal(span & ~pack_position(1, 1), vu_splat(0))) << i;
    }
    return lanes & low_bits(packet->count);
}

WIDE vi cells_between(vi low, vi high, int32_t least, int32_t greatest, uint32_t shift) {
    return (vi_min(high, vi_splat(greatest)) >> shift) - (vi_max(low, vi_splat(least)) >> shift) +
           1;
}

uint32_t KERNEL(cells_under_boxes)(const Packet *packet, uint64_t lanes, Box within,
                                   uint32_t shift) {
    const uint32_t *low = packet_field(packet, FIELD_LOW), *high = packet_field(packet, FIELD_HIGH);
    vu sums = vu_splat(0);
    for (uint32_t i = 0; i < packet->count; i += LANES) {
        const vu lows = vu_load(low + i), highs = vu_load(high + i);
        const vi columns = cells_between(positions_x(lows), positions_x(highs), within.left,
                                         within.right, shift),
                 rows = cells_between(positions_y(lows), positions_y(highs), within.top,
                                      within.bottom, shift);
        sums +=
            vu_select(mask_from_bits((uint32_t)(lanes >> i)), (vu)columns * (vu)rows, vu_splat(0));
    }
    return vu_sum(sums);
}

Box KERNEL(extent_of_lanes)(const Packet *packet, uint64_t lanes) {
    const uint32_t *low = packet_field(packet, FIELD_LOW), *high = packet_field(packet, FIELD_HIGH);
    /* All four ends become maxima, and then one vector, so that one reduction serves. */
    vf ends[4] = {vf_splat(-INT16_MAX), vf_splat(-INT16_MAX), vf_splat(-1), vf_splat(-1)};
    for (uint32_t i = 0; i < packet->count; i += LANES) {
        vmask chosen = mask_from_bits((uint32_t)(lanes >> i));
        vu lows = vu_load(low + i), highs = vu_load(high + i);
        vi values[4] = {-positions_x(lows), -positions_y(lows), positions_x(highs),
                        positions_y(highs)};
        for (int k = 0; k < 4; k++) {
            ends[k] = vf_select(chosen, vf_max(ends[k], vf_from_int(values[k])), ends[k]);
        }
    }
    vf_transpose_fours(ends);
    vi most =
        vi_truncate(vf_max_of_fours(vf_max(vf_max(ends[0], ends[1]), vf_max(ends[2], ends[3]))));
    return box_from_ends(-most[0], -most[1], most[2], most[3]);
}
