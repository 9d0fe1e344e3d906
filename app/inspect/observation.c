#include "app/inspect/observation.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"

static void keep_event(Observation *observation, const tw_fragment_event *event, DrawPlace place) {
    Probe *probe = &observation->probe;
    ProbeEvent *kept = ARRAY_APPEND(probe->events, probe->count);
    if (kept)
        *kept = (ProbeEvent){*event, place,
                             runner_name(observation->runner, event->draw, event->instance),
                             probe->count};
    observation->out_of_memory |= !kept;
}

static size_t pixel_index(const Observation *observation, const tw_fragment_event *event,
                          uint32_t bit) {
    return (size_t)(event->y + event_bit_y(bit)) * observation->width + event->x + event_bit_x(bit);
}

static void count_shading(Observation *observation, const tw_fragment_event *event) {
    static const uint8_t live_lanes[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    for (uint32_t bits = event->pixels; bits; bits &= bits - 1) {
        const uint32_t bit = (uint32_t)__builtin_ctz(bits);
        const size_t pixel = pixel_index(observation, event, bit);
        if (observation->shaded[pixel] == OBSERVATION_MOST_SHADED) continue;
        observation->shaded[pixel]++;
        observation->quad_lanes[pixel] += live_lanes[event->pixels >> (bit & 12) & 15];
    }
}

/* A pixel is written in submission order, so what is left is the edges that can be seen. */
static void trace_edges(Observation *observation, const tw_fragment_event *event) {
    float lines[3][3]; /* a * x + b * y + c is the distance from an edge, within the block */
    for (int k = 0; k < 3; k++) {
        const float *from = event->corners[k], *to = event->corners[(k + 1) % 3];
        const float dx = to[0] - from[0], dy = to[1] - from[1];
        const float scale = 1 / sqrtf(dx * dx + dy * dy);
        lines[k][0] = dy * scale;
        lines[k][1] = -dx * scale;
        lines[k][2] = lines[k][0] * ((float)event->x + 0.5F - from[0]) +
                      lines[k][1] * ((float)event->y + 0.5F - from[1]);
    }
    for (uint32_t bits = event->pixels; bits; bits &= bits - 1) {
        const uint32_t bit = (uint32_t)__builtin_ctz(bits);
        float nearest = 1;
        for (int k = 0; k < 3; k++) {
            float distance = fabsf(lines[k][0] * (float)event_bit_x(bit) +
                                   lines[k][1] * (float)event_bit_y(bit) + lines[k][2]);
            if (distance < nearest) nearest = distance;
        }
        uint8_t *edge = &observation->edges[pixel_index(observation, event, bit)];
        const uint8_t coverage = (uint8_t)((1 - nearest) * 255);
        if (event->fate == TW_FATE_WRITTEN || coverage > *edge) *edge = coverage;
    }
}

static void follow_draw(Observation *observation, const tw_fragment_event *event, DrawPlace place) {
    const DrawPlace chosen = observation->request.draw;
    const bool is_chosen = place.pass == chosen.pass && place.draw == chosen.draw;
    /* A full-screen step only finishes what the draws before it began. */
    if (!is_chosen && (event->fate != TW_FATE_WRITTEN ||
                       runner_name(observation->runner, event->draw, event->instance).full_screen))
        return;
    for (uint32_t bits = event->pixels; bits; bits &= bits - 1) {
        uint8_t *presence =
            &observation->presence[pixel_index(observation, event, (uint32_t)__builtin_ctz(bits))];
        if (is_chosen && fate_is_shaded(event->fate)) {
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
    if (request->edges &&
        !runner_name(observation->runner, event->draw, event->instance).full_screen)
        trace_edges(observation, event);
}

static void *cleared(void *map, size_t bytes) {
    return map ? memset(map, 0, bytes) : calloc(bytes, 1);
}

static void free_maps(Observation *observation) {
    free(observation->shaded);
    free(observation->quad_lanes);
    free(observation->edges);
    free(observation->presence);
    observation->shaded = observation->quad_lanes = NULL;
    observation->edges = observation->presence = NULL;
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
    const size_t pixels = (size_t)watched->width * watched->height;
    if (request.shading) {
        observation->shaded = cleared(observation->shaded, pixels * sizeof *observation->shaded);
        observation->quad_lanes =
            cleared(observation->quad_lanes, pixels * sizeof *observation->quad_lanes);
        if (!observation->shaded || !observation->quad_lanes) return TW_OUT_OF_MEMORY(error);
    }
    if (request.edges) observation->edges = cleared(observation->edges, pixels);
    if (request.highlight) observation->presence = cleared(observation->presence, pixels);
    return ((!request.edges || observation->edges) &&
            (!request.highlight || observation->presence)) ||
           TW_OUT_OF_MEMORY(error);
}

FrameObserver observation_start(Observation *observation, ObservationRequest request,
                                const PassRunner *runner) {
    observation->request = request;
    observation->runner = runner;
    return (FrameObserver){begin, observe_fragments, observation};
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
