/* One frame's progress in the backend's own order. A position is a count of fragments shaded. */
#ifndef APP_INSPECT_REPLAY_H
#define APP_INSPECT_REPLAY_H

#include "app/inspect/observation.h"
#include "app/inspect/theme.h"
#include "runner/runner.h"

/* The pixels of one 4x4 block that were shaded together. */
typedef struct ReplayStep {
    uint32_t end; /* the position after it */
    uint16_t x, y, pixels, engine;
    uint32_t batch, bin; /* as in the tile maps */
} ReplayStep;

/* All zero is empty. */
typedef struct Replay {
    tw_backend backend;
    uint32_t length; /* the last position */
    Bitmap finished;
    uint32_t *first, *last; /* for each pixel: where it was first and last shaded, or 0 */
    ReplayStep *steps;
    uint32_t step_count;
    bool out_of_memory;
} Replay;

/* These draw the runner's frame in order, and look at one pass of it as Watch does. The first notes
   every step, and the second really stops the backend at the position. */
TW_MUST_CHECK bool replay_record(Replay *replay, PassRunner *runner, ShownImage shown,
                                 tw_error *error);
TW_MUST_CHECK bool replay_stop_at(PassRunner *runner, ShownImage shown, uint32_t position,
                                  PassResult *stopped, tw_error *error);
void replay_free(Replay *replay);

/* Writes the picture at a position, with the latest work lit up, without rendering. Pixels not yet
   reached are a dark ghost. Those that will be shaded again come from `stopped`, the picture from
   replay_stop_at; while scrubbing pass NULL, and they are gray. */
void replay_paint(const Bitmap *target, const Replay *replay, uint32_t position,
                  const tw_pixels *stopped);

/* The step under way, or NULL if nothing was shaded. */
const ReplayStep *replay_step_at(const Replay *replay, uint32_t position);

/* The backend, where it is working, and a progress bar. See legend_place. */
void replay_draw_caption(const Bitmap *target, const Theme *theme, Rect rect, const Replay *replay,
                         uint32_t position);

#endif
