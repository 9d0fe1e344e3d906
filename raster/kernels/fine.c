/* The fine stage runs down the list of candidate blocks with hardly a branch, whatever the sizes of
   the triangles, and queues those that pass. */
#include "raster/events.h"
#include "raster/kernels/depth.h"

WIDE BlockTests tests_for(const Worker *worker) {
    const Draw *draw = worker->setup.draw;
    return (BlockTests){
        .setup = &worker->setup,
        .samples = worker->pass->pattern->count,
        .masked_samples = draw->pipeline->masked_samples,
        .stencil_offset = worker->pass->attachments[SLOT_STENCIL].plane *
                          worker->pass->pattern->count * BLOCK_PIXELS,
        .compare = draw->depth_test,
        .writes_depth = !draw->pipeline->depth_read_only,
        .uses_stencil = draw->uses_stencil,
        .observed = observer_wants(worker, draw, 1U << TW_FATE_EARLY_Z | 1U << TW_FATE_LATE_Z),
        .clamps = draw->clamps_depth,
        .may_overflow = worker->setup.may_overflow,
        .may_leave_scissor = draw->scissor_cuts_blocks,
        .covers_boxes = draw->covers_boxes,
    };
}

static void observe_failures(const Worker *worker, Candidate candidate, const uint16_t *covered,
                             const uint16_t *passed, tw_fate fate) {
    const Setup *setup = &worker->setup;
    uint32_t failed[MAX_SAMPLES];
    for (uint32_t s = 0; s < worker->pass->pattern->count; s++) failed[s] = covered[s] ^ passed[s];
    observe(worker,
            &(Fragments){.packet = setup_packet(setup, candidate.triangle),
                         .position = candidate.position,
                         .lane = setup_lane(setup, candidate.triangle)},
            failed, fate);
}

void KERNEL(observe_rejected)(const Worker *worker, uint32_t triangle, uint32_t block,
                              uint32_t position) {
    const Candidate candidate = {triangle, block, position};
    BlockTests tests = tests_for(worker);
    tests.compare = TW_COMPARE_NEVER;
    tests.writes_depth = tests.uses_stencil = false;
    uint16_t covered[MAX_SAMPLES] = {0}, passed[MAX_SAMPLES] = {0};
    test_block(tests, &worker->target.canvas, candidate, false, covered, passed);
    observe_failures(worker, candidate, covered, passed, TW_FATE_HIERARCHICAL_Z);
}

/* Unless the result is `final`, an alpha shader has yet to run. */
WIDE void queue_passing(Worker *worker, BlockTests tests, bool final) {
    RasterLists *lists = &worker->lists;
    const Canvas canvas = worker->target.canvas;
    const Draw *draw = tests.setup->draw;
    const uint8_t role = draw->role;
    const size_t entry_bytes = fragments_bytes(tests.samples);
    uint8_t *next = (uint8_t *)queue_entry(&worker->queue, worker->queue.count);
    uint32_t overdrawn = !final;
    for (size_t i = 0, count = lists->candidate_count; i < count; i++) {
        const Candidate candidate = candidate_at(lists, i);
        Fragments *entry = (Fragments *)next;
        uint16_t alone[2] = {0}, *passed = tests.samples > 1 ? entry->samples : alone,
                 *covered = passed + tests.samples;
        const BlockOutcome outcome = test_block(tests, &canvas, candidate, false, covered, passed);
        if (tests.observed) observe_failures(worker, candidate, covered, passed, TW_FATE_EARLY_Z);
        entry->packet = setup_packet(tests.setup, candidate.triangle);
        entry->block = candidate.block;
        entry->position = candidate.position;
        entry->lane = setup_lane(tests.setup, candidate.triangle);
        entry->role = role;
        entry->pixels = outcome.passed;
        next += outcome.passed ? entry_bytes : 0;
        if (final) {
            overdrawn |= canvas.covered[candidate.block] & outcome.passed;
            canvas.covered[candidate.block] |= outcome.passed;
        }
        lists->outcomes[i] = outcome.covered | (uint32_t)outcome.passed << 16;
    }
    worker->queue.count = (uint32_t)((size_t)(next - worker->queue.entries) / entry_bytes);
    worker->queue.may_hide |= overdrawn && role & ROLE_HIDES;
    worker->queue.may_read |= (role & ROLE_READS) != 0;
}

