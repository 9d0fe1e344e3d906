/* The exact tests on one block of one triangle: coverage, then stencil and depth. */
#ifndef RASTER_KERNELS_DEPTH_H
#define RASTER_KERNELS_DEPTH_H

#include "raster/kernels/setup.h"

/* What stays the same for a run of blocks. It is passed by value, so that constants in it
   specialize the code. */
typedef struct BlockTests {
    const Setup *setup;
    const SamplePattern *pattern;
    uint32_t samples;
    tw_compare compare;
    bool writes_depth, uses_stencil, keeps_farthest, may_overflow, may_leave_scissor, observed;
} BlockTests;

/* One block of one triangle. */
typedef struct Candidate {
    uint32_t slot, block, position;
} Candidate;

/* x | y << 16 for some of a block's pixels. */
WIDE vi block_pixels(uint32_t position, uint32_t first) {
    return (int32_t)position +
           (vi_load(QUAD_ORDER_X + first) | vi_load(QUAD_ORDER_Y + first) << 16);
}

/* All ones unless the block lies so far inside the edge that its exact function may overflow. */
WIDE uint32_t edge_is_near(const Setup *setup, Candidate candidate, int edge) {
    float x = (float)(candidate.position & 0xFFFF), y = (float)(candidate.position >> 16);
    float value = setup->slope_x[edge][candidate.slot] * x +
                  setup->slope_y[edge][candidate.slot] * y + setup->offset[edge][candidate.slot];
    return value < 0x1p22F ? UINT32_MAX : 0;
}

/* Fills masks[sample]. */
WIDE void cover_block(BlockTests tests, Candidate candidate, uint32_t *masks) {
    const Setup *setup = tests.setup;
    const size_t slot = candidate.slot;
    for (uint32_t s = 0; s < tests.samples; s++) masks[s] = 0;
    /* Only a triangle of millions of pixels has blocks that no edge is near. */
    uint32_t near[3] = {UINT32_MAX, UINT32_MAX, UINT32_MAX};
    for (int e = 0; tests.may_overflow && e < 3; e++) near[e] = edge_is_near(setup, candidate, e);
    EACH_PART (first) {
        vu pixels = (vu)block_pixels(candidate.position, first), at_pixel[3];
        for (int e = 0; e < 3; e++)
            at_pixel[e] =
                (pixels & 0xFFFF) * setup->a[e][slot] + (pixels >> 16) * setup->b[e][slot];
        for (uint32_t s = 0; s < tests.samples; s++) {
            vu signs = vu_splat(0);
            for (int e = 0; e < 3; e++) {
                signs |= (at_pixel[e] + setup->c[s][e][slot]) & near[e];
            }
            masks[s] |= mask_bits(vi_less(vi_splat(-1), (vi)signs)) << first;
        }
    }
}

/* Vulkan's choice: the center if all samples are covered, otherwise the first that is. */
WIDE void find_centroids(BlockTests tests, const uint32_t *masks, uint8_t *centroids) {
    uint32_t whole = 0xFFFF;
    for (uint32_t s = 0; s < tests.samples; s++) whole &= masks[s];
    EACH_PART (first) {
        vu codes = vu_splat(CENTER_CODE);
        for (uint32_t s = tests.samples; s-- > 0;) {
            vu code = vu_splat(sample_code(tests.pattern, s));
            codes = vu_select(mask_from_bits((masks[s] & ~whole) >> first), code, codes);
        }
        vu_store_low_bytes(centroids + first, codes);
    }
}

WIDE vmask compare_lanes(tw_compare compare, vf value, vf stored) {
    vmask less = vf_less(value, stored);
    if (compare == TW_COMPARE_LESS) return less;
    vmask greater = vf_less(stored, value);
    return (less & mask_from_bits(compare & TW_COMPARE_LESS ? ALL_LANES : 0)) |
           (greater & mask_from_bits(compare & TW_COMPARE_GREATER ? ALL_LANES : 0)) |
           (mask_not(less | greater) & mask_from_bits(compare & TW_COMPARE_EQUAL ? ALL_LANES : 0));
}

