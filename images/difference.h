/* How two pictures differ. Each is RGBA8 or, from picture_decode_deep, RGBA16. */
#ifndef IMAGES_DIFFERENCE_H
#define IMAGES_DIFFERENCE_H

#include "images/picture.h"

/* All zero compares every bit. */
typedef struct DifferenceRules {
    uint32_t tolerance;      /* in 255ths of a channel's range */
    bool skips_hidden_color; /* where either pixel is fully transparent, only alpha counts */
    const bool *ignored;     /* a flag for each pixel, row by row; or NULL */
} DifferenceRules;

/* The two must be of one size. */
PictureDifference picture_compare_with(const tw_pixels *a, const tw_pixels *b,
                                       DifferenceRules rules);

/* A dim gray copy of `a` in which the pixels that differ stand out, from magenta for the least
   difference to yellow for DIFFERENCE_HOTTEST or more. Ignored ones are blue. If the sizes differ,
   it spans both, and what only one has is yellow. The caller frees its data. */
enum { DIFFERENCE_HOTTEST = 64 };
TW_MUST_CHECK bool picture_mark_changes(const tw_pixels *a, const tw_pixels *b,
                                        DifferenceRules rules, tw_pixels *changes, tw_error *error);

static inline bool picture_is_marked(const tw_pixels *changes, uint32_t x, uint32_t y) {
    return picture_row(changes, y)[(size_t)x * 4] == 255;
}

#endif
