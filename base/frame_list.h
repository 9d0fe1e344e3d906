/* Chosen frames, typed as in "0,5,9-12". */
#ifndef BASE_FRAME_LIST_H
#define BASE_FRAME_LIST_H

#include <stdbool.h>
#include <stdint.h>

enum { FRAME_LIST_MOST_RANGES = 64 };
#define FRAME_LIST_SYNTAX "frames from 0, such as 4 or 0,5,9-12"
#define FRAME_LIST_END UINT32_MAX

typedef struct FrameRange {
    uint32_t first, last;
} FrameRange;

/* All zero is frame 0 alone. */
typedef struct FrameList {
    FrameRange ranges[FRAME_LIST_MOST_RANGES];
    uint32_t last_range;
} FrameList;

/* The ranges may come in any order and overlap. Returns false for any other text. */
bool frame_list_parse(FrameList *list, const char *text);

/* The first of its frames from `frame` on, or FRAME_LIST_END. */
uint32_t frame_list_next(const FrameList *list, uint32_t frame);

uint32_t frame_list_last(const FrameList *list);

#endif
