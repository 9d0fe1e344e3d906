/* From triangles to colors, for one thread and one region of the screen:

     packet -> setup -> coarse raster -> coverage -> depth -> [alpha -> late depth]
            -> queue -> interpolation -> shader -> output merge

   Depth is settled on the way into the queue. How long fragments wait there, and which of them are
   dropped meanwhile, is the backend's choice. */
#ifndef RASTER_FRAGMENTS_H
#define RASTER_FRAGMENTS_H

#include <string.h>

#include "raster/canvas.h"
#include "raster/packet.h"

/* What one triangle covers of one block. Masks have a bit for each pixel, in Morton order. */
typedef struct Fragments {
    const Packet *packet;
    uint32_t block;    /* in the canvas */
    uint32_t position; /* the block's corner */
    uint8_t lane;      /* in the packet */
    uint8_t role;
    uint16_t pixels; /* with a live sample */
    /* Only with several samples: the live pixels of each, then those that it covered before any
       test. */
    _Alignas(8) uint16_t samples[];
} Fragments;

enum { WHOLE_BLOCK = 0xFFFF };

/* Room for twice what the largest bin can keep alive at one sample a pixel. */
enum { QUEUE_CAPACITY = 5 << 14, QUEUE_LARGEST_ENTRY = 88 };

typedef struct FragmentQueue {
    uint8_t *entries;
    uint32_t first, count, entry_bytes; /* the entries before `first` are gone */
    uint32_t epoch;
    /* Unless this is set, no entry that hides others lies on a pixel that was covered before it. */
    bool may_hide;
    bool may_read; /* likewise, no entry has ROLE_READS */
} FragmentQueue;

typedef enum HierarchicalZ { HIZ_OFF, HIZ_ZCULL, HIZ_HTILE } HierarchicalZ;

/* Where a worker is rasterizing, and by which rules. */
typedef struct Target {
    Canvas canvas;
    Box region;            /* nothing outside it is touched; it starts on a block's corner */
    const uint8_t *owners; /* if set, only tiles of the screen whose entry is `engine` */
    uint8_t engine;
    HierarchicalZ hierarchical_z;
    uint32_t warp_quads;
    bool counts_rop_blocks;
    /* Removes queued fragments that later ones hide, with queue_keep. If it is set, shading
       waits for a drain. */
    void (*drop_hidden)(Worker *worker);
    /* Set if drop_hidden must see each entry only once. Forward pixel kill asks how many quads lie
       between a victim and its killer. Dropping entries brings the others closer, so a second look
       would kill quads that the hardware has long shaded. A full queue is then shaded at once. */
    bool drops_once;
    uint32_t bin_batch, bin; /* labels for the tile maps */
} Target;

static inline size_t fragments_bytes(uint32_t samples) {
    size_t used =
        offsetof(Fragments, samples) + (samples == 1 ? 0 : 2 * samples * sizeof(uint16_t));
    return (used + 7) & ~(size_t)7;
}

static inline Fragments *queue_entry(const FragmentQueue *queue, size_t index) {
    return (Fragments *)(queue->entries + index * queue->entry_bytes);
}

/* The two are the same entry or do not overlap. The entry has often just been written, and a CPU
   stalls on a load that spans several stores still on their way to the cache (store forwarding
   fails). So this copies eight bytes at a time, where memcpy would use wider loads. */
static inline void fragments_move(Fragments *to, const Fragments *from, uint32_t samples) {
    for (size_t at = 0; at < fragments_bytes(samples); at += sizeof(uint64_t))
        memmove((uint8_t *)to + at, (const uint8_t *)from + at, sizeof(uint64_t));
}

/* For a walk from the last entry to the first, which packs what it keeps at the end. `*first`
   starts at the count, and becomes the queue's. Returns the copy, whose samples are as they
   were. */
static inline Fragments *queue_keep(const FragmentQueue *queue, uint32_t *first,
                                    const Fragments *entry, uint32_t pixels, uint32_t samples) {
    Fragments *kept = queue_entry(queue, *first - 1);
    fragments_move(kept, entry, samples);
    kept->pixels = (uint16_t)pixels;
    *first -= pixels != 0;
    return kept;
}

/* The live pixels of each sample. */
static inline uint16_t *fragments_masks(Fragments *fragments, uint32_t samples) {
    return samples == 1 ? &fragments->pixels : fragments->samples;
}

/* Several samples come in fours, whose masks are handled as one word. */
static const uint64_t EACH_OF_FOUR = 0x0001000100010001U;

static inline uint64_t load_four_masks(const uint16_t *masks) {
    uint64_t four;
    memcpy(&four, masks, sizeof four);
    return four;
}

static inline void store_four_masks(uint16_t *masks, uint64_t four) {
    memcpy(masks, &four, sizeof four);
}

static inline uint32_t any_of_four(uint64_t four) {
    four |= four >> 32;
    return (uint16_t)(four | four >> 16);
}

/* Clears pixels from every sample. */
static inline void fragments_remove(Fragments *fragments, uint32_t samples, uint32_t pixels) {
    const uint16_t kept = (uint16_t)~pixels;
    fragments->pixels &= kept;
    for (uint32_t s = 0; samples > 1 && s < samples; s += 4)
        store_four_masks(fragments->samples + s,
                         load_four_masks(fragments->samples + s) & kept * EACH_OF_FOUR);
}

/* The lowest bit of each quad that has any of its four set, and of each that has all. */
static inline uint32_t quads_touched(uint32_t pixels) {
    pixels |= pixels >> 1;
    return (pixels | pixels >> 2) & 0x1111;
}

static inline uint32_t quads_filled(uint32_t pixels) {
    return quads_touched(~pixels) ^ 0x1111;
}

/* How many bits quads_touched or quads_filled has set. The product adds all four groups of four
   bits into the highest of them. */
static inline uint32_t count_quads(uint32_t quads) {
    return quads * 0x1111 >> 12 & 15;
}

/* The four bits of quads_touched, side by side. Multiplying by 0x249 adds copies shifted by 0, 3, 6
   and 9 places, which carries bits 12, 8, 4 and 0 to bits 12, 11, 10 and 9. No two bits of the
   copies meet, so nothing carries. */
static inline uint32_t quad_set(uint32_t touched) {
    return touched * 0x249 >> 9 & 15;
}

/* For code that is built without a population count instruction. */
static inline uint32_t count_block_pixels(uint32_t pixels) {
    pixels -= pixels >> 1 & 0x5555;
    pixels = (pixels & 0x3333) + (pixels >> 2 & 0x3333);
    return ((pixels + (pixels >> 4)) & 0x0F0F) * 0x101 >> 8 & 31;
}

/* Rasterizes the chosen lanes of a packet into the worker's target. */
void fragments_rasterize(Worker *worker, const Packet *packet, uint64_t lanes);

/* Shades all that is queued. It must be called before the target changes. */
void fragments_drain(Worker *worker);

/* For use in the midst of rasterizing. The first drops what is hidden, shades the rest and empties
 * the queue. The second only shades. */
void fragments_flush(Worker *worker);
void fragments_shade(Worker *worker);

/* Leaves room for `count` more entries, shading early only if dropping hidden ones is not
   enough. */
void fragments_make_room(Worker *worker, uint32_t count);

#endif
