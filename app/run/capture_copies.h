/* A loaded capture. Playing one writes its textures and buffers, so each source that draws it at
   the same time, as in a view of backends side by side, borrows a copy of its own. */
#ifndef APP_RUN_CAPTURE_COPIES_H
#define APP_RUN_CAPTURE_COPIES_H

#include "capture/capture.h"

typedef struct CaptureCopies CaptureCopies;

/* For contexts with this instruction set. The message of a failure does not name the path. */
CaptureCopies *capture_copies_load(const char *path, tw_isa isa, double allowance, tw_error *error);

/* The copies last until now, since what a tool has kept may point to their names. */
void capture_copies_destroy(CaptureCopies *copies);

const CaptureContents *capture_copies_contents(const CaptureCopies *copies);

/* Makes another copy if every one is lent. */
Capture *capture_copies_borrow(CaptureCopies *copies, const tw_context *context, tw_error *error);
void capture_copies_return(CaptureCopies *copies, const Capture *borrowed);

#endif
