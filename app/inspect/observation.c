#include "app/inspect/observation.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"

struct ObservedTile {
    DrawPlace place; /* of the last draw that was looked up */
    bool has_place, full_screen;
    bool shows_chosen; /* the highlighted draw has been shaded here */
};

/* For each pixel of a block, its bit in an event's masks. */
static const uint16_t pixel_bits[OBSERVED_BLOCK_PIXELS] = {
    0x0001, 0x0002, 0x0010, 0x0020, 0x0004, 0x0008, 0x0040, 0x0080,
    0x0100, 0x0200, 0x1000, 0x2000, 0x0400, 0x0800, 0x4000, 0x8000};

static bool same_draw(DrawPlace a, DrawPlace b) {
    return a.pass == b.pass && a.draw == b.draw;
}

static void keep_event(Observation *observation, const tw_fragment_event *event, DrawPlace place) {
    Probe *probe = &observation->probe;
    ProbeEvent *kept = ARRAY_APPEND(probe->events, probe->count);
    if (kept)
        *kept = (ProbeEvent){*event, place,
                             runner_name(observation->runner, event->draw, event->instance),
                             probe->count};
    observation->out_of_memory |= !kept;
}

static ObservedTile *tile_of(const Observation *observation, const tw_fragment_event *event) {
    return &observation->tiles[event->y / COUNTED_TILE * tiles_across(observation->width) +
                               event->x / COUNTED_TILE];
}

/* Naming a draw is slow, and a tile's events come in runs of one draw. No two threads are ever in
   one tile, so each tile can remember its last answer. */
static bool is_full_screen(const Observation *observation, const tw_fragment_event *event,
                           DrawPlace place) {
    ObservedTile *tile = tile_of(observation, event);
    if (!tile->has_place || !same_draw(tile->place, place)) {
        tile->place = place;
        tile->has_place = true;
        tile->full_screen =
            runner_name(observation->runner, event->draw, event->instance).full_screen;
    }
    return tile->full_screen;
}

static void count_shading(Observation *observation, const tw_fragment_event *event) {
    /* Multiplying by these moves the four bits of a pixel's quad to the top of a word. */
    static const uint16_t quad_to_top[OBSERVED_BLOCK_PIXELS] = {
        4096, 4096, 256, 256, 4096, 4096, 256, 256, 16, 16, 1, 1, 16, 16, 1, 1};
    ShadingBlock *block = &observation->shading[observation_block(observation, event->x, event->y)];
    const uint16_t pixels = event->pixels;
    const uint32_t pairs = pixels - (pixels >> 1 & 0x5555U);
    const uint16_t live_lanes = (uint16_t)((pairs & 0x3333) + (pairs >> 2 & 0x3333)); /* by quad */
    NOT_UNROLLED for (int i = 0; i < OBSERVED_BLOCK_PIXELS; i++) {
        const uint16_t counts =
            (((pixels & pixel_bits[i]) != 0) & (block->shaded[i] != OBSERVATION_MOST_SHADED))
                ? UINT16_MAX
                : 0;
        block->shaded[i] += counts & 1;
        block->quad_lanes[i] += counts & (uint16_t)(live_lanes * quad_to_top[i]) >> 12;
    }
}

/* A pixel is written in submission order, so what is left is the edges that can be seen. */
static void trace_edges(Observation *observation, const tw_fragment_event *event) {
    static const float columns[OBSERVED_BLOCK_PIXELS] = {0, 1, 2, 3, 0, 1, 2, 3,
                                                         0, 1, 2, 3, 0, 1, 2, 3},
                       rows[OBSERVED_BLOCK_PIXELS] = {0, 0, 0, 0, 1, 1, 1, 1,
                                                      2, 2, 2, 2, 3, 3, 3, 3};
    float a[3], b[3], c[3]; /* a * x + b * y + c is the distance from an edge, within the block */
    const bool is_point = event->corners[0][0] == event->corners[1][0] &&
                          event->corners[0][1] == event->corners[1][1];
    for (int k = 0; !is_point && k < 3; k++) {
        const float *from = event->corners[k], *to = event->corners[(k + 1) % 3];
        const float dx = to[0] - from[0], dy = to[1] - from[1];
        const float scale = 1 / sqrtf(dx * dx + dy * dy);
        a[k] = dy * scale;
        b[k] = -dx * scale;
        c[k] =
            a[k] * ((float)event->x + 0.5F - from[0]) + b[k] * ((float)event->y + 0.5F - from[1]);
    }
    uint8_t *restrict edges =
        observation->edges[observation_block(observation, event->x, event->y)].coverage;
    const uint16_t pixels = event->pixels, replaced = event->fate == TW_FATE_WRITTEN ? pixels : 0;
    NOT_UNROLLED for (int i = 0; i < OBSERVED_BLOCK_PIXELS; i++) {
        float nearest = is_point ? 0 : 1;
        for (int k = 0; !is_point && k < 3; k++) {
            const float distance = fabsf(a[k] * columns[i] + b[k] * rows[i] + c[k]);
            nearest = distance < nearest ? distance : nearest;
        }
        const uint8_t coverage = (uint8_t)(int32_t)((1 - nearest) * 255);
        const uint8_t added = pixels & pixel_bits[i] ? coverage : 0,
                      kept = replaced & pixel_bits[i] ? 0 : edges[i];
        edges[i] = added > kept ? added : kept;
    }
}

