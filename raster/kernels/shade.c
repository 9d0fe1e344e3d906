/* Packs queued fragments into batches of quads from any triangles of one draw, interpolates their
   varyings, and calls the shader. A value depends only on its triangle and its pixel. */
#include "raster/kernels/kernel.h"

typedef enum Stage { STAGE_ALPHA, STAGE_COLOR } Stage;

/* One triangle to a quad. */
typedef struct Corners {
    const float *records[3][QUADS];
    vf x[3], y[3], inverse_w[3];
} Corners;

/* The shares of the second and third corner, corrected for perspective. */
typedef struct Weights {
    vf second, third;
    vf areas[3]; /* in proportion to the uncorrected shares */
} Weights;

WIDE Weights weights_at(const Corners *corners, vf x, vf y) {
    /* Offsets from the point are exact, and keep each area accurate however far the corners are. */
    vf dx[3], dy[3], areas[3], scaled[3];
    for (int k = 0; k < 3; k++) {
        dx[k] = corners->x[k] - x;
        dy[k] = corners->y[k] - y;
    }
    for (int k = 0; k < 3; k++) {
        int next = (k + 1) % 3, last = (k + 2) % 3;
        areas[k] = vf_difference_of_products(dx[next], dy[last], dx[last], dy[next]);
        scaled[k] = areas[k] * corners->inverse_w[k];
    }
    vf inverse_sum = 1 / (scaled[0] + scaled[1] + scaled[2]);
    return (Weights){
        scaled[1] * inverse_sum, scaled[2] * inverse_sum, {areas[0], areas[1], areas[2]}};
}

WIDE vf mix_depth(const Corners *corners, Weights weights) {
    vf sum = vf_splat(0);
    for (int k = 0; k < 3; k++) {
        vf position = vf_load_quads(corners->records[k], 0);
        sum = vf_fma(vf_abs(VF_QUAD_LANE(position, VERTEX_DEPTH)), weights.areas[k], sum);
    }
    return sum / (weights.areas[0] + weights.areas[1] + weights.areas[2]);
}

#define MIX_VARYING(k) \
    vf_fma(VF_QUAD_LANE(to_third, k), weights.third, \
           vf_fma(VF_QUAD_LANE(to_second, k), weights.second, VF_QUAD_LANE(base, k)))

WIDE void mix_varyings(const Corners *corners, Weights weights, uint32_t wanted, tw_lanes *out,
                       uint32_t lane) {
    for (size_t first = VERTEX_VARYINGS; wanted; wanted >>= 4, first += 4, out += 4) {
        if (!(wanted & 15)) continue;
        vf base = vf_load_quads(corners->records[0], first);
        vf to_second = vf_load_quads(corners->records[1], first) - base;
        vf to_third = vf_load_quads(corners->records[2], first) - base;
        vf_store(out[0] + lane, MIX_VARYING(0));
        if (wanted & 2) vf_store(out[1] + lane, MIX_VARYING(1));
        if (wanted & 4) vf_store(out[2] + lane, MIX_VARYING(2));
        if (wanted & 8) vf_store(out[3] + lane, MIX_VARYING(3));
    }
}

/* Each lane's sample_code: its sample's, or its centroid's. */
WIDE vu place_codes(const Worker *worker, uint32_t first_quad) {
    const ShadingScratch *scratch = &worker->shading;
    vu codes = vu_splat(0);
    for (uint32_t q = 0; q < QUADS; q++) {
        const QuadSource *source = quad_source(scratch, first_quad + q);
        uint32_t four;
        if (scratch->draw->per_sample) {
            four = sample_code(worker->pass->pattern, source->sample) * 0x01010101U;
        } else {
            memcpy(&four, source->fragments->centroids + quad_first_pixel(scratch, first_quad + q),
                   sizeof four);
        }
        codes = vu_select(mask_from_bits(15U << 4 * q), vu_splat(four), codes);
    }
    return codes >> ((vu)vi_lane_numbers() & 3) * 8 & 255;
}

