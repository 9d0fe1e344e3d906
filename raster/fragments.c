#include "raster/fragments.h"

#include "raster/kernels.h"

/* With no reason to wait, fragments are shaded as soon as they fill a few batches. */
enum { IMMEDIATE_ENTRIES = 256 };

_Static_assert(offsetof(Fragments, samples) + MAX_SAMPLES * sizeof(uint16_t) <= QUEUE_LARGEST_ENTRY,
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

static void shade_queue(Worker *worker) {
    if (worker->pass->in_order) follow_order(worker);
    worker->pass->kernels->shade(worker);
    worker->queue.first = worker->queue.count = 0;
}

static void finish_queue(Worker *worker) {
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
        if (queue->count > QUEUE_CAPACITY / 2) shade_queue(worker);
    }
}

static void rasterize_waiting_packet(Worker *worker) {
    FragmentQueue *queue = &worker->queue;
    const Packet *packet = queue->next_packet;
    if (!packet) return;
    queue->next_packet = NULL;
    if (packet->draw->epoch != queue->epoch) {
        finish_queue(worker);
        queue->epoch = packet->draw->epoch;
    }
    if (!pass_is_stopped(worker->pass))
        worker->pass->kernels->rasterize(worker, packet, queue->next_lanes);
}

void fragments_drain(Worker *worker) {
    rasterize_waiting_packet(worker);
    finish_queue(worker);
}

/* Vertices are stored in about the order that triangles first use them. */
static void prefetch_vertices(const Packet *packet, uint64_t lanes) {
    enum { LINE_QUADS = CACHE_LINE / 16, MOST_LINES = 48 };
    const uint32_t *corners = packet_field(packet, FIELD_CORNERS),
                   *tags = packet_field(packet, FIELD_TAG);
    uint32_t first = (uint32_t)__builtin_ctzll(lanes), last = 63 - (uint32_t)__builtin_clzll(lanes);
    uint32_t from = min_uint(corners[first] & 0xFFFF, tags[first] & 0xFFFF);
    uint32_t to = max_uint(corners[last] >> 16, tags[last] & 0xFFFF);
    to = min_uint(to, from + min_uint(last - first + 2, MOST_LINES) * LINE_QUADS);
    for (size_t quad = from; quad <= to; quad += LINE_QUADS)
        __builtin_prefetch(packet->vertices + quad * 4);
}

void fragments_rasterize(Worker *worker, const Packet *packet, uint64_t lanes) {
    prefetch_vertices(packet, lanes);
    rasterize_waiting_packet(worker);
    worker->queue.next_packet = packet;
    worker->queue.next_lanes = lanes;
}
