/* One draw's state, shader, textures and work, in words. */
#ifndef APP_INSPECT_DRAW_DETAILS_H
#define APP_INSPECT_DRAW_DETAILS_H

#include <stdio.h>

#include "base/pool.h"
#include "images/bitmap.h"
#include "runner/runner.h"

enum { THUMBNAIL_SIDE = 96 };

typedef struct DetailLine {
    const char *label; /* alone, it is a heading */
    const char *value; /* alone, it is a paragraph */
    Bitmap thumbnail;  /* of a texture, or all zero */
} DetailLine;

/* It points to nothing of the frame's. All zero is empty. */
typedef struct DrawDetails {
    DetailLine *lines;
    uint32_t count;
    Pool pool;
    bool out_of_memory;
} DrawDetails;

/* The frame must be itemized, and the last that the runner has played. With a context, textures get
   thumbnails of what they hold at the frame's end. Free the result even if this fails. */
TW_MUST_CHECK bool draw_details_find(DrawDetails *details, const FrameResult *frame,
                                     const PassRunner *runner, DrawPlace place, tw_context *context,
                                     tw_error *error);
void draw_details_free(DrawDetails *details);

void draw_details_write(FILE *stream, const DrawDetails *details);

#endif
