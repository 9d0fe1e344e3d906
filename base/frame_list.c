#include "base/frame_list.h"

#include <stdlib.h>
#include <string.h>

#include "base/integers.h"

/* Steps over a number and the blanks around it. */
static bool scan_frame(const char **text, uint32_t *frame) {
    const char *start = *text + strspn(*text, " \t");
    if (*start < '0' || *start > '9') return false;
    char *stop;
    const unsigned long long number = strtoull(start, &stop, 10);
    *frame = (uint32_t)number;
    *text = stop + strspn(stop, " \t");
    return number <= INT32_MAX;
}

bool frame_list_parse(FrameList *list, const char *text) {
    for (uint32_t i = 0; i < FRAME_LIST_MOST_RANGES; i++, text++) {
        FrameRange *range = &list->ranges[i];
        list->last_range = i;
        if (!scan_frame(&text, &range->first)) return false;
        range->last = range->first;
        if (*text == '-') {
            text++;
            if (!scan_frame(&text, &range->last) || range->last < range->first) return false;
        }
        if (*text != ',') return !*text;
    }
    return false;
}

uint32_t frame_list_next(const FrameList *list, uint32_t frame) {
    uint32_t next = FRAME_LIST_END;
    for (uint32_t i = 0; i <= list->last_range; i++) {
        if (list->ranges[i].last >= frame)
            next = min_uint(next, max_uint(list->ranges[i].first, frame));
    }
    return next;
}

uint32_t frame_list_last(const FrameList *list) {
    uint32_t last = 0;
    for (uint32_t i = 0; i <= list->last_range; i++) last = max_uint(last, list->ranges[i].last);
    return last;
}
