/* A batch's inputs: where each lane lies, and its varyings there. */
#ifndef RASTER_KERNELS_INTERPOLATE_H
#define RASTER_KERNELS_INTERPOLATE_H

#include "raster/kernels/depth_plane.h"

/* Gives a shader the very z that is tested, with its bias and its clamp. */
static void adjust_depths(ShadingScratch *scratch, uint32_t quads) {
    const Draw *draw = scratch->draw;
    for (size_t quad = 0, lane = 0; quad < quads; quad += FOURS, lane += LANES) {
        vf corner[3][4] = {0};
        for (int k = 0; k < 3; k++) {
            const vf vertices = vf_load_fours(scratch->quad_vertices[k] + quad, 0);
            corner[k][VERTEX_X] = VF_LANE_OF_FOUR(vertices, VERTEX_X);
            corner[k][VERTEX_Y] = VF_LANE_OF_FOUR(vertices, VERTEX_Y);
            corner[k][VERTEX_DEPTH] = VF_LANE_OF_FOUR(vertices, VERTEX_DEPTH);
        }
        const DepthPlane plane = depth_plane_of(corner);
        vf depth = corner[0][VERTEX_DEPTH];
        if (draw->biased) depth += depth_bias_of(draw, corner, plane);
        depth = vf_fma(vf_load(scratch->x + lane) - corner[0][VERTEX_X], plane.across, depth);
        depth = vf_fma(vf_load(scratch->y + lane) - corner[0][VERTEX_Y], plane.down, depth);
        vf_store(scratch->z + lane, clamp_depth(draw, depth) * draw->depth_sign);
    }
}

/* At the scratch's x and y. The screen's values are those without perspective: z, 1 / w and the
 * linear shares. */
WIDE void find_shares(ShadingScratch *scratch, uint32_t quads, bool with_screen_values,
                      bool solid) {
    tw_lanes sums;
    vf first[3];
    for (int k = 0; solid && k < 3; k++) first[k] = vf_load_fours(scratch->quad_vertices[k], 0);
    for (size_t quad = 0, lane = 0; quad < quads; quad += FOURS, lane += LANES) {
        /* Offsets from the point are exact, and keep each area accurate however far the corners
           are. */
        vf corners[3], dx[3], dy[3], areas[3], scaled[3];
        for (int k = 0; k < 3; k++) {
            corners[k] = solid ? first[k] : vf_load_fours(scratch->quad_vertices[k] + quad, 0);
            dx[k] = VF_LANE_OF_FOUR(corners[k], VERTEX_X) - vf_load(scratch->x + lane);
            dy[k] = VF_LANE_OF_FOUR(corners[k], VERTEX_Y) - vf_load(scratch->y + lane);
        }
        for (int k = 0; k < 3; k++) {
            int next = (k + 1) % 3, last = (k + 2) % 3;
            areas[k] = vf_difference_of_products(dx[next], dy[last], dx[last], dy[next]);
            scaled[k] = areas[k] * VF_LANE_OF_FOUR(corners[k], VERTEX_INVERSE_W);
        }
        vf_store(sums + lane, scaled[0] + scaled[1] + scaled[2]);
        vf_store(scratch->shares[0] + lane, scaled[1]);
        vf_store(scratch->shares[1] + lane, scaled[2]);
        if (!with_screen_values) continue;
        vf depth = vf_splat(0);
        for (int k = 0; k < 3; k++)
            depth = vf_fma(VF_LANE_OF_FOUR(corners[k], VERTEX_DEPTH) * scratch->draw->depth_sign,
                           areas[k], depth);
        const vf whole = areas[0] + areas[1] + areas[2], inverse_whole = 1 / whole;
        vf_store(scratch->z + lane, depth / whole);
        vf_store(scratch->inverse_w + lane, (scaled[0] + scaled[1] + scaled[2]) * inverse_whole);
        for (int k = 0; k < 2; k++)
            vf_store(scratch->linear_shares[k] + lane, areas[k + 1] * inverse_whole);
    }
    for (size_t lane = 0; lane < quads * 4; lane += LANES) {
        const vf inverse_sum = 1 / vf_load(sums + lane);
        vf_store(scratch->shares[0] + lane, vf_load(scratch->shares[0] + lane) * inverse_sum);
        vf_store(scratch->shares[1] + lane, vf_load(scratch->shares[1] + lane) * inverse_sum);
    }
}

#define MIX_VARYING(k) \
    vf_fma(VF_LANE_OF_FOUR(four.to_third, k), third, \
           vf_fma(VF_LANE_OF_FOUR(four.to_second, k), second, VF_LANE_OF_FOUR(four.base, k)))