WIDE void interpolate(Worker *worker, uint32_t wanted, bool off_center) {
    ShadingScratch *scratch = &worker->shading;
    const uint32_t centered = wanted & scratch->draw->pipeline->derivative_varyings;
    const bool needs_z = scratch->draw->pipeline->needs_z;
    const vi in_quad = vi_lane_numbers() & 3;
    for (uint32_t quad = 0, end = (scratch->quad_count + 3) & ~3U; quad < end; quad += QUADS) {
        Corners corners;
        uint32_t back_lanes = 0, lane = quad * 4;
        for (uint32_t q = 0; q < QUADS; q++) {
            const QuadSource *source = quad_source(scratch, quad + q);
            for (int k = 0; k < 3; k++) corners.records[k][q] = source->vertices[k];
            back_lanes |= (uint32_t)source->back_lanes << 4 * q;
            scratch->live[quad + q] = source->pixels >> quad_first_pixel(scratch, quad + q) & 15;
        }
        for (int k = 0; k < 3; k++) {
            vf position = vf_load_quads(corners.records[k], 0);
            corners.x[k] = VF_QUAD_LANE(position, VERTEX_X);
            corners.y[k] = VF_QUAD_LANE(position, VERTEX_Y);
            corners.inverse_w[k] = VF_QUAD_LANE(position, VERTEX_INVERSE_W);
        }
        vi words = (vi)vu_spread(scratch->quads + quad);
        vf x = vf_from_int((words & 0x1FFF) * 2 + (in_quad & 1)) + 0.5F;
        vf y = vf_from_int((words >> 12 & 0x3FFE) + (in_quad >> 1)) + 0.5F;
        Weights weights = weights_at(&corners, x, y);
        if (off_center) {
            mix_varyings(&corners, weights, centered, scratch->centered, lane);
            vi codes = (vi)place_codes(worker, quad);
            if (mask_bits(vu_equal((vu)codes, vu_splat(CENTER_CODE))) != ALL_LANES) {
                x += vf_from_int((codes & 15) - 8) * (1.0F / 16);
                y += vf_from_int((codes >> 4) - 8) * (1.0F / 16);
                weights = weights_at(&corners, x, y);
            }
        }
        mix_varyings(&corners, weights, wanted, scratch->varyings, lane);
        vf_store(scratch->x + lane, x);
        vf_store(scratch->y + lane, y);
        if (needs_z) vf_store(scratch->z + lane, mix_depth(&corners, weights));
        vf_store(scratch->facing + lane,
                 vf_select(mask_from_bits(back_lanes), vf_splat(-1), vf_splat(1)));
    }
}

/* The samples that a source stands for. */
WIDE void source_samples(const Worker *worker, const QuadSource *source, uint32_t *first,
                         uint32_t *end) {
    *first = source->sample;
    *end = worker->shading.draw->per_sample ? *first + 1 : worker->pass->pattern->count;
}

/* Clears the samples that the alpha shader's results discard. */
static void discard(Worker *worker) {
    const ShadingScratch *scratch = &worker->shading;
    const tw_pipeline *pipeline = scratch->draw->pipeline;
    const uint32_t samples = worker->pass->pattern->count;
    for (uint32_t quad = 0; quad < scratch->quad_count; quad += QUADS) {
        vf alpha = vf_load(scratch->out[0][3] + quad * 4);
        uint32_t lost[MAX_SAMPLES];
        for (uint32_t s = 0; s < samples; s++) {
            float needed = pipeline->alpha_mode == TW_ALPHA_TEST
                               ? pipeline->alpha_cutoff
                               : ((float)s + 0.5F) / (float)samples;
            lost[s] = ~mask_bits(vf_less_equal(vf_splat(needed), alpha));
        }
        for (uint32_t q = 0; q < QUADS && quad + q < scratch->quad_count; q++) {
            const QuadSource *source = quad_source(scratch, quad + q);
            uint16_t *masks = fragments_masks(source->fragments, samples);
            uint32_t s, end, shift = quad_first_pixel(scratch, quad + q);
            if (worker->observed) {
                uint32_t discarded[MAX_SAMPLES] = {0};
                for (source_samples(worker, source, &s, &end); s < end; s++)
                    discarded[s] = masks[s] & (lost[s] >> 4 * q & 15) << shift;
                observe(worker, source->fragments, discarded, TW_FATE_ALPHA_TEST);
            }
            for (source_samples(worker, source, &s, &end); s < end; s++) {
                masks[s] &= (uint16_t) ~((lost[s] >> 4 * q & 15) << shift);
            }
        }
    }
    for (uint32_t i = 0; samples > 1 && i < scratch->source_count; i++) {
        Fragments *entry = scratch->sources[i].fragments;
        entry->pixels = 0;
        for (uint32_t s = 0; s < samples; s++) entry->pixels |= entry->samples[s];
    }
}

