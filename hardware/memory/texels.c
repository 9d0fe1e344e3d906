/* Texture fetch. For each mip level, a quad asks its core's cache once for each line under the box
   around its live lanes' footprints. Lanes that lie far apart ask one by one. */
#include "hardware/memory/model.h"

enum { WIDEST_SHARED_BOX = 8 }; /* in texels; it then spans at most 3x3 lines */

typedef struct Gathering {
    const Image *image;
    uint32_t across, down; /* 2^32 over a line's width and height, rounded up */
    const tw_texture *view;
    TexelRequest *next;
} Gathering;

static uint32_t reciprocal(uint32_t divisor) {
    return UINT32_MAX / divisor + 1;
}

static inline uint32_t line_of(int32_t texel, uint32_t inverse_size) {
    return (uint32_t)((uint64_t)(uint32_t)texel * inverse_size >> 32);
}

/* The box lies within its level. It is mostly one line, for which one flat loop costs least. */
static inline void request_box(Gathering *gathering, TexelBox box, uint32_t quad) {
    const uint32_t left = line_of(box.left, gathering->across),
                   right = line_of(box.right, gathering->across);
    const uint32_t last = line_of(box.bottom, gathering->down);
    uint32_t row = line_of(box.top, gathering->down), column = left;
    do {
        *gathering->next++ =
            (TexelRequest){image_offset(gathering->image, (uint32_t)box.level, column, row), quad,
                           (uint32_t)box.slice};
        row += column == right;
        column = column == right ? left : column + 1;
    } while (row <= last);
}

/* One lane, whose footprint may wrap around its level's edges. */
static void request_lane(Gathering *gathering, TexelBox box, uint32_t quad) {
    const int32_t width = (int32_t)level_size(gathering->image->width, (uint32_t)box.level),
                  height = (int32_t)level_size(gathering->image->height, (uint32_t)box.level);
    if (box.left >= 0 && box.top >= 0 && box.right < width && box.bottom < height) {
        request_box(gathering, box, quad);
        return;
    }
    for (int32_t y = box.top; y <= box.bottom; y++) {
        for (int32_t x = box.left; x <= box.right; x++) {
            const int32_t column = (x + width) % width, row = (y + height) % height;
            request_box(gathering, (TexelBox){column, row, column, row, box.level, box.slice},
                        quad);
        }
    }
}

/* From the view's levels and slices to its base's. A slice in a 3D texture's border reads the
   nearest. */
static inline TexelBox in_base(const tw_texture *view, TexelBox box) {
    if (view->base == view && view->shape != TW_SHAPE_3D) return box;
    const tw_extent extent = texture_extent(view, (uint32_t)box.level);
    box.slice = min_int(max_int(box.slice, 0), (int32_t)(extent.layers * extent.samples) - 1) +
                (int32_t)(view->first_layer * view->samples);
    box.level += (int32_t)view->first_level;
    return box;
}

static inline void request_quad(Gathering *gathering, const TexelBox *boxes, uint32_t count,
                                uint32_t quad) {
    TexelBox all = boxes[0];
    bool one_level = true;
    for (uint32_t i = 1; i < count; i++) {
        const TexelBox box = boxes[i];
        one_level &= box.level == all.level && box.slice == all.slice;
        all = (TexelBox){min_int(all.left, box.left),
                         min_int(all.top, box.top),
                         max_int(all.right, box.right),
                         max_int(all.bottom, box.bottom),
                         box.level,
                         box.slice};
    }
    all = in_base(gathering->view, all);
    const Image *image = gathering->image;
    const bool together = one_level && (all.left | all.top) >= 0 &&
                          all.right - all.left < WIDEST_SHARED_BOX &&
                          all.bottom - all.top < WIDEST_SHARED_BOX &&
                          all.right < (int32_t)level_size(image->width, (uint32_t)all.level) &&
                          all.bottom < (int32_t)level_size(image->height, (uint32_t)all.level);
    if (together) request_box(gathering, all, quad);
    for (uint32_t i = 0; !together && i < count; i++)
        request_lane(gathering, in_base(gathering->view, boxes[i]), quad);
}

typedef struct TexelDemand {
    uint32_t requests, lookups;
} TexelDemand;

