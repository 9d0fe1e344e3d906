/* What the command line asks to see. */
#ifndef APP_INSPECT_REQUEST_H
#define APP_INSPECT_REQUEST_H

#include "app/inspect/paint.h"

typedef struct InspectOptions {
    OverlaySet overlays;
    tw_backend compared[COMPARE_MAX_PANES];
    uint32_t compared_count; /* 0, or at least 2 */
    uint32_t replay_frames;  /* 0 is no replay */
    bool has_pixel, has_tile, magnify;
    bool silent;                /* the pixel and the tile are not printed */
    uint32_t pixel[2], tile[2]; /* x and y; column and row */
    ShownImage shown;
    uint32_t draw; /* of the pass that is shown, from 1; 0 highlights none */
} InspectOptions;

/* The backends that draw, as TW_ON_... bits. */
static inline uint32_t inspect_backends(const InspectOptions *inspect, tw_backend usual) {
    uint32_t bits = inspect->compared_count ? 0 : 1U << usual;
    for (uint32_t i = 0; i < inspect->compared_count; i++) bits |= 1U << inspect->compared[i];
    return bits;
}

#endif
