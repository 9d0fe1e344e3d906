/* Watching a pass: what became of every fragment. It changes neither a pixel nor a counter. */
#ifndef TILEWRIGHT_OBSERVER_H
#define TILEWRIGHT_OBSERVER_H

#include <stdint.h>

struct tw_draw;
struct tw_rect;
struct tw_texture;

/* Each sample that a triangle covers meets exactly one of these. */
typedef enum tw_fate {
    TW_FATE_HIERARCHICAL_Z, /* rejected with its whole block by HTILE, ZCULL or a patch test */
    TW_FATE_EARLY_Z,        /* failed depth or stencil before any shader ran */
    TW_FATE_ALPHA_TEST,     /* or discarded by a sample mask */
    TW_FATE_LATE_Z,         /* failed depth or stencil after a shader had run */
    TW_FATE_FORWARD_KILLED,
    TW_FATE_DEFERRED_AWAY,
    TW_FATE_BLENDED, /* shaded, and combined with what the pixel held */
    TW_FATE_WRITTEN, /* shaded and written, or only written if the draw has no fragment shader */
    TW_FATE_COUNT
} tw_fate;

/* Sets of fates, with a bit for each. */
enum {
    TW_FATES_ALL = (1 << TW_FATE_COUNT) - 1,
    TW_FATES_SHADED = 1 << TW_FATE_BLENDED | 1 << TW_FATE_WRITTEN,
};

/* Samples of one triangle in one 4x4 block that met the same fate. */
typedef struct tw_fragment_event {
    tw_fate fate;
    const struct tw_draw *draw;
    uint32_t instance;
    uint32_t triangle; /* in the mesh; with amplification, only near it */
    uint64_t order;    /* rises with submission order, and names the triangle within the pass */
    /* X and y in pixels, and depth; after clipping. For a point, all three may be its center. */
    float corners[3][3];
    uint32_t x, y; /* of the block */
    /* For each sample a bit for each pixel: bit 4 * q + 2 * (y % 2) + x % 2, where q numbers the
       block's quads row by row. */
    uint16_t samples[16];
    uint16_t pixels;             /* their union */
    uint32_t engine, batch, bin; /* as in the tile maps; 0 where there is none */
} tw_fragment_event;

typedef struct tw_observer {
    /* Called in the modeled order if the pass is in_order. Otherwise any thread may call it, but
       never two at once for the same 16x16 tile. */
    void (*fragments)(void *user, const tw_fragment_event *event);
    void *user;
    uint32_t x, y; /* added to every position, for a pass that is part of a larger picture */
    /* Called by the memory model for DRAM traffic to or from a texture. For a view, it names the
       texture that the view was made of. */
    void (*texture_traffic)(void *user, const struct tw_texture *texture, uint32_t bytes);
    /* If set, it returns a bit for each fate that is wanted of a draw within an area; a NULL draw
       stands for all. Events of other fates may then be left out, which is much faster. Any thread
       may call it, at any time during the pass. */
    uint32_t (*wanted_fates)(void *user, const struct tw_draw *draw, const struct tw_rect *area);
} tw_observer;

#endif