static void count_outcomes(Worker *worker) {
    const RasterLists *lists = &worker->lists;
    uint32_t counts[MOST_CANDIDATES]; /* quads covered | quads that passed << 16 */
    vu sums = vu_splat(0);
    for (uint32_t i = 0; i < lists->candidate_count; i += LANES) {
        vu quads = vu_select(mask_from_bits(lanes_below(i, lists->candidate_count)),
                             vu_load(lists->outcomes + i), vu_splat(0));
        /* As quads_touched and count_quads do, but for both halves of each lane at once. */
        quads |= quads >> 1;
        quads = (quads | quads >> 2) & 0x11111111;
        quads += quads >> 4;
        quads = (quads + (quads >> 8)) & 0x00070007;
        vu_store(counts + i, quads);
        sums += quads;
    }
    uint32_t total = vu_sum(sums);
    worker_count_for(worker, worker->setup.draw, TW_COUNTER_QUADS_RASTERIZED, total & 0xFFFF);
    worker_count_for(worker, worker->setup.draw, TW_COUNTER_QUADS_EARLY_Z_KILLED,
                     (total & 0xFFFF) - (total >> 16));
    for (uint32_t i = 0; worker->tiles && i < lists->candidate_count; i++) {
        uint32_t *tile = worker_tile(worker, lists->positions[i]), quads = counts[i];
        tile[TW_COUNTER_QUADS_RASTERIZED] += quads & 0xFFFF;
        tile[TW_COUNTER_QUADS_EARLY_Z_KILLED] += (quads & 0xFFFF) - (quads >> 16);
    }
}

/* The usual states get constants in place of their branches. Assigning a field the value that it is
   known to have makes it a constant to the compiler, which then specializes the inlined loop. */
WIDE void queue_passing_with(Worker *worker, BlockTests tests, tw_compare compare, bool final) {
    tests.compare = compare;
    tests.clamps = false;
    if (tests.writes_depth && !tests.may_leave_scissor && !tests.may_overflow) {
        tests.writes_depth = true;
        tests.may_leave_scissor = tests.may_overflow = false;
        queue_passing(worker, tests, final);
    } else {
        queue_passing(worker, tests, final);
    }
}

WIDE void queue_passing_at(Worker *worker, BlockTests tests, uint32_t samples, bool final) {
    tests.samples = samples;
    tests.given_depths = NULL;
    tests.masked_samples = 0;
    tests.uses_stencil = tests.observed = tests.covers_boxes = false;
    if (!tests.clamps && tests.compare == TW_COMPARE_LESS) {
        queue_passing_with(worker, tests, TW_COMPARE_LESS, final);
    } else if (!tests.clamps && tests.compare == TW_COMPARE_LESS_EQUAL) {
        queue_passing_with(worker, tests, TW_COMPARE_LESS_EQUAL, final);
    } else if (tests.compare == TW_COMPARE_ALWAYS && !tests.writes_depth) {
        tests.compare = TW_COMPARE_ALWAYS;
        tests.writes_depth = tests.clamps = false;
        queue_passing(worker, tests, final);
    } else {
        queue_passing(worker, tests, final);
    }
}

WIDE void queue_passing_in_any_state(Worker *worker, BlockTests tests, bool final) {
    if (tests.uses_stencil || tests.observed || tests.masked_samples || tests.samples > 4) {
        queue_passing(worker, tests, final);
    } else if (tests.covers_boxes) {
        tests.covers_boxes = true;
        tests.samples = 1;
        tests.may_leave_scissor = false;
        queue_passing(worker, tests, final);
    } else if (tests.samples == 4) {
        queue_passing_at(worker, tests, 4, final);
    } else {
        queue_passing_at(worker, tests, 1, final);
    }
}

