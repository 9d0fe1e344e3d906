/* What an observer gathers from one frame: per-pixel maps, and every fragment of one tile. */
#ifndef APP_INSPECT_OBSERVATION_H
#define APP_INSPECT_OBSERVATION_H

#include "runner/runner.h"

enum { OBSERVATION_MOST_SHADED = UINT16_MAX / 4 };

/* Both numbers are as in Watch. */
typedef struct ShownImage {
    uint32_t pass, attachment;
} ShownImage;

/* What became of a chosen draw's fragments at a pixel. */
typedef enum Presence { PRESENCE_NONE, PRESENCE_HIDDEN, PRESENCE_SEEN } Presence;

typedef struct ObservationRequest {
    bool shading; /* for overdraw and quad efficiency */
    bool edges;   /* for the wireframe */
    bool probe;   /* keep the fragments of the tile in this column and row */
    uint32_t column, row;
    bool highlight; /* find the pixels of this draw */
    DrawPlace draw;
} ObservationRequest;

/* An observer's event that outlives its frame. */
typedef struct ProbeEvent {
    tw_fragment_event event; /* its `draw` is gone, and must not be followed */
    DrawPlace place;
    DrawName name;
    uint32_t arrival;
} ProbeEvent;

typedef struct Probe {
    uint32_t column, row, samples;
    ProbeEvent *events; /* in submission order */
    uint32_t count;
} Probe;

/* The maps are kept in blocks of 4x4 pixels, as events come, so that an event changes one cache
   line with a few vector operations. Blocks lie row by row, and so do the pixels within each. */
enum { OBSERVED_BLOCK = 4, OBSERVED_BLOCK_PIXELS = OBSERVED_BLOCK * OBSERVED_BLOCK };

/* For a loop over so few pixels that GCC would unroll it before it tried to make vectors of it. */
#define NOT_UNROLLED _Pragma("GCC unroll 1")

typedef struct ShadingBlock {
    uint16_t shaded[OBSERVED_BLOCK_PIXELS];     /* how often the pixel was shaded */
    uint16_t quad_lanes[OBSERVED_BLOCK_PIXELS]; /* the live lanes of the quads that did it */
} ShadingBlock;

typedef struct EdgeBlock {
    /* How much of the pixel an edge of a visible triangle covers. */
    uint8_t coverage[OBSERVED_BLOCK_PIXELS];
} EdgeBlock;

/* What is remembered from one of a tile's events to the next. */
typedef struct ObservedTile ObservedTile;

/* All zero is empty. It must stay where it is during a frame. */
typedef struct Observation {
    ObservationRequest request;
    const PassRunner *runner;
    uint32_t width, height;
    ShadingBlock *shading;
    EdgeBlock *edges;
    uint8_t *presence; /* a Presence for each pixel, row by row */
    ObservedTile *tiles;
    Probe probe;
    bool out_of_memory;
} Observation;

static inline uint32_t blocks_across(uint32_t pixels) {
    return (pixels + OBSERVED_BLOCK - 1) / OBSERVED_BLOCK;
}

/* The block that holds a pixel, and the pixel's place in it. */
static inline size_t observation_block(const Observation *observation, uint32_t x, uint32_t y) {
    return (size_t)(y / OBSERVED_BLOCK) * blocks_across(observation->width) + x / OBSERVED_BLOCK;
}

static inline uint32_t place_in_block(uint32_t x, uint32_t y) {
    return y % OBSERVED_BLOCK * OBSERVED_BLOCK + x % OBSERVED_BLOCK;
}

static inline size_t observation_block_count(const Observation *observation) {
    return (size_t)blocks_across(observation->width) * blocks_across(observation->height);
}

/* If not, leave the observer out: it slows a frame. */
static inline bool observation_is_needed(ObservationRequest request) {
    return request.shading || request.edges || request.probe || request.highlight;
}

/* Returns the observer for the runner's next frame. After that frame, call observation_end. */
FrameObserver observation_start(Observation *observation, ObservationRequest request,
                                const PassRunner *runner);
TW_MUST_CHECK bool observation_end(Observation *observation, tw_error *error);
void observation_free(Observation *observation);

/* The bit of a pixel of the picture in an event's masks. */
static inline uint32_t event_bit(uint32_t x, uint32_t y) {
    return 1U << (8 * (y / 2 % 2) + 4 * (x / 2 % 2) + 2 * (y % 2) + x % 2);
}

/* Where in its block the pixel with this bit number lies. */
static inline uint32_t event_bit_x(uint32_t number) {
    return (number >> 1 & 2) | (number & 1);
}

static inline uint32_t event_bit_y(uint32_t number) {
    return (number >> 2 & 2) | (number >> 1 & 1);
}

static inline bool fate_is_shaded(tw_fate fate) {
    return fate == TW_FATE_WRITTEN || fate == TW_FATE_BLENDED;
}

#endif
