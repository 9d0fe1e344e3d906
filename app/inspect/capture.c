#include "app/inspect/capture.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tilewright/pass.h"

static void keep_event(Capture *capture, const tw_fragment_event *event) {
    Probe *probe = &capture->probe;
    if (probe->count == probe->capacity) {
        const uint32_t capacity = 2 * probe->capacity + 256;
        ProbeEvent *events = realloc(probe->events, capacity * sizeof *events);
        if (!events) {
            capture->out_of_memory = true;
            return;
        }
        probe->events = events;
        probe->capacity = capacity;
    }
    const uint32_t object = renderer_object_of(capture->renderer, event);
    probe->events[probe->count] =
        (ProbeEvent){*event, renderer_object(capture->renderer, object), !object, probe->count};
    probe->count++;
}

static size_t pixel_index(const Capture *capture, const tw_fragment_event *event, uint32_t bit) {
    return (size_t)(event->y + event_bit_y(bit)) * capture->width + event->x + event_bit_x(bit);
}

static void count_shading(Capture *capture, const tw_fragment_event *event) {
    static const uint8_t live_lanes[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    for (uint32_t bits = event->pixels; bits; bits &= bits - 1) {
        const uint32_t bit = (uint32_t)__builtin_ctz(bits);
        const size_t pixel = pixel_index(capture, event, bit);
        if (capture->shaded[pixel] == CAPTURE_MOST_SHADED) continue;
        capture->shaded[pixel]++;
        capture->quad_lanes[pixel] += live_lanes[event->pixels >> (bit & 12) & 15];
    }
}

/* A pixel is written in submission order, so what is left is the edges that can be seen. */
static void trace_edges(Capture *capture, const tw_fragment_event *event) {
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
        uint8_t *edge = &capture->edges[pixel_index(capture, event, bit)];
        const uint8_t coverage = (uint8_t)((1 - nearest) * 255);
        if (event->fate == TW_FATE_WRITTEN || coverage > *edge) *edge = coverage;
    }
}

static void observe_fragments(void *user, const tw_fragment_event *event) {
    Capture *capture = user;
    const CaptureRequest *request = &capture->request;
    if (request->probe && event->x / INSPECT_TILE == request->column &&
        event->y / INSPECT_TILE == request->row) {
        keep_event(capture, event);
    }
    if (!fate_is_shaded(event->fate)) return;
    if (request->shading && event->draw->pipeline->shader.fragment) count_shading(capture, event);
    if (request->edges && renderer_object_of(capture->renderer, event)) trace_edges(capture, event);
}

tw_observer capture_observer(Capture *capture) {
    return (tw_observer){.fragments = observe_fragments, .user = capture};
}

static void *cleared(void *map, size_t bytes) {
    return map ? memset(map, 0, bytes) : calloc(bytes, 1);
}

static void free_maps(Capture *capture) {
    free(capture->shaded);
    free(capture->quad_lanes);
    free(capture->edges);
    capture->shaded = capture->quad_lanes = NULL;
    capture->edges = NULL;
}

bool capture_begin(Capture *capture, CaptureRequest request, const Renderer *renderer,
                   const RenderOptions *options, tw_error *error) {
    if (capture->width != options->width || capture->height != options->height) free_maps(capture);
    capture->request = (CaptureRequest){0};
    capture->renderer = renderer;
    capture->width = options->width;
    capture->height = options->height;
    capture->out_of_memory = false;
    Probe *probe = &capture->probe;
    *probe = (Probe){request.column, request.row, options->samples ? options->samples : 1,
                     probe->events,  0,           probe->capacity};
    const size_t pixels = (size_t)options->width * options->height;
    if (request.shading) {
        capture->shaded = cleared(capture->shaded, pixels * sizeof *capture->shaded);
        capture->quad_lanes = cleared(capture->quad_lanes, pixels * sizeof *capture->quad_lanes);
        if (!capture->shaded || !capture->quad_lanes) return TW_OUT_OF_MEMORY(error);
    }
    if (request.edges) {
        capture->edges = cleared(capture->edges, pixels);
        if (!capture->edges) return TW_OUT_OF_MEMORY(error);
    }
    capture->request = request;
    return true;
}

static int compare_keys(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

/* A frame's draws lie in one array, in order, whichever pass they belong to. Within a triangle the
   fates are in the order of the pipeline's stages. */
static int compare_events(const void *a, const void *b) {
    const ProbeEvent *first = a, *second = b;
    int order = compare_keys((uintptr_t)first->event.draw, (uintptr_t)second->event.draw);
    if (!order) order = compare_keys(first->event.order, second->event.order);
    if (!order) order = compare_keys(first->event.fate, second->event.fate);
    return order ? order : compare_keys(first->arrival, second->arrival);
}

bool capture_end(Capture *capture, tw_error *error) {
    Probe *probe = &capture->probe;
    if (probe->count) qsort(probe->events, probe->count, sizeof *probe->events, compare_events);
    return !capture->out_of_memory || TW_OUT_OF_MEMORY(error);
}

void capture_free(Capture *capture) {
    free_maps(capture);
    free(capture->probe.events);
    *capture = (Capture){0};
}
