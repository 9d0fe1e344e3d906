/* Passes with no draws, for published experiments that are only about loads, stores and
   signatures. They run on
   mali-g71 without AFBC. */
#ifndef APP_PROFILE_BARE_H
#define APP_PROFILE_BARE_H

#include "app/profile/frame_figures.h"

typedef enum BareFrame {
    BARE_NONE,
    BARE_CLEAR,
    BARE_LOAD_COLOR,
    BARE_STORE_DEPTH,
    BARE_PICTURE,
    BARE_G_BUFFER,
    BARE_MERGED,
    BARE_TWO_PASSES,
    BARE_RESOLVE_ON_TILE,
    BARE_RESOLVE_APART,
    BARE_SIGNED_TARGETS,
    BARE_UNSIGNED_TARGETS,
    BARE_SIGNED_TARGET,
    BARE_UNSIGNED_TARGET,
    BARE_FRAME_COUNT
} BareFrame;

enum { BARE_HEIGHT = 1080 };

uint32_t bare_width(BareFrame frame);
const char *bare_describe(BareFrame frame); /* as in "a pass that loads color" */

TW_MUST_CHECK bool bare_measure(BareFrame frame, FrameFigures *measured, tw_error *error);

#endif