static void count_tiles(const Worker *worker, Stage stage) {
    const ShadingScratch *scratch = &worker->shading;
    const Target *target = &worker->target;
    for (uint32_t i = 0; i < scratch->source_count; i++) {
        const QuadSource *source = &scratch->sources[i];
        uint32_t *tile = worker_tile(worker, source->fragments->position);
        uint32_t quads = count_bits(quads_touched(source->pixels));
        if (stage == STAGE_ALPHA) {
            tile[TW_COUNTER_QUADS_ALPHA_TESTED] += quads;
            continue;
        }
        tile[TW_COUNTER_QUADS_SHADED] += quads;
        tile[TW_COUNTER_FRAGMENTS_SHADED] += count_bits(source->pixels);
        tile[TW_COUNTER_ROP_BLOCKS] += target->counts_rop_blocks;
        tile[TW_COUNTER_ENGINE] = target->owners ? target->engine + 1U : 0;
        tile[TW_COUNTER_BATCH] = target->batch;
        tile[TW_COUNTER_BIN] = target->bin;
    }
}

WIDE uint16_t *pending_samples(ShadingScratch *scratch, const Fragments *entry) {
    return scratch->pending[(entry->block ^ entry->block >> 8) & 255];
}

static void run_batch(Worker *worker, Stage stage) {
    ShadingScratch *scratch = &worker->shading;
    const Draw *draw = scratch->draw;
    const tw_pipeline *pipeline = draw->pipeline;
    const uint32_t count = scratch->quad_count;
    for (uint32_t i = 0; i < 3; i++) scratch->quads[count + i] = scratch->quads[count - 1];
    bool off_center = draw->per_sample || (pipeline->centroid && worker->pass->pattern->count > 1);
    uint32_t wanted = (uint32_t)low_bits(pipeline->varying_count);
    if (stage == STAGE_ALPHA) wanted &= pipeline->alpha_varyings;
    if (off_center) {
        interpolate(worker, wanted, true);
    } else {
        interpolate(worker, wanted, false);
    }
    const tw_fragment_batch batch = {
        .count = count * 4,
        .lanes = padded_lanes(count * 4),
        .uniforms = draw->desc->uniforms,
        .view = draw->view,
        .live = scratch->live,
        .x = scratch->x,
        .y = scratch->y,
        .z = scratch->z,
        .facing = scratch->facing,
        .varying = scratch->varyings,
        .centered = off_center ? scratch->centered : scratch->varyings,
        .stored = scratch->stored,
        .out = scratch->out,
        .sample = KERNEL(sample),
        .internal = worker,
    };
    if (worker->tiles) count_tiles(worker, stage);
    if (stage == STAGE_ALPHA) {
        pipeline->shader.alpha(&batch);
        discard(worker);
        worker->counters[TW_COUNTER_QUADS_ALPHA_TESTED] += count;
    } else {
        if (pipeline->reads) KERNEL(read_stored)(worker);
        pipeline->shader.fragment(&batch);
        KERNEL(merge)(worker);
        worker->counters[TW_COUNTER_QUADS_SHADED] += count;
        if (worker->target.counts_rop_blocks)
            worker->counters[TW_COUNTER_ROP_BLOCKS] += scratch->source_count;
        for (uint32_t i = 0; draw->reads_pixel && i < scratch->source_count; i++) {
            memset(pending_samples(scratch, scratch->sources[i].fragments), 0,
                   sizeof scratch->pending[0]);
        }
    }
    scratch->quad_count = scratch->source_count = 0;
}

/* A batch reads all its pixels before it writes any, so it must not hold a sample twice. */
static bool claim_samples(Worker *worker, Fragments *entry, uint32_t sample) {
    uint16_t *pending = pending_samples(&worker->shading, entry);
    const uint16_t *masks = fragments_masks(entry, worker->pass->pattern->count);
    uint32_t first, end, clash = 0;
    source_samples(worker, &(QuadSource){.sample = (uint8_t)sample}, &first, &end);
    for (uint32_t s = first; s < end; s++) clash |= pending[s] & masks[s];
    for (uint32_t s = first; !clash && s < end; s++) pending[s] |= masks[s];
    return !clash;
}