/* The queue follows the Setup's order, so the search goes on from the triangle of the entry before.
 */
WIDE uint32_t find_triangle(const Setup *setup, const Fragments *entry, uint32_t triangle) {
    while (setup_lane(setup, triangle) != entry->lane ||
           setup_packet(setup, triangle) != entry->packet)
        triangle++;
    return triangle;
}

/* The late tests, on what the alpha shader has left of the queue from `first` on. */
WIDE void retest(Worker *worker, BlockTests tests, uint32_t first) {
    FragmentQueue *queue = &worker->queue;
    const Canvas canvas = worker->target.canvas;
    uint32_t kept = first, triangle = 0;
    for (uint32_t i = first; i < queue->count; i++) {
        Fragments *entry = queue_entry(queue, i);
        if (!entry->pixels) continue;
        triangle = find_triangle(tests.setup, entry, triangle);
        const Candidate candidate = {triangle, entry->block, entry->position};
        uint16_t covered[MAX_SAMPLES] = {0}, *passed = fragments_masks(entry, tests.samples);
        memcpy(covered, passed, tests.samples * sizeof *covered);
        entry->pixels = test_block(tests, &canvas, candidate, true, covered, passed).passed;
        if (tests.observed) observe_failures(worker, candidate, covered, passed, TW_FATE_LATE_Z);
        canvas.covered[entry->block] |= entry->pixels;
        uint32_t place = kept;
        kept += entry->pixels != 0;
        fragments_move(queue_entry(queue, place), entry, tests.samples);
    }
    queue->count = kept;
}

/* Where a shader has a say, early Z only rejects. Depth and stencil are written afterward. */
static void reject_early(Worker *worker, BlockTests late) {
    BlockTests early = late;
    early.writes_depth = early.uses_stencil = false;
    if (late.setup->draw->losses.early_z) early.compare = TW_COMPARE_ALWAYS;
    queue_passing_in_any_state(worker, early, false);
}

void KERNEL(test_shaded)(Worker *worker) {
    const ShadingScratch *scratch = &worker->shading;
    const Draw *draw = scratch->draw;
    const Canvas canvas = worker->target.canvas;
    BlockTests tests = tests_for(worker);
    float depths[BLOCK_PIXELS] = {0};
    if (draw->pipeline->writes_depth) tests.given_depths = depths;
    uint32_t triangle = 0;
    for (const QuadSource *source = scratch->sources;
         source < scratch->sources + scratch->source_count; source++) {
        Fragments *entry = source->fragments;
        const float *shaded = scratch->out[TW_SLOT_DEPTH][0] + source->first_quad * 4;
        EACH_BIT (first_pixel, tests.given_depths ? quads_touched(source->pixels) : 0) {
            for (size_t i = 0; i < 4; i++, shaded++)
                depths[first_pixel + i] = (*shaded > 0 ? *shaded : 0) * draw->depth_sign;
        }
        uint16_t *masks = fragments_masks(entry, tests.samples), covered[MAX_SAMPLES] = {0},
                 passed[MAX_SAMPLES] = {0};
        const uint32_t first = source->sample, count = draw->per_sample ? 1 : tests.samples;
        memcpy(covered + first, masks + first, count * sizeof *masks);
        triangle = find_triangle(tests.setup, entry, triangle);
        const Candidate candidate = {triangle, entry->block, entry->position};
        canvas.covered[entry->block] |=
            test_block(tests, &canvas, candidate, true, covered, passed).passed;
        if (tests.observed) observe_failures(worker, candidate, covered, passed, TW_FATE_LATE_Z);
        memcpy(masks + first, passed + first, count * sizeof *masks);
        uint16_t pixels = 0;
        for (uint32_t s = 0; s < tests.samples; s++) pixels |= masks[s];
        entry->pixels = pixels;
    }
}

