/* Whom a frame's work, bytes and modeled time belong to. Each sheet's rows add up to the frame, and
   the most costly comes first. */
#ifndef APP_PROFILE_BLAME_H
#define APP_PROFILE_BLAME_H

#include "app/profile/sheet.h"
#include "app/run/descriptions.h"

/* The columns of every sheet. Those that mean nothing in one are empty there. */
typedef enum BlameColumn {
    BLAME_PLACE, /* "2" for a pass, and "2.14" for a draw */
    BLAME_NAME,
    BLAME_PASS, /* these two count from 1. A pass's own loading and storing has no draw */
    BLAME_DRAW,
    BLAME_MATERIAL,
    BLAME_SHADER,
    BLAME_FORMAT, /* of a texture */
    BLAME_BOTTLENECK,
    BLAME_DRAW_COUNT,
    BLAME_MILLISECONDS, /* for a texture, the time that DRAM takes for its bytes */
    BLAME_SHARE,        /* of the time, or with no GPU of the fragments */
    BLAME_BYTES,
    BLAME_TRIANGLES,
    BLAME_FRAGMENTS,
    BLAME_OPERATIONS,
    BLAME_LOOKUPS,
    BLAME_FIRST_COUNTER,
} BlameColumn;

/* It points to nothing of the frame's. All zero is empty. */
typedef struct Blame {
    Sheet sheets[BLAME_KIND_COUNT];
    Pool pool;
} Blame;

/* The frame must be itemized, and the last that the runner has played. With no GPU, the rows have
   only counted work, and no texture has one. Free the result even if this fails. */
TW_MUST_CHECK bool blame_frame(Blame *blame, const GpuOptions *gpu, const FrameResult *frame,
                               const PassRunner *runner, tw_error *error);
void blame_free(Blame *blame);

/* How each sheet's rows changed from one frame to another, the greatest change first. Rows are
   matched by their names. The result points to the texts of both. */
TW_MUST_CHECK bool blame_compare(Blame *changes, const Blame *before, const Blame *after,
                                 tw_error *error);

#endif
