/* The fine stage runs down the list of candidate blocks with hardly a branch, whatever the sizes of
   the triangles, and queues those that pass. */
#include "raster/kernels/depth.h"

WIDE BlockTests tests_for(const Worker *worker, const Packet *packet) {
    const Draw *draw = packet->draw;
    return (BlockTests){
        .setup = &worker->setup,
        .pattern = worker->pass->pattern,
        .packet = packet,
        .samples = worker->pass->pattern->count,
        .compare = draw->depth_test,
        .writes_depth = !draw->pipeline->depth_read_only,
        .uses_stencil = draw->uses_stencil,
        .keeps_farthest = worker->target.hierarchical_z != HIZ_OFF,
        .may_overflow = worker->setup.may_overflow,
        .may_leave_scissor = draw->scissor_cuts_blocks,
    };
}

WIDE void set_masks(Fragments *entry, uint32_t samples, const uint32_t *masks, uint32_t pixels) {
    entry->pixels = (uint16_t)pixels;
    for (uint32_t s = 0; samples > 1 && s < samples; s++) entry->samples[s] = (uint16_t)masks[s];
}

/* Unless the result is `final`, an alpha shader has yet to run. */
WIDE void queue_passing(Worker *worker, BlockTests tests, bool final) {
    RasterLists *lists = &worker->lists;
    const Canvas canvas = worker->target.canvas;
    const Draw *draw = tests.packet->draw;
    const uint8_t role = draw->role;
    const size_t entry_bytes = fragments_bytes(tests.samples);
    uint8_t *next = (uint8_t *)queue_entry(&worker->queue, worker->queue.count);
    for (size_t i = 0, count = lists->candidate_count; i < count; i++) {
        const Candidate candidate = {lists->blocks[i] & 63, lists->blocks[i] >> 6,
                                     lists->positions[i]};
        Fragments *entry = (Fragments *)next;
        uint32_t masks[MAX_SAMPLES], covered = 0, allowed = 0xFFFF;
        cover_block(tests, candidate, masks);
        if (tests.may_leave_scissor) {
            allowed = cells_in_box(draw->scissor, (int32_t)(candidate.position & 0xFFFF),
                                   (int32_t)(candidate.position >> 16), 0);
        }
        if (tests.samples > 1) find_centroids(tests, masks, entry->centroids);
        for (uint32_t s = 0; s < tests.samples; s++) covered |= masks[s] &= allowed;
        uint32_t pixels = test_block(tests, &canvas, candidate, masks);
        entry->packet = tests.packet;
        entry->block = candidate.block;
        entry->position = candidate.position;
        entry->lane = (uint8_t)tests.setup->lanes[candidate.slot];
        entry->role = role;
        set_masks(entry, tests.samples, masks, pixels);
        next += pixels ? entry_bytes : 0;
        if (final) canvas.covered[candidate.block] |= (uint16_t)pixels;
        lists->outcomes[i] = covered | pixels << 16;
    }
    worker->queue.count = (uint32_t)((size_t)(next - worker->queue.entries) / entry_bytes);
}

static void count_outcomes(Worker *worker) {
    RasterLists *lists = &worker->lists;
    vu sums = vu_splat(0);
    for (uint32_t i = 0; i < lists->candidate_count; i += LANES) {
        vu quads = vu_select(mask_from_bits(lanes_below(i, lists->candidate_count)),
                             vu_load(lists->outcomes + i), vu_splat(0));
        quads |= quads >> 1;
        quads = (quads | quads >> 2) & 0x11111111;
        quads += quads >> 4;
        quads = (quads + (quads >> 8)) & 0x00070007;
        vu_store(lists->outcomes + i, quads);
        sums += quads;
    }
    uint32_t total = vu_sum(sums);
    worker->counters[TW_COUNTER_QUADS_RASTERIZED] += total & 0xFFFF;
    worker->counters[TW_COUNTER_QUADS_EARLY_Z_KILLED] += (total & 0xFFFF) - (total >> 16);
    for (uint32_t i = 0; worker->tiles && i < lists->candidate_count; i++) {
        uint32_t *tile = worker_tile(worker, lists->positions[i]), quads = lists->outcomes[i];
        tile[TW_COUNTER_QUADS_RASTERIZED] += quads & 0xFFFF;
        tile[TW_COUNTER_QUADS_EARLY_Z_KILLED] += (quads & 0xFFFF) - (quads >> 16);
    }
}

