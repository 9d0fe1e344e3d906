/* The exact tests on one block of one triangle: coverage, then stencil and depth. */
#ifndef RASTER_KERNELS_DEPTH_H
#define RASTER_KERNELS_DEPTH_H

#include "raster/kernels/setup.h"

/* What stays the same for a run of blocks. It is passed by value, so that constants in it
   specialize the code. */
typedef struct BlockTests {
    const Setup *setup;
    const float *given_depths; /* a shader's for the block, in place of the plane's; or NULL */
    uint32_t samples, masked_samples;
    uint32_t stencil_offset; /* in words from a block's start */
    tw_compare compare;
    bool writes_depth, uses_stencil, may_overflow, may_leave_scissor, observed, clamps;
    bool covers_boxes;
} BlockTests;

/* Whether the block lies so far inside the edge that its exact function may overflow. Only a
   triangle of millions of pixels has such blocks. */
WIDE bool edge_is_far(const Setup *setup, Candidate candidate, int edge) {
    float x = (float)position_x(candidate.position), y = (float)position_y(candidate.position);
    return setup->slope_x[edge][candidate.triangle] * x +
               setup->slope_y[edge][candidate.triangle] * y +
               setup->offset[edge][candidate.triangle] >=
           0x1p22F;
}

/* The edge functions at some pixels of a block, less each sample's constant. */
typedef struct Edges {
    vu at_pixel[3];
    uint32_t counts[3]; /* all ones, or zero for an edge that is far */
} Edges;

WIDE Edges edges_at(BlockTests tests, Candidate candidate, vu x, vu y) {
    const Setup *setup = tests.setup;
    Edges edges;
    for (int e = 0; e < 3; e++) {
        edges.at_pixel[e] =
            x * setup->a[e][candidate.triangle] + y * setup->b[e][candidate.triangle];
        edges.counts[e] = tests.may_overflow && edge_is_far(setup, candidate, e) ? 0 : UINT32_MAX;
    }
    return edges;
}

/* Every part of a block has the shape of the first, so it is whole pixels away. */
WIDE Edges edges_of_part(const Setup *setup, size_t triangle, Edges edges, uint32_t first) {
    for (int e = 0; e < 3; e++) {
        edges.at_pixel[e] += vu_splat(setup->a[e][triangle]) * (uint32_t)MORTON_X[first] +
                             vu_splat(setup->b[e][triangle]) * (uint32_t)MORTON_Y[first];
    }
    return edges;
}

WIDE vmask cover_sample(const Setup *setup, size_t triangle, const Edges *edges, uint32_t sample) {
    vu signs = vu_splat(0);
    for (int e = 0; e < 3; e++)
        signs |= (edges->at_pixel[e] + setup->c[sample][e][triangle]) & edges->counts[e];
    return vu_sign_clear(signs);
}

/* A triangle's box is already cut to the scissor. Both halves of a position are compared at once:
   a borrow reaches the upper half only where the lower one has failed. */
WIDE vmask lie_in_box(const Setup *setup, size_t triangle, vu positions) {
    const vu signs = (positions - setup->low[triangle]) | (setup->high[triangle] - positions);
    return vu_equal(signs & 0x80008000U, vu_splat(0));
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

WIDE vmask apply_stencil(BlockTests tests, size_t triangle, uint32_t *first_plane, vmask covered,
                         vmask passed) {
    const Setup *setup = tests.setup;
    const tw_pipeline *pipeline = setup->draw->pipeline;
    bool back =
        packet_field(setup_packet(setup, triangle), FIELD_TAG)[setup_lane(setup, triangle)] &
        TAG_BACK_FACING;
    return passed & mask_from_bits(test_stencil(
                        back ? &pipeline->stencil_back : &pipeline->stencil_front,
                        first_plane + tests.stencil_offset, mask_bits(covered), mask_bits(passed)));
}

/* Adds one vector's lanes to a block's mask. */
WIDE void put_part(uint16_t *mask, uint32_t first, vmask lanes) {
    *mask = (uint16_t)((first ? *mask : 0) | mask_bits(lanes) << first);
}

/* The pixels with any sample covered, and with any that passed. */
typedef struct BlockOutcome {
    uint16_t covered, passed;
} BlockOutcome;

/* Fills passed[sample]. It finds covered[sample] too, unless that is `given`. */
WIDE BlockOutcome test_block(BlockTests tests, const Canvas *canvas, Candidate candidate,
                             bool given, uint16_t *covered, uint16_t *passed) {
    const Setup *setup = tests.setup;
    const size_t triangle = candidate.triangle;
    uint32_t *block = canvas_block(canvas, candidate.block);
    BlockOutcome outcome = {0};
    const vu pixels = candidate.position + pack_positions(vu_load(MORTON_X), vu_load(MORTON_Y)),
             x = (vu)positions_x(pixels), y = (vu)positions_y(pixels);
    const Edges first_edges = edges_at(tests, candidate, x, y);
    /* Both are multiples of 1/256 under 2^16, so they stay exact from part to part. */
    const vf dx = vf_from_int((vi)x) - setup->anchor_x[triangle],
             dy = vf_from_int((vi)y) - setup->anchor_y[triangle];
    vf centers[16 / LANES];
    EACH_PART (first) {
        centers[first / LANES] =
            depth_at(setup, triangle, MORTON_X[first] ? dx + 2 : dx, MORTON_Y[first] ? dy + 2 : dy);
    }
    EACH_PART (first) {
        const Edges edges = edges_of_part(setup, triangle, first_edges, first);
        const vf at_center = centers[first / LANES];
        vmask any_covered = mask_from_bits(0), any_passed = mask_from_bits(0);
        const vmask in_box =
            lie_in_box(setup, triangle, pixels + pack_position(MORTON_X[first], MORTON_Y[first]));
        for (uint32_t s = 0; s < tests.samples; s++) {
            vmask inside = given                ? mask_from_bits((uint32_t)covered[s] >> first)
                           : tests.covers_boxes ? in_box
                                                : cover_sample(setup, triangle, &edges, s);
            if (tests.may_leave_scissor) inside &= in_box;
            if (!given && tests.masked_samples >> s & 1) inside = mask_from_bits(0);
            uint32_t *plane = block + s * BLOCK_PIXELS + first;
            vf depth = tests.samples > 1 ? at_center + setup->depth_offset[s][triangle] : at_center;
            if (tests.given_depths) depth = vf_load(tests.given_depths + first);
            if (tests.clamps) depth = round_depths(setup->draw, clamp_depth(setup->draw, depth));
            vmask visible = inside;
            /* A pass may have no plane of depth to read. */
            if (tests.compare != TW_COMPARE_ALWAYS)
                visible &= compare_lanes(tests.compare, depth, vf_load(plane));
            if (tests.uses_stencil)
                visible = apply_stencil(tests, triangle, plane, inside, visible);
            if (tests.writes_depth) vf_store(plane, vf_select(visible, depth, vf_load(plane)));
            if (!given) put_part(&covered[s], first, inside);
            put_part(&passed[s], first, visible);
            any_covered |= inside;
            any_passed |= visible;
        }
        put_part(&outcome.covered, first, any_covered);
        put_part(&outcome.passed, first, any_passed);
    }
    return outcome;
}

#endif