static void test_with_alpha(Worker *worker, BlockTests late) {
    const uint32_t first = worker->queue.count;
    reject_early(worker, late);
    KERNEL(test_alpha)(worker, first);
    /* These assignments change nothing, but give each inlined copy of retest a constant. */
    if (late.samples == 1) {
        late.samples = 1;
        retest(worker, late, first);
    } else if (late.samples == 4) {
        late.samples = 4;
        retest(worker, late, first);
    } else {
        retest(worker, late, first);
    }
}

/* Every test is settled on the way into the queue, so each backend counts the same samples. */
static void answer_query(const Worker *worker, uint32_t first) {
    const uint32_t samples = worker->pass->pattern->count;
    uint64_t passed = 0;
    for (uint32_t i = first; i < worker->queue.count; i++) {
        const uint16_t *masks = fragments_masks(queue_entry(&worker->queue, i), samples);
        for (uint32_t s = 0; s < samples; s++) passed += count_bits(masks[s]);
    }
    __atomic_fetch_add(worker->setup.draw->desc->samples_passed, passed, __ATOMIC_RELAXED);
}

/* Brings hierarchical Z up to date with the queue from `first` on. In a loop of its own, each
   block's long chain of steps overlaps with the next ones'. */
WIDE void bound_blocks(const Worker *worker, uint32_t first, uint32_t samples) {
    const Canvas canvas = worker->target.canvas;
    const FragmentQueue queue = worker->queue;
    for (uint32_t i = first; i < queue.count; i++) {
        const uint32_t block = queue_entry(&queue, i)->block,
                       *depths = canvas_block(&canvas, block);
        vf farthest = vf_load(depths);
        for (uint32_t k = LANES; k < samples * BLOCK_PIXELS; k += LANES)
            farthest = vf_max(vf_load(depths + k), farthest);
        canvas.farthest[block] = vf_max_within_fours(vf_max_of_fours(farthest))[0];
    }
}

void KERNEL(test_candidates)(Worker *worker) {
    const Draw *draw = worker->setup.draw;
    /* Such a draw's tests need the Setup, so it is shaded at once, and all that waits goes before
     * it. */
    if (draw->shades_first) fragments_flush(worker);
    fragments_make_room(worker, worker->lists.candidate_count + 1);
    const uint32_t first = worker->queue.count;
    if (draw->shades_first) {
        reject_early(worker, tests_for(worker));
        fragments_shade(worker);
    } else if (draw->role & ROLE_LATE_Z) {
        test_with_alpha(worker, tests_for(worker));
    } else {
        queue_passing_in_any_state(worker, tests_for(worker), true);
    }
    if (worker->target.hierarchical_z != HIZ_OFF && !draw->pipeline->depth_read_only) {
        if (worker->pass->pattern->count == 1) {
            bound_blocks(worker, first, 1);
        } else {
            bound_blocks(worker, first, worker->pass->pattern->count);
        }
    }
    if (LISTENS(worker->pass, block_tested)) announce_tests(worker, first);
    count_outcomes(worker);
    if (draw->desc->samples_passed) answer_query(worker, first);
    if (draw->shades_first) worker->queue.count = 0;
    if (!draw->shades) {
        for (uint32_t i = first; worker->observed && i < worker->queue.count; i++) {
            observe_entry(worker, queue_entry(&worker->queue, i), 0xFFFF, TW_FATE_WRITTEN);
        }
        worker->queue.count = first;
    }
    worker->lists.candidate_count = 0;
}

float KERNEL(depth_bias)(const Draw *draw, const float *const *vertices) {
    vf corner[3][4];
    for (int k = 0; k < 3; k++) {
        for (int field = 0; field < 4; field++) corner[k][field] = vf_splat(vertices[k][field]);
    }
    return depth_bias_of(draw, corner, depth_plane_of(corner))[0];
}
