/* Renders one case after another, and keeps a scene loaded for as long as they share it. */
#ifndef APP_GOLDEN_STAND_H
#define APP_GOLDEN_STAND_H

#include "app/golden/suite.h"
#include "app/pipeline.h"
#include "app/report/document.h"

/* It starts as all zero but for `threads`, and must not move. */
typedef struct Stand {
    uint32_t threads;
    const char *loading_key; /* of the loaded scene, or NULL */
    Options options;
    Player player;
    Pipeline pipeline;
    Document warnings; /* the loaded scene's, as strings one after the other */
    SceneWarnings sink;
} Stand;

void stand_close(Stand *stand);

/* Draws a case's frames and gives the last, which is valid until the next call. */
TW_MUST_CHECK bool stand_render(Stand *stand, const GoldenCase *test, RenderedFrame *frame,
                                tw_error *error);

/* Draws that frame again with its object image, which would have added to the counters. */
TW_MUST_CHECK bool stand_render_objects(Stand *stand, RenderedFrame *frame, tw_error *error);

#endif
