/* Packs queued fragments into batches of quads from any triangles of one draw, interpolates their
   varyings, and calls the shader. A value depends only on its triangle and its pixel. */
#include "raster/events.h"
#include "raster/kernels/interpolate.h"

typedef enum ShaderStage { STAGE_ALPHA, STAGE_COLOR } ShaderStage;

/* The samples that a source stands for. */
WIDE void source_samples(const Worker *worker, const QuadSource *source, uint32_t *first,
                         uint32_t *end) {
    *first = source->sample;
    *end = worker->shading.draw->per_sample ? *first + 1 : worker->pass->pattern->count;
}

/* Clears the samples that a shader's alpha or sample mask discards. */
static void discard(Worker *worker) {
    const ShadingScratch *scratch = &worker->shading;
    const tw_pipeline *pipeline = scratch->draw->pipeline;
    const uint32_t samples = worker->pass->pattern->count;
    const bool observed = observer_wants(worker, scratch->draw, 1U << TW_FATE_ALPHA_TEST);
    for (uint32_t quad = 0; quad < scratch->quad_count; quad += FOURS) {
        const bool by_alpha =
            pipeline->alpha_mode == TW_ALPHA_TEST || pipeline->alpha_mode == TW_ALPHA_TO_COVERAGE;
        const vf alpha = vf_load(scratch->out[0][3] + quad * 4);
        const vu mask = vu_load(scratch->sample_mask + quad * 4);
        uint32_t lost[MAX_SAMPLES];
        for (uint32_t s = 0; s < samples; s++) {
            float needed = pipeline->alpha_mode == TW_ALPHA_TEST
                               ? pipeline->alpha_cutoff
                               : ((float)s + 0.5F) / (float)samples;
            lost[s] = ~mask_bits(by_alpha ? vf_less_equal(vf_splat(needed), alpha)
                                          : vu_equal(mask >> s & 1, vu_splat(1)));
        }
        for (uint32_t q = 0; q < FOURS && quad + q < scratch->quad_count; q++) {
            const QuadSource *source = quad_source(scratch, quad + q);
            uint16_t *masks = fragments_masks(source->fragments, samples);
            uint32_t s, end, shift = quad_first_pixel(scratch, quad + q);
            if (observed) {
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

static void count_tiles(const Worker *worker, ShaderStage stage) {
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
        tile[TW_COUNTER_BATCH] = target->bin_batch;
        tile[TW_COUNTER_BIN] = target->bin;
    }
}

WIDE uint16_t *pending_samples(ShadingScratch *scratch, const Fragments *entry) {
    return scratch->pending[(entry->block ^ entry->block >> 8) & 255];
}

/* Settles which samples a shader that does more than give colors has left to write. */
static void settle_samples(Worker *worker) {
    ShadingScratch *scratch = &worker->shading;
    const Draw *draw = scratch->draw;
    if (draw->pipeline->discards) discard(worker);
    if (draw->shades_first) KERNEL(test_shaded)(worker);
    for (uint32_t quad = 0; quad < scratch->quad_count; quad++) {
        const QuadSource *source = quad_source(scratch, quad);
        const uint32_t pixels = draw->per_sample ? source->fragments->samples[source->sample]
                                                 : source->fragments->pixels;
        scratch->live[quad] = pixels >> quad_first_pixel(scratch, quad) & 15;
    }
    for (const QuadSource *source = scratch->sources;
         worker->observed && source < scratch->sources + scratch->source_count; source++) {
        uint32_t masks[MAX_SAMPLES] = {0}, s, end;
        for (source_samples(worker, source, &s, &end); s < end; s++)
            masks[s] = fragments_masks(source->fragments, worker->pass->pattern->count)[s];
        observe(worker, source->fragments, masks,
                draw->role & ROLE_READS ? TW_FATE_BLENDED : TW_FATE_WRITTEN);
    }
}

static void sample_for(const tw_fragment_batch *batch, const tw_coordinates *at,
                       const tw_lookup *lookups, uint32_t count) {
    KERNEL(sample)(batch->textures, at, lookups, count);
}

static void run_batch(Worker *worker, ShaderStage stage) {
    ShadingScratch *scratch = &worker->shading;
    const Draw *draw = scratch->draw;
    const tw_pipeline *pipeline = draw->pipeline;
    const uint32_t count = scratch->quad_count;
    for (uint32_t i = count; i < count + 3; i++) {
        scratch->quads[i] = scratch->quads[count - 1];
        scratch->live[i] = 0;
        scratch->quad_facing[i] = scratch->quad_facing[count - 1];
        for (int k = 0; k < 3; k++)
            scratch->quad_vertices[k][i] = scratch->quad_vertices[k][count - 1];
    }
    const bool off_center = place_sources(worker);
    tw_varying_set wanted = tw_varyings(0, pipeline->varying_count);
    if (stage == STAGE_ALPHA) wanted &= pipeline->alpha_varyings;
    interpolate(worker, wanted, off_center);
    scratch->textures.whole_blocks = count == 4 * scratch->source_count;
    scratch->prefetched = NULL;
    scratch->textures.count = count * 4;
    scratch->textures.lanes = padded_lanes(count * 4);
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
        .sample = sample_for,
        .trace = KERNEL(trace),
        .internal = worker,
        .inverse_w = scratch->inverse_w,
        .primitive = scratch->primitive,
        .sample_index = scratch->sample_index,
        .coverage = scratch->coverage,
        .sample_mask = scratch->sample_mask,
        .textures = &scratch->textures.calls,
        .meter = pass_is_modeled(worker->pass) ? announce_fragment_shader(worker) : NULL,
    };
    if (worker->tiles) count_tiles(worker, stage);
    if (stage == STAGE_ALPHA) {
        pipeline->shader.alpha(&batch);
        ANNOUNCE_PLAIN(worker->pass, shader_ends);
        discard(worker);
        worker_count_for(worker, draw, TW_COUNTER_QUADS_ALPHA_TESTED, count);
    } else {
        if (pipeline->reads) KERNEL(read_stored)(worker);
        pipeline->shader.fragment(&batch);
        ANNOUNCE_PLAIN(worker->pass, shader_ends);
        if (pipeline_does_more_than_color(pipeline)) settle_samples(worker);
        KERNEL(merge)(worker);
        worker_count_for(worker, draw, TW_COUNTER_QUADS_SHADED, count);
        if (worker->target.counts_rop_blocks)
            worker_count_for(worker, draw, TW_COUNTER_ROP_BLOCKS, scratch->source_count);
        for (uint32_t i = 0; draw->reads_pixel && !scratch->solid && i < scratch->source_count;
             i++) {
            memset(pending_samples(scratch, scratch->sources[i].fragments), 0,
                   sizeof scratch->pending[0]);
        }
    }
    scratch->quad_count = scratch->source_count = 0;
    scratch->solid = false;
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

typedef uint32_t Four __attribute__((vector_size(16)));

WIDE Four load_four(const uint32_t *words) {
    Four four;
    memcpy(&four, words, sizeof four);
    return four;
}

/* The reverse of quad_first_pixel: what to add to the word of a block's first quad. */
WIDE Four quad_offsets(Four first_pixels) {
    return (first_pixels >> 2 & 1) | (first_pixels & 8) << (QUAD_ROW_SHIFT - 3);
}

/* What a quad needs of its triangle. */
typedef struct QuadTriangle {
    uint32_t facing; /* the bits of the float 1, or of -1 for a back face */
    const float *vertices[3];
} QuadTriangle;

WIDE QuadTriangle triangle_of(const Fragments *entry) {
    const Packet *packet = entry->packet;
    const uint32_t two_corners = packet_field(packet, FIELD_CORNERS)[entry->lane],
                   tag = packet_field(packet, FIELD_TAG)[entry->lane];
    return (QuadTriangle){0x3F800000U | (tag & TAG_BACK_FACING ? 0x80000000U : 0),
                          {packet->vertices + corner_in(two_corners, 0) * 4,
                           packet->vertices + corner_in(two_corners, 1) * 4,
                           packet->vertices + corner_in(tag, 0) * 4}};
}

/* A block has one to four quads. To need no loop, each array gets four values, with the quads that
   are present first. The next source overwrites whatever lies past them. */
WIDE void put_source(Worker *worker, uint32_t source, uint32_t quad, Fragments *entry,
                     uint32_t pixels, uint32_t sample, QuadTriangle triangle) {
    ShadingScratch *scratch = &worker->shading;
    const uint32_t corner =
        pack_quad(position_x(entry->position) / 2, position_y(entry->position) / 2, source);
    scratch->sources[source] = (QuadSource){
        .fragments = entry,
        .block = canvas_block(&worker->target.canvas, entry->block),
        .pixels = (uint16_t)pixels,
        .sample = (uint8_t)sample,
        .first_quad = (uint8_t)quad,
    };
    const Four first_pixels = load_four(PRESENT_QUADS[quad_set(quads_touched(pixels))]);
    const Four quads = corner + quad_offsets(first_pixels), live = pixels >> first_pixels & 15,
               facing = (Four){0} + triangle.facing;
    memcpy(scratch->quads + quad, &quads, sizeof quads);
    memcpy(scratch->live + quad, &live, sizeof live);
    memcpy(scratch->quad_facing + quad, &facing, sizeof facing);
    for (int k = 0; k < 3; k++) {
        typedef uintptr_t FourAddresses __attribute__((vector_size(4 * sizeof(uintptr_t))));
        const FourAddresses vertex = (FourAddresses){0} + (uintptr_t)triangle.vertices[k];
        memcpy(scratch->quad_vertices[k] + quad, &vertex, sizeof vertex);
    }
}

/* Returns the number of quads added. */
WIDE uint32_t add_source(Worker *worker, ShaderStage stage, Fragments *entry, uint32_t pixels,
                         uint32_t sample) {
    ShadingScratch *scratch = &worker->shading;
    const uint32_t count = count_bits(quads_touched(pixels));
    if (scratch->quad_count + count > BATCH_QUADS) run_batch(worker, stage);
    while (stage == STAGE_COLOR && scratch->draw->reads_pixel &&
           !claim_samples(worker, entry, sample)) {
        run_batch(worker, stage);
    }
    const uint32_t source = scratch->source_count++, quad = scratch->quad_count;
    put_source(worker, source, quad, entry, pixels, sample, triangle_of(entry));
    scratch->quad_count = quad + count;
    return count;
}

enum { BATCH_BLOCKS = BATCH_QUADS / 4 };

/* The inside of a large triangle makes batches that later stages need not look at quad by quad.
   This runs one if the queue has it next, and returns whether it did. */
static __attribute__((noinline)) bool run_solid_batch(Worker *worker, ShaderStage stage,
                                                      uint32_t index) {
    ShadingScratch *scratch = &worker->shading;
    const FragmentQueue queue = worker->queue;
    const Fragments *first = queue_entry(&queue, index),
                    *last = queue_entry(&queue, index + BATCH_BLOCKS - 1);
    if (index + BATCH_BLOCKS > queue.count || last->packet != first->packet ||
        last->lane != first->lane)
        return false;
    uint32_t pixels = WHOLE_BLOCK;
    UNROLLED for (uint32_t i = 0; i < BATCH_BLOCKS; i++) {
        const Fragments *entry = queue_entry(&queue, index + i);
        pixels &= entry->pixels;
        pixels &= entry->packet == first->packet && entry->lane == first->lane ? WHOLE_BLOCK : 0;
    }
    if (pixels != WHOLE_BLOCK) return false;
    if (scratch->quad_count) run_batch(worker, stage);
    const QuadTriangle triangle = triangle_of(first);
    for (uint32_t i = 0; i < BATCH_BLOCKS; i++)
        put_source(worker, i, 4 * i, queue_entry(&queue, index + i), WHOLE_BLOCK, 0, triangle);
    scratch->source_count = BATCH_BLOCKS;
    scratch->quad_count = BATCH_QUADS;
    scratch->solid = true;
    run_batch(worker, stage);
    return true;
}

/* A long queue's triangles have left the host's cache by the time that it is shaded. This fetches
   the packets of the batch after the next, and from those of the next their triangles' corners.
   Neighboring entries share their lines, so a few of them stand for all. */
WIDE void prefetch_triangles(const FragmentQueue *queue, uint32_t index) {
    for (uint32_t i = index + BATCH_QUADS;
         i < index + 2 * BATCH_QUADS && i + BATCH_QUADS < queue->count; i += 4) {
        const Fragments *entry = queue_entry(queue, i);
        prefetch_line(packet_field(entry->packet, FIELD_CORNERS) + entry->lane);
        prefetch_line(packet_field(entry->packet, FIELD_TAG) + entry->lane);
        prefetch_line(queue_entry(queue, i + BATCH_QUADS)->packet);
    }
}

/* What add_source does for a draw that neither reads pixels nor shades samples, for as many entries
   as fit the batch. Its counts stay in registers. Returns the first entry that it leaves. */
static __attribute__((noinline)) uint32_t fill_batch(Worker *worker, uint32_t index,
                                                     uint32_t *fragments) {
    ShadingScratch *scratch = &worker->shading;
    const FragmentQueue queue = worker->queue;
    const Draw *draw = scratch->draw;
    uint32_t sources = scratch->source_count, quads = scratch->quad_count, pixel_count = 0;
    prefetch_triangles(&queue, index);
    for (; index < queue.count; index++) {
        Fragments *entry = queue_entry(&queue, index);
        const uint32_t pixels = entry->pixels, count = count_bits(quads_touched(pixels));
        if (!pixels) continue;
        if (entry->packet->draw != draw || quads + count > BATCH_QUADS) break;
        const QuadTriangle triangle = triangle_of(entry);
        for (int k = 0; k < 3; k++) prefetch_line(triangle.vertices[k]);
        put_source(worker, sources++, quads, entry, pixels, 0, triangle);
        quads += count;
        pixel_count += count_bits(pixels);
    }
    scratch->source_count = sources;
    scratch->quad_count = quads;
    *fragments += pixel_count;
    return index;
}

/* Shades a run of one draw's entries, and returns where the run ends. */
WIDE uint32_t shade_run(Worker *worker, ShaderStage stage, uint32_t index) {
    const FragmentQueue queue = worker->queue;
    const Draw *draw = worker->shading.draw = queue_entry(&queue, index)->packet->draw;
    const uint32_t samples = worker->pass->pattern->count;
    TextureUnit *textures = &worker->shading.textures;
    *textures = draw_texture_unit(worker, draw, 0);
    textures->live = worker->shading.live;
    textures->may_store = draw->pipeline->has_side_effects;
    uint32_t quads = 0, fragments = 0;
    for (; index < queue.count; index++) {
        Fragments *entry = queue_entry(&queue, index);
        if (!entry->pixels) continue;
        if (entry->packet->draw != draw) break;
        if (!draw->per_sample) {
            /* It is tried only where a whole block would begin a batch, so no batch ends elsewhere.
             */
            if (worker->shading.quad_count - 1 >= BATCH_QUADS - 4 &&
                run_solid_batch(worker, stage, index)) {
                fragments += TW_BATCH_LANES;
                quads += BATCH_QUADS;
                index += BATCH_BLOCKS - 1;
                continue;
            }
            fragments += count_bits(entry->pixels);
            quads += add_source(worker, stage, entry, entry->pixels, 0);
            if (stage == STAGE_COLOR && draw->reads_pixel) continue;
            quads -= worker->shading.quad_count;
            index = fill_batch(worker, index + 1, &fragments) - 1;
            quads += worker->shading.quad_count;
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
        worker_count_for(worker, draw, TW_COUNTER_FRAGMENTS_SHADED, fragments);
        worker_count_for(worker, draw, TW_COUNTER_WARPS, warps);
        worker_count_for(worker, draw, TW_COUNTER_WARP_LANES,
                         warps * worker->target.warp_quads * 4);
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
