/* Deferred pixel shading. The queue holds every fragment of the bin that passed the depth test, in
   order. Walking it backward, a sample that a later opaque fragment has claimed is dropped. Blended
   fragments claim nothing, so whatever they blend with is still shaded, and before them. A fragment
   whose shader has side effects is never dropped. */
#include "dsbr/dsbr.h"
#include "raster/worker.h"

size_t dsbr_hidden_table_bytes(const Pass *pass, uint32_t width, uint32_t height) {
    return (size_t)divide_up(width, BLOCK_SIZE) * divide_up(height, BLOCK_SIZE) *
           pass->pattern->count * sizeof(uint16_t);
}

/* In the unit of fragments_shaded: pixels, or samples if the draw shades each. */
static inline uint32_t count_fragments(const Fragments *entry, uint32_t pixels, uint32_t samples) {
    if (samples == 1 || !(entry->role & ROLE_PER_SAMPLE)) return count_block_pixels(pixels);
    uint32_t count = 0;
    for (uint32_t s = 0; s < samples; s++) count += count_block_pixels(entry->samples[s]);
    return count;
}

/* `pixels` are those that are left of it. */
static inline void count_if_not_deferred(const Worker *worker, Fragments *entry, uint32_t pixels,
                                         uint32_t samples) {
    if (__builtin_expect((entry->role & (ROLE_READS | ROLE_COUNTED)) != ROLE_READS, 1)) return;
    entry->role |= ROLE_COUNTED;
    const uint32_t count = count_fragments(entry, pixels, samples);
    worker_count_at(worker, TW_COUNTER_FRAGMENTS_NOT_DEFERRED, entry->position, count);
    if (worker->observed)
        draw_count_own(entry->packet->draw, TW_COUNTER_FRAGMENTS_NOT_DEFERRED, count);
}

static inline __attribute__((always_inline)) void drop_hidden(Worker *worker, uint32_t samples,
                                                              bool observed) {
    const FragmentQueue queue = worker->queue;
    const Box bin = worker->target.region;
    const uint32_t columns = divide_up(box_width(bin), BLOCK_SIZE), corner = box_corner(bin);
    uint16_t *table = worker->backend_space.data;
    memset(table, 0, dsbr_hidden_table_bytes(worker->pass, box_width(bin), box_height(bin)));
    uint32_t dropped = 0, first = queue.count;
    for (uint32_t i = queue.count; i-- > 0;) {
        Fragments *entry = queue_entry(&queue, i);
        uint32_t offset = entry->position - corner, pixels = 0;
        uint16_t *claimed =
            table +
            (position_y(offset) / BLOCK_SIZE * columns + position_x(offset) / BLOCK_SIZE) * samples;
        uint16_t *masks = fragments_masks(entry, samples);
        const uint64_t claims = entry->role & ROLE_HIDES ? UINT64_MAX : 0;
        const uint64_t droppable = entry->role & ROLE_EFFECTS ? 0 : UINT64_MAX;
        const bool per_sample = samples > 1 && entry->role & ROLE_PER_SAMPLE;
        const uint32_t before = entry->pixels,
                       had = per_sample ? count_fragments(entry, before, samples) : 0;
        if (observed) {
            uint32_t hidden[MAX_SAMPLES];
            for (uint32_t s = 0; s < samples; s++)
                hidden[s] = masks[s] & claimed[s] & (uint32_t)droppable;
            observe(worker, entry, hidden, TW_FATE_DEFERRED_AWAY);
        }
        if (samples == 1) {
            pixels = before & ~(uint32_t)(*claimed & droppable);
            *claimed |= (uint16_t)(pixels & claims);
        }
        for (uint32_t s = 0; samples > 1 && s < samples; s += 4) {
            const uint64_t hidden = load_four_masks(claimed + s),
                           visible = load_four_masks(masks + s) & ~(hidden & droppable);
            store_four_masks(claimed + s, hidden | (visible & claims));
            store_four_masks(masks + s, visible);
            pixels |= any_of_four(visible);
        }
        uint32_t lost = per_sample ? had - count_fragments(entry, pixels, samples)
                                   : count_block_pixels(before ^ pixels);
        dropped += lost;
        if (observed) draw_count_own(entry->packet->draw, TW_COUNTER_FRAGMENTS_DEFERRED_AWAY, lost);
        worker_count_tile(worker, TW_COUNTER_FRAGMENTS_DEFERRED_AWAY, entry->position, lost);
        count_if_not_deferred(worker, entry, pixels, samples);
        queue_keep(&queue, &first, entry, pixels, samples);
    }
    worker->queue.first = first;
    worker->counters[TW_COUNTER_FRAGMENTS_DEFERRED_AWAY] += dropped;
}

void dsbr_drop_hidden(Worker *worker) {
    uint32_t samples = worker->pass->pattern->count;
    const FragmentQueue queue = worker->queue;
    if (!queue.may_hide) {
        for (uint32_t i = 0; queue.may_read && i < queue.count; i++) {
            Fragments *entry = queue_entry(&queue, i);
            count_if_not_deferred(worker, entry, entry->pixels, samples);
        }
    } else if (worker->pass->itemized || samples > 4 ||
               observer_wants(worker, NULL, 1U << TW_FATE_DEFERRED_AWAY)) {
        drop_hidden(worker, samples, worker->observed);
    } else if (samples == 4) {
        drop_hidden(worker, 4, false);
    } else {
        drop_hidden(worker, 1, false);
    }
}
