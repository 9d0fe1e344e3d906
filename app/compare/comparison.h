/* Whether a picture matches the one that is expected. */
#ifndef APP_COMPARE_COMPARISON_H
#define APP_COMPARE_COMPARISON_H

#include "app/options/options.h"
#include "images/difference.h"

typedef enum Match {
    MATCH_SAME,
    MATCH_DIFFERS,
    MATCH_OTHER_SIZE,
    MATCH_NO_EXPECTED,
    MATCH_NO_ACTUAL,
    MATCH_COUNT
} Match;

typedef struct Comparison {
    Match match;
    uint32_t width, height, expected_width, expected_height; /* 0 for a missing picture */
    PictureDifference difference;                            /* if they have one size */
    uint64_t masked_pixels;
} Comparison;

static inline bool comparison_has_difference(const Comparison *comparison) {
    return comparison->match == MATCH_SAME || comparison->match == MATCH_DIFFERS;
}

typedef enum ChangesWanted { CHANGES_ON_FAILURE, CHANGES_ALWAYS } ChangesWanted;

/* Either picture may be empty. If neither is, `changes` gets a picture from picture_mark_changes,
   whose data the caller frees. */
TW_MUST_CHECK bool comparison_make(Comparison *comparison, const tw_pixels *expected,
                                   const tw_pixels *actual, const MatchOptions *options,
                                   ChangesWanted wanted, tw_pixels *changes, tw_error *error);

typedef struct Mismatch {
    char text[96];
} Mismatch;

/* Of two pictures that exist and do not match. */
Mismatch comparison_describe(const Comparison *comparison);

#endif
