/* Plays one run after another, and keeps a scene loaded for as long as they share it. Every run
   starts with empty caches and no signatures. */
#ifndef APP_STAND_H
#define APP_STAND_H

#include "app/pipeline.h"

/* It starts as all zero but for the first two members, and must not move. */
typedef struct Stand {
    const SceneWarnings *warnings; /* of loading a scene, or NULL */
    FILE *stats;                   /* gets every frame from stats_add, or is NULL */

    const char *name;    /* of the last run, for the statistics */
    Options options;     /* likewise */
    RenderedFrame frame; /* its last, valid until the next run */

    bool loaded;
    Player player;
    Pipeline pipeline;
} Stand;

void stand_close(Stand *stand);

/* Whether a run with these options would keep the loaded scene. */
bool stand_can_reuse(const Stand *stand, const Options *next);

/* The options' strings must last until the next run is over. */
TW_MUST_CHECK bool stand_run(Stand *stand, const char *name, const Options *options,
                             tw_error *error);

/* Draws the last frame again, with its auxiliary images. */
TW_MUST_CHECK bool stand_add_auxiliary(Stand *stand, tw_error *error);

#endif