/* Four varyings at the first corner of each quad's triangle, and their change to the other two. */
typedef struct FourVaryings {
    vf base, to_second, to_third;
} FourVaryings;

WIDE FourVaryings load_varyings(const ShadingScratch *scratch, size_t quad, size_t first) {
    const vf base = vf_load_fours(scratch->quad_vertices[0] + quad, first);
    return (FourVaryings){base, vf_load_fours(scratch->quad_vertices[1] + quad, first) - base,
                          vf_load_fours(scratch->quad_vertices[2] + quad, first) - base};
}

WIDE void mix_fours(const ShadingScratch *scratch, tw_lanes *shares, tw_varying_set set,
                    tw_lanes *out, uint32_t quads, bool solid) {
    for (size_t first = VERTEX_VARYINGS; set; set >>= 4, first += 4, out += 4) {
        const uint32_t wanted = (uint32_t)set;
        if (!(wanted & 15)) continue;
        FourVaryings four = load_varyings(scratch, 0, first);
        for (size_t quad = 0, lane = 0; quad < quads; quad += FOURS, lane += LANES) {
            const vf second = vf_load(shares[0] + lane), third = vf_load(shares[1] + lane);
            if (!solid) four = load_varyings(scratch, quad, first);
            if (wanted & 1) vf_store(out[0] + lane, MIX_VARYING(0));
            if (wanted & 2) vf_store(out[1] + lane, MIX_VARYING(1));
            if (wanted & 4) vf_store(out[2] + lane, MIX_VARYING(2));
            if (wanted & 8) vf_store(out[3] + lane, MIX_VARYING(3));
        }
    }
}

static void mix_varyings(const ShadingScratch *scratch, tw_lanes *shares, tw_varying_set set,
                         tw_lanes *out, uint32_t quads) {
    if (scratch->solid) {
        mix_fours(scratch, shares, set, out, BATCH_QUADS, true);
    } else {
        mix_fours(scratch, shares, set, out, quads, false);
    }
}

/* Culling leaves the first corner in place, and swaps the others if they are not clockwise. */
WIDE const float *provoking_vertex(const ShadingScratch *scratch, size_t quad) {
    const tw_pipeline *pipeline = scratch->draw->pipeline;
    const bool clockwise = (scratch->quad_facing[quad] < 0) != pipeline->clockwise_front;
    return scratch->quad_vertices[!pipeline->last_provokes ? 0 : clockwise ? 2 : 1][quad];
}

static void copy_varyings(const ShadingScratch *scratch, tw_varying_set set, tw_lanes *out,
                          uint32_t quads) {
    for (size_t field = VERTEX_VARYINGS; set; set >>= 1, field++, out++) {
        for (size_t quad = 0; set & 1 && quad < quads; quad += FOURS) {
            uint32_t bits[4];
            for (size_t q = 0; q < FOURS; q++)
                memcpy(&bits[q], provoking_vertex(scratch, quad + q) + field, sizeof *bits);
            vu_store(*out + quad * 4, vu_spread(bits));
        }
    }
}

WIDE void find_varyings(ShadingScratch *scratch, tw_varying_set wanted, bool needs_z, tw_lanes *out,
                        uint32_t quads) {
    const tw_pipeline *pipeline = scratch->draw->pipeline;
    const tw_varying_set flat = wanted & pipeline->flat_varyings,
                         linear = wanted & pipeline->linear_varyings;
    if (scratch->draw->covers_boxes) {
        for (int k = 0; k < 2; k++) {
            memset(scratch->shares[k], 0, quads * 4 * sizeof(float));
            if (linear) memset(scratch->linear_shares[k], 0, quads * 4 * sizeof(float));
        }
    } else if (needs_z || linear) {
        find_shares(scratch, quads, true, false);
    } else if (wanted != flat && scratch->solid) {
        find_shares(scratch, BATCH_QUADS, false, true);
    } else if (wanted != flat) {
        find_shares(scratch, quads, false, false);
    }
    mix_varyings(scratch, scratch->shares, wanted ^ flat ^ linear, out, quads);
    if (linear) mix_varyings(scratch, scratch->linear_shares, linear, out, quads);
    if (flat) copy_varyings(scratch, flat, out, quads);
}

static void find_ids(Worker *worker) {
    ShadingScratch *scratch = &worker->shading;
    const uint32_t samples = worker->pass->pattern->count;
    for (uint32_t lane = 0; lane < padded_lanes(scratch->quad_count * 4); lane++) {
        const QuadSource *source = quad_source(scratch, lane / 4);
        const Fragments *entry = source->fragments;
        const uint32_t pixel = quad_first_pixel(scratch, lane / 4) + lane % 4;
        /* What the tests have left depends on the backend, so this is the coverage before them. */
        uint32_t coverage = samples == 1;
        for (uint32_t s = 0; samples > 1 && s < samples; s++)
            coverage |= ((uint32_t)entry->samples[samples + s] >> pixel & 1) << s;
        scratch->coverage[lane] =
            scratch->draw->per_sample ? coverage & 1U << source->sample : coverage;
        scratch->sample_index[lane] = source->sample;
        scratch->primitive[lane] = packet_primitive(entry->packet, entry->lane);
    }
}