/* For each set of a block's quads, their offsets in the form of ShadingScratch.quads. */
enum { RIGHT = 1, DOWN = 1 << 13, BOTH = RIGHT + DOWN };
static const uint32_t QUAD_OFFSETS[16][4] = {
    {0},
    {0},
    {RIGHT},
    {0, RIGHT},
    {DOWN},
    {0, DOWN},
    {RIGHT, DOWN},
    {0, RIGHT, DOWN},
    {BOTH},
    {0, BOTH},
    {RIGHT, BOTH},
    {0, RIGHT, BOTH},
    {DOWN, BOTH},
    {0, DOWN, BOTH},
    {RIGHT, DOWN, BOTH},
    {0, RIGHT, DOWN, BOTH},
};

/* Returns the number of quads added. */
WIDE uint32_t add_source(Worker *worker, Stage stage, Fragments *entry, uint32_t pixels,
                         uint32_t sample) {
    ShadingScratch *scratch = &worker->shading;
    uint32_t touched = quads_touched(pixels), count = count_bits(touched);
    if (scratch->quad_count + count > BATCH_QUADS) run_batch(worker, stage);
    while (stage == STAGE_COLOR && scratch->draw->reads_pixel &&
           !claim_samples(worker, entry, sample)) {
        run_batch(worker, stage);
    }
    const Packet *packet = entry->packet;
    uint32_t two_corners = packet_field(packet, FIELD_CORNERS)[entry->lane];
    uint32_t tag = packet_field(packet, FIELD_TAG)[entry->lane];
    uint32_t source = scratch->source_count++;
    scratch->sources[source] = (QuadSource){
        .vertices = {packet->vertices + (two_corners & 0xFFFF) * 4,
                     packet->vertices + (two_corners >> 16) * 4,
                     packet->vertices + (tag & 0xFFFF) * 4},
        .fragments = entry,
        .block = canvas_block(&worker->target.canvas, entry->block),
        .pixels = (uint16_t)pixels,
        .sample = (uint8_t)sample,
        .back_lanes = tag & TAG_BACK_FACING ? 15 : 0,
    };
    typedef uint32_t Four __attribute__((vector_size(16)));
    Four quads;
    memcpy(&quads, QUAD_OFFSETS[touched * 0x249 >> 9 & 15], sizeof quads);
    quads += (entry->position & 0xFFFF) / 2 | entry->position >> 17 << 13 | source << 26;
    memcpy(scratch->quads + scratch->quad_count, &quads, sizeof quads);
    scratch->quad_count += count;
    return count;
}

/* Shades a run of one draw's entries, and returns where the run ends. */
WIDE uint32_t shade_run(Worker *worker, Stage stage, uint32_t index) {
    const FragmentQueue queue = worker->queue;
    const Draw *draw = worker->shading.draw = queue_entry(&queue, index)->packet->draw;
    const uint32_t samples = worker->pass->pattern->count;
    uint32_t quads = 0, fragments = 0;
    for (; index < queue.count; index++) {
        Fragments *entry = queue_entry(&queue, index);
        if (!entry->pixels) continue;
        if (entry->packet->draw != draw) break;
        if (!draw->per_sample) {
            fragments += count_bits(entry->pixels);
            quads += add_source(worker, stage, entry, entry->pixels, 0);
            continue;
        }
        for (uint32_t s = 0; s < samples; s++) {
            fragments += count_bits(entry->samples[s]);
            if (entry->samples[s]) quads += add_source(worker, stage, entry, entry->samples[s], s);
        }
    }
    if (worker->shading.quad_count) run_batch(worker, stage);
    if (stage == STAGE_COLOR) {
        /* A warp holds quads of one draw, so each run leaves its last one partly empty. */
        uint32_t warps = divide_up(quads, worker->target.warp_quads);
        worker->counters[TW_COUNTER_FRAGMENTS_SHADED] += fragments;
        worker->counters[TW_COUNTER_WARPS] += warps;
        worker->counters[TW_COUNTER_WARP_LANES] += warps * worker->target.warp_quads * 4;
    }
    return index;
}

void KERNEL(test_alpha)(Worker *worker, uint32_t first) {
    if (first < worker->queue.count) shade_run(worker, STAGE_ALPHA, first);
}

void KERNEL(shade)(Worker *worker) {
    for (uint32_t index = worker->queue.first; index < worker->queue.count;)
        index = shade_run(worker, STAGE_COLOR, index);
}