WIDE vi apply_stencil_op(tw_stencil_op op, vi value, int32_t reference) {
    switch (op) {
    case TW_STENCIL_ZERO:
        return vi_splat(0);
    case TW_STENCIL_REPLACE:
        return vi_splat(reference);
    case TW_STENCIL_INVERT:
        return value ^ 255;
    case TW_STENCIL_INCREMENT:
        return vi_min(value + 1, vi_splat(255));
    case TW_STENCIL_DECREMENT:
        return vi_max(value - 1, vi_splat(0));
    case TW_STENCIL_INCREMENT_WRAP:
        return (value + 1) & 255;
    case TW_STENCIL_DECREMENT_WRAP:
        return (value - 1) & 255;
    default:
        return value;
    }
}

/* Updates the stencil values of the covered lanes, and returns the lanes that pass. */
static __attribute__((noinline)) uint32_t test_stencil(const tw_stencil_face *face, uint32_t *plane,
                                                       uint32_t covered, uint32_t depth_passed) {
    vi value = vi_truncate(vf_clamp(vf_load(plane), 0, 255));
    int32_t compared = ~face->ignored_bits, kept = face->protected_bits,
            reference = face->reference;
    vmask passed =
        compare_lanes(face->compare ? face->compare : TW_COMPARE_ALWAYS,
                      vf_splat((float)(reference & compared)), vf_from_int(value & compared));
    vi result =
        vi_select(mask_from_bits(depth_passed), apply_stencil_op(face->on_pass, value, reference),
                  apply_stencil_op(face->on_depth_fail, value, reference));
    result = vi_select(passed, result, apply_stencil_op(face->on_fail, value, reference));
    result = vi_select(mask_from_bits(covered), (result & ~kept) | (value & kept), value);
    vf_store(plane, vf_from_int(result));
    return mask_bits(passed);
}

/* Clears the samples that fail from masks[sample], and returns the pixels with one left. */
WIDE uint32_t test_block(BlockTests tests, const Canvas *canvas, Candidate candidate,
                         uint32_t *masks) {
    const Setup *setup = tests.setup;
    uint32_t *block = canvas_block(canvas, candidate.block), slot = candidate.slot, pixels = 0;
    vf farthest = vf_splat(-__builtin_inff());
    for (uint32_t s = 0; s < tests.samples; s++) {
        uint32_t passed_pixels = 0;
        EACH_PART (first) {
            vi places = block_pixels(candidate.position, first);
            vf dx = vf_from_int(places & 0xFFFF) - setup->anchor_x[slot];
            vf dy = vf_from_int((vi)((vu)places >> 16)) - setup->anchor_y[slot];
            if (tests.samples > 1) {
                dx += tests.pattern->pixel_offsets[s][0];
                dy += tests.pattern->pixel_offsets[s][1];
            }
            uint32_t *plane = block + s * BLOCK_PIXELS + first;
            vf depth = depth_at(setup, slot, dx, dy), stored = vf_load(plane);
            vmask passed =
                compare_lanes(tests.compare, depth, stored) & mask_from_bits(masks[s] >> first);
            if (tests.uses_stencil) {
                const tw_pipeline *pipeline = setup->draw->pipeline;
                bool back =
                    packet_field(slot_packet(setup, slot), FIELD_TAG)[slot_lane(setup, slot)] &
                    TAG_BACK_FACING;
                passed &= mask_from_bits(test_stencil(
                    back ? &pipeline->stencil_back : &pipeline->stencil_front,
                    plane + tests.samples * BLOCK_PIXELS, masks[s] >> first, mask_bits(passed)));
            }
            if (tests.writes_depth) {
                stored = vf_select(passed, depth, stored);
                vf_store(plane, stored);
                farthest = s == 0 && first == 0 ? stored : vf_max(stored, farthest);
            }
            passed_pixels |= mask_bits(passed) << first;
        }
        masks[s] = passed_pixels;
        pixels |= passed_pixels;
    }
    if (tests.writes_depth && tests.keeps_farthest) {
        canvas->farthest[candidate.block] = vf_max_within_quads(vf_max_of_quads(farthest))[0];
    }
    return pixels;
}

#endif