/* The usual states get constants in place of their branches. */
WIDE void queue_passing_in_any_state(Worker *worker, BlockTests tests, bool final) {
    if (tests.compare != TW_COMPARE_LESS || tests.uses_stencil || tests.may_overflow ||
        tests.samples > 4) {
        queue_passing(worker, tests, final);
        return;
    }
    tests.compare = TW_COMPARE_LESS;
    tests.uses_stencil = tests.may_overflow = false;
    if (tests.samples == 4) {
        tests.samples = 4;
        queue_passing(worker, tests, final);
    } else if (tests.writes_depth && !tests.may_leave_scissor) {
        tests.samples = 1;
        tests.writes_depth = true;
        tests.may_leave_scissor = false;
        queue_passing(worker, tests, final);
    } else {
        tests.samples = 1;
        queue_passing(worker, tests, final);
    }
}

/* The late tests, on what the alpha shader has left of the queue from `first` on. */
WIDE void retest(Worker *worker, BlockTests tests, uint32_t first) {
    FragmentQueue *queue = &worker->queue;
    const Canvas canvas = worker->target.canvas;
    uint32_t kept = first, slot = 0;
    for (uint32_t i = first; i < queue->count; i++) {
        Fragments *entry = queue_entry(queue, i);
        if (!entry->pixels) continue;
        while (tests.setup->lanes[slot] != entry->lane) slot++;
        uint32_t masks[MAX_SAMPLES];
        for (uint32_t s = 0; s < tests.samples; s++)
            masks[s] = fragments_masks(entry, tests.samples)[s];
        uint32_t pixels =
            test_block(tests, &canvas, (Candidate){slot, entry->block, entry->position}, masks);
        canvas.covered[entry->block] |= (uint16_t)pixels;
        Fragments *place = memmove(queue_entry(queue, kept), entry, fragments_bytes(tests.samples));
        set_masks(place, tests.samples, masks, pixels);
        kept += pixels != 0;
    }
    queue->count = kept;
}

/* Early Z only rejects. Depth and stencil are written once the alpha shader has had its say. */
static void test_with_alpha(Worker *worker, BlockTests late) {
    const uint32_t first = worker->queue.count;
    BlockTests early = late;
    early.writes_depth = early.uses_stencil = false;
    /* A failure counts early only if the blocks before it in this run cannot undo it. */
    bool only_nearer = !late.writes_depth || !(late.compare & TW_COMPARE_GREATER);
    if (late.uses_stencil || !only_nearer) early.compare = TW_COMPARE_ALWAYS;
    queue_passing_in_any_state(worker, early, false);
    KERNEL(test_alpha)(worker, first);
    if (late.samples == 1) {
        late.samples = 1;
        retest(worker, late, first);
    } else {
        retest(worker, late, first);
    }
}

void KERNEL(test_candidates)(Worker *worker, const Packet *packet) {
    fragments_make_room(worker, worker->lists.candidate_count + 1);
    const uint32_t first = worker->queue.count;
    if (packet->draw->role & ROLE_LATE_Z) {
        test_with_alpha(worker, tests_for(worker, packet));
    } else {
        queue_passing_in_any_state(worker, tests_for(worker, packet), true);
    }
    count_outcomes(worker);
    if (!packet->draw->writes) worker->queue.count = first;
    worker->lists.candidate_count = 0;
}