/* Lists the requests that the batch makes of an image of this shape. */
static TexelDemand gather(tw_memory *memory, const TextureEvent *event, const Image *image,
                          const tw_texture *view) {
    Gathering gathering = {image, reciprocal(image->line_width), reciprocal(image->line_height),
                           view, memory->requests};
    uint32_t lookups = 0;
    for (uint32_t quad = 0; quad < event->quad_count; quad++) {
        const QuadTexels *texels = &event->quads[quad];
        lookups += texels->counts[0] + texels->counts[1];
        if (texels->counts[0]) request_quad(&gathering, texels->boxes[0], texels->counts[0], quad);
        if (texels->counts[1]) request_quad(&gathering, texels->boxes[1], texels->counts[1], quad);
    }
    return (TexelDemand){(uint32_t)(gathering.next - memory->requests), lookups};
}

/* Each layer is an image of its own, and all have the shape of the one given. */
static void fetch(tw_memory *memory, const tw_texture *base, const Image *shape,
                  const Client *clients, uint32_t count, uint32_t *hits) {
    for (uint32_t word = 0; word < shape->planes / shape->samples; word++) {
        Image *image = NULL;
        const Cache *last_cache = NULL;
        uint32_t first = 0, last_offset = 0, slice = 0;
        for (const TexelRequest *request = memory->requests, *end = request + count; request < end;
             request++) {
            if (!image || request->slice != slice) {
                slice = request->slice;
                if (!(image = image_of_layer(memory, base, slice / base->samples))) return;
                image->sampled = true;
                first = image->first_line +
                        (word * base->samples + slice % base->samples) * image->plane_lines;
                last_cache = NULL;
            }
            const Client *client = &clients[request->quad];
            const Cache *cache = &memory->texture_caches[client->core];
            /* Neighbors often want the line just read, which is a hit that changes nothing. */
            const bool again = request->offset == last_offset && cache == last_cache;
            last_cache = cache;
            last_offset = request->offset;
            if (again || cache_read(cache, first + request->offset)) {
                hits[request->quad]++;
                continue;
            }
            const bool rendered = image->units && request->offset < image->level_starts[1];
            hierarchy_texture_miss(memory, *client, rendered ? image : NULL,
                                   first + request->offset);
        }
    }
}

static void count_hits(tw_memory *memory, const Client *clients, const uint32_t *hits,
                       uint32_t quads) {
    for (uint32_t quad = 0, run = 0; quad < quads; quad++) {
        run += hits[quad];
        if (quad + 1 < quads && clients[quad + 1].tile == clients[quad].tile) continue;
        memory->traffic.streams[TW_STREAM_TEXTURE].hits[TW_CACHE_TEXTURE] += run;
        model_count(memory, TW_COUNTER_TEXTURE_CACHE_HITS, clients[quad].tile, run);
        run = 0;
    }
}

static void texels_read(Listener *self, const TextureEvent *event) {
    tw_memory *memory = model_of(self);
    Client clients[TW_BATCH_LANES / 4];
    for (uint32_t quad = 0; quad < event->quad_count; quad++) {
        const uint32_t x = event->quads[quad].x, y = event->quads[quad].y;
        clients[quad] = !event->on_screen ? (Client){memory->mesh.core, 0, TW_STREAM_TEXTURE}
                        : quad && tile_at(x, y) == clients[quad - 1].tile
                            ? clients[quad - 1]
                            : model_client_at(memory, x, y, TW_STREAM_TEXTURE);
    }
    /* The textures have one size, so those with the same lines share their requests. */
    const Image *gathered = NULL;
    TexelDemand demand = {0};
    uint32_t hits[TW_BATCH_LANES / 4] = {0};
    for (uint32_t i = 0; i < event->lookup_count; i++) {
        const tw_texture *view = event->samplers[event->lookups[i].binding].texture;
        const Image *image = image_of_layer(memory, view->base, view->first_layer);
        if (!image) return;
        if (!gathered || gathered->line_width != image->line_width ||
            gathered->line_height != image->line_height) {
            demand = gather(memory, event, image, view);
            gathered = image;
        }
        fetch(memory, view->base, image, clients, demand.requests, hits);
        memory->traffic.bilinear_lookups += demand.lookups;
        tw_cost *cost = model_cost(memory, memory->payer);
        if (cost) cost->bilinear_lookups += demand.lookups;
    }
    count_hits(memory, clients, hits, event->quad_count);
}

void texels_listen(Listener *listener) {
    listener->texels_read = texels_read;
}
