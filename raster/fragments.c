#include "raster/fragments.h"

#include "raster/events.h"
#include "raster/kernels.h"

/* With no reason to wait, fragments are shaded as soon as they fill a few shader batches. */
enum { IMMEDIATE_ENTRIES = 256 };

_Static_assert(offsetof(Fragments, samples) + 2 * MAX_SAMPLES * sizeof(uint16_t) <=
                   QUEUE_LARGEST_ENTRY,
               "the queue must hold its capacity at 16 samples");

/* Counts what is queued against the budget, and clears what lies past it. */
static void follow_order(Worker *worker) {
    Pass *pass = worker->pass;
    uint32_t samples = pass->pattern->count;
    uint64_t budget = pass_setting(pass, TW_SETTING_FRAGMENT_BUDGET);
    for (uint32_t i = worker->queue.first; i < worker->queue.count; i++) {
        Fragments *entry = queue_entry(&worker->queue, i);
        bool per_sample = entry->packet->draw->per_sample;
        uint16_t *masks = per_sample ? entry->samples : &entry->pixels;
        uint32_t kept = 0;
        for (uint32_t m = 0; m < (per_sample ? samples : 1); m++) {
            while (budget && pass->fragments_so_far + count_bits(masks[m]) > budget) {
                masks[m] &= (uint16_t)low_bits(floor_log2(masks[m]));
            }
            pass->fragments_so_far += count_bits(masks[m]);
            kept |= masks[m];
        }
        fragments_remove(entry, samples, ~kept);
        if (kept && worker->tiles) {
            worker_tile(worker, entry->position)[TW_COUNTER_SHADED_AT] =
                (uint32_t)pass->fragments_so_far;
        }
    }
}

void fragments_shade(Worker *worker) {
    if (worker->pass->in_order) follow_order(worker);
    const bool observed = observer_wants(worker, NULL, TW_FATES_SHADED);
    for (uint32_t i = worker->queue.first; observed && i < worker->queue.count; i++) {
        Fragments *entry = queue_entry(&worker->queue, i);
        /* The fate of these is known only once their shader has run. */
        if (pipeline_does_more_than_color(entry->packet->draw->pipeline)) continue;
        observe_entry(worker, entry, entry->pixels,
                      entry->role & ROLE_READS ? TW_FATE_BLENDED : TW_FATE_WRITTEN);
    }
    worker->pass->kernels->shade(worker);
    if (pass_is_modeled(worker->pass)) announce_shading(worker);
}

static void shade_queue(Worker *worker) {
    fragments_shade(worker);
    worker->queue.first = worker->queue.count = 0;
    worker->queue.may_hide = worker->queue.may_read = false;
}

void fragments_flush(Worker *worker) {
    if (worker->queue.count == 0) return;
    if (worker->target.drop_hidden) worker->target.drop_hidden(worker);
    shade_queue(worker);
}

void fragments_make_room(Worker *worker, uint32_t count) {
    FragmentQueue *queue = &worker->queue;
    if (!worker->target.drop_hidden) {
        if (queue->count >= IMMEDIATE_ENTRIES) shade_queue(worker);
    } else if (queue->count + count > QUEUE_CAPACITY) {
        worker->target.drop_hidden(worker);
        queue->count -= queue->first;
        memmove(queue->entries, queue_entry(queue, queue->first),
                (size_t)queue->count * queue->entry_bytes);
        queue->first = 0;
        if (worker->target.drops_once || queue->count > QUEUE_CAPACITY / 2) shade_queue(worker);
    }
}

static void rasterize_collected(Worker *worker) {
    Setup *setup = &worker->setup;
    if (setup->count == 0) return;
    if (setup->draw->epoch != worker->queue.epoch) {
        fragments_flush(worker);
        worker->queue.epoch = setup->draw->epoch;
    }
    if (!pass_is_stopped(worker->pass)) worker->pass->kernels->rasterize(worker);
    setup->count = setup->packet_count = 0;
}

void fragments_drain(Worker *worker) {
    rasterize_collected(worker);
    fragments_flush(worker);
}

void fragments_rasterize(Worker *worker, const Packet *packet, uint64_t lanes) {
    if (packet->draw != worker->setup.draw || worker->setup.count >= PACKET_LANES)
        rasterize_collected(worker);
    worker->setup.draw = packet->draw;
    worker->pass->kernels->collect(&worker->setup, packet, lanes);
}