/* By Vulkan's rule for centroids, a pixel is shaded at its center if all samples are covered, and
   otherwise at the first that is. Returns whether any is off center. */
WIDE bool find_centroids(Worker *worker, uint32_t samples) {
    ShadingScratch *scratch = &worker->shading;
    uint32_t sample_codes[MAX_SAMPLES];
    for (uint32_t s = 0; s < samples; s++) sample_codes[s] = sample_code(worker->pass->pattern, s);
    uint32_t off_center = 0;
    for (uint32_t i = 0; i < scratch->source_count; i++) {
        const uint16_t *covered = scratch->sources[i].fragments->samples + samples;
        uint32_t partly = 0;
        for (uint32_t s = 0; s < samples; s += 4)
            partly |= any_of_four(load_four_masks(covered + s) ^ covered[0] * EACH_OF_FOUR);
        off_center |= partly;
        EACH_PART (first) {
            vu codes = vu_splat(CENTER_CODE);
            for (uint32_t s = samples; s-- > 0;)
                codes = vu_select(mask_from_bits((covered[s] & partly) >> first),
                                  vu_splat(sample_codes[s]), codes);
            vu_store(scratch->places[i] + first, codes);
        }
    }
    return off_center;
}

/* Returns whether any pixel is shaded off its center, and if so fills `places`. */
static bool place_sources(Worker *worker) {
    ShadingScratch *scratch = &worker->shading;
    const SamplePattern *pattern = worker->pass->pattern;
    if (!scratch->draw->per_sample) {
        return scratch->draw->pipeline->centroid && pattern->count > 1 &&
               (pattern->count == 4 ? find_centroids(worker, 4)
                                    : find_centroids(worker, pattern->count));
    }
    for (uint32_t i = 0; i < scratch->source_count; i++) {
        const vu code = vu_splat(sample_code(pattern, scratch->sources[i].sample));
        EACH_PART (first) vu_store(scratch->places[i] + first, code);
    }
    return true;
}

WIDE vu place_codes(const ShadingScratch *scratch, uint32_t first_quad) {
    const uint32_t *fours[FOURS];
    for (uint32_t q = 0; q < FOURS; q++)
        fours[q] = scratch->places[quad_source_index(scratch, first_quad + q)] +
                   quad_first_pixel(scratch, first_quad + q);
    return (vu)vf_load_fours((const float *const *)fours, 0);
}

/* Short loops let the CPU overlap several vectors, whose steps each wait for the last. */
WIDE void interpolate(Worker *worker, tw_varying_set wanted, bool off_center) {
    ShadingScratch *scratch = &worker->shading;
    const tw_varying_set centered = wanted & scratch->draw->pipeline->derivative_varyings;
    const uint32_t end = (scratch->quad_count + 3) & ~3U;
    const bool needs_z = scratch->draw->pipeline->needs_z;
    const vi in_quad = vi_lane_numbers() & 3;
    for (uint32_t quad = 0; quad < end; quad += FOURS) {
        vu words = vu_spread(scratch->quads + quad);
        vf_store(scratch->x + quad * 4, vf_from_int(quads_x(words) + (in_quad & 1)) + 0.5F);
        vf_store(scratch->y + quad * 4, vf_from_int(quads_y(words) + (in_quad >> 1)) + 0.5F);
        vf_store(scratch->facing + quad * 4,
                 (vf)vu_spread((const uint32_t *)scratch->quad_facing + quad));
    }
    if (off_center && centered) find_varyings(scratch, centered, false, scratch->centered, end);
    for (uint32_t quad = 0; off_center && quad < end; quad += FOURS) {
        const vi codes = (vi)place_codes(scratch, quad);
        float *x = scratch->x + quad * 4, *y = scratch->y + quad * 4;
        vf_store(x, vf_fma(vf_from_int((codes & 15) - 8), vf_splat(1.0F / 16), vf_load(x)));
        vf_store(y, vf_fma(vf_from_int((codes >> 4) - 8), vf_splat(1.0F / 16), vf_load(y)));
    }
    find_varyings(scratch, wanted, needs_z, scratch->varyings, end);
    if (needs_z && scratch->draw->clamps_depth) adjust_depths(scratch, end);
    if (scratch->draw->pipeline->needs_ids) find_ids(worker);
}

#endif