static void follow_draw(Observation *observation, const tw_fragment_event *event, DrawPlace place) {
    const bool is_chosen = same_draw(place, observation->request.draw),
               is_seen = is_chosen && fate_is_shaded(event->fate);
    ObservedTile *tile = tile_of(observation, event);
    tile->shows_chosen |= is_seen;
    /* A full-screen step only finishes what the draws before it began. */
    if (!is_chosen && (!tile->shows_chosen || event->fate != TW_FATE_WRITTEN ||
                       is_full_screen(observation, event, place)))
        return;
    for (uint32_t bits = event->pixels; bits; bits &= bits - 1) {
        const uint32_t bit = (uint32_t)__builtin_ctz(bits);
        uint8_t *presence =
            &observation->presence[(size_t)(event->y + event_bit_y(bit)) * observation->width +
                                   event->x + event_bit_x(bit)];
        if (is_seen) {
            *presence = PRESENCE_SEEN;
        } else if (*presence == (is_chosen ? PRESENCE_NONE : PRESENCE_SEEN)) {
            *presence = PRESENCE_HIDDEN;
        }
    }
}

static void observe_fragments(void *user, const tw_fragment_event *event, DrawPlace place) {
    Observation *observation = user;
    const ObservationRequest *request = &observation->request;
    if (request->probe && event->x / COUNTED_TILE == request->column &&
        event->y / COUNTED_TILE == request->row) {
        keep_event(observation, event, place);
    }
    if (request->highlight) follow_draw(observation, event, place);
    if (!fate_is_shaded(event->fate)) return;
    if (request->shading && event->draw->pipeline->shader.fragment)
        count_shading(observation, event);
    if (request->edges && !is_full_screen(observation, event, place))
        trace_edges(observation, event);
}

static bool span_holds_tile(uint32_t start, uint32_t length, uint32_t tile) {
    return tile >= start / COUNTED_TILE && tile < tiles_across(start + length);
}

static uint32_t wanted_fates(void *user, const DrawPlace *place, const tw_rect *area) {
    const ObservationRequest *request = &((const Observation *)user)->request;
    if (request->probe && span_holds_tile(area->x, area->width, request->column) &&
        span_holds_tile(area->y, area->height, request->row))
        return TW_FATES_ALL;
    if (request->highlight && (!place || same_draw(*place, request->draw))) return TW_FATES_ALL;
    return request->shading || request->edges || request->highlight ? TW_FATES_SHADED : 0;
}

static void *cleared(void *map, size_t bytes) {
    return map ? memset(map, 0, bytes) : calloc(bytes, 1);
}

static void free_maps(Observation *observation) {
    free(observation->shading);
    free(observation->edges);
    free(observation->presence);
    free(observation->tiles);
    observation->shading = NULL;
    observation->edges = NULL;
    observation->presence = NULL;
    observation->tiles = NULL;
}

static bool begin(void *user, const PassResult *watched, tw_error *error) {
    Observation *observation = user;
    const ObservationRequest request = observation->request;
    if (observation->width != watched->width || observation->height != watched->height)
        free_maps(observation);
    observation->width = watched->width;
    observation->height = watched->height;
    observation->out_of_memory = false;
    observation->probe =
        (Probe){request.column, request.row, watched->samples, .events = observation->probe.events};
    const size_t pixels = (size_t)watched->width * watched->height,
                 blocks = observation_block_count(observation),
                 tiles = (size_t)tiles_across(watched->width) * tiles_across(watched->height);
    observation->tiles = cleared(observation->tiles, tiles * sizeof *observation->tiles);
    if (request.shading)
        observation->shading = cleared(observation->shading, blocks * sizeof *observation->shading);
    if (request.edges)
        observation->edges = cleared(observation->edges, blocks * sizeof *observation->edges);
    if (request.highlight) observation->presence = cleared(observation->presence, pixels);
    return (observation->tiles && (!request.shading || observation->shading) &&
            (!request.edges || observation->edges) &&
            (!request.highlight || observation->presence)) ||
           TW_OUT_OF_MEMORY(error);
}

FrameObserver observation_start(Observation *observation, ObservationRequest request,
                                const PassRunner *runner) {
    observation->request = request;
    observation->runner = runner;
    return (FrameObserver){begin, observe_fragments, observation, wanted_fates};
}

static int compare_keys(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

/* Within a triangle the fates are in the order of the pipeline's stages. */
static int compare_events(const void *a, const void *b) {
    const ProbeEvent *first = a, *second = b;
    int order = compare_keys(first->place.pass, second->place.pass);
    if (!order) order = compare_keys(first->place.draw, second->place.draw);
    if (!order) order = compare_keys(first->event.order, second->event.order);
    if (!order) order = compare_keys(first->event.fate, second->event.fate);
    return order ? order : compare_keys(first->arrival, second->arrival);
}

bool observation_end(Observation *observation, tw_error *error) {
    Probe *probe = &observation->probe;
    if (probe->count) qsort(probe->events, probe->count, sizeof *probe->events, compare_events);
    return !observation->out_of_memory || TW_OUT_OF_MEMORY(error);
}

void observation_free(Observation *observation) {
    free_maps(observation);
    free(observation->probe.events);
    *observation = (Observation){0};
}
