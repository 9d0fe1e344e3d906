/* Finds what lies under a picture's changed pixels. */
#ifndef APP_GOLDEN_CULPRITS_H
#define APP_GOLDEN_CULPRITS_H

#include "app/compare/report.h"
#include "app/golden/shaders.h"
#include "app/run/session.h"

typedef struct Culprits {
    Culprit listed[MOST_CULPRITS]; /* the likeliest first; their names last as long as the scene */
    uint32_t count, unlisted;
} Culprits;

/* Draws the session's last frame again. `changes` is a picture of it from picture_mark_changes. */
TW_MUST_CHECK bool culprits_find(Culprits *culprits, Session *session, const tw_pixels *changes,
                                 ShaderRecord golden, tw_error *error);

#endif
