/* Stores one frame of your own passes as a file that `tilewright render`, `view`, `profile`,
   `bench` and `golden` take as a scene. Its shaders must come from spirv.h. */
#ifndef TILEWRIGHT_CAPTURE_H
#define TILEWRIGHT_CAPTURE_H

#include "tilewright/context.h"
#include "tilewright/texture.h"

typedef struct tw_capture tw_capture;

/* Starts recording the context's passes, dispatches and transfers, with all that they read. They
   run as usual, though more slowly. A context records one capture at a time, and must outlive it.
 */
TW_API tw_capture *tw_capture_begin(tw_context *context, tw_error *error);

/* Writes the file, whose picture is the first level and layer of `picture`, and frees the capture
   in any case. It fails if anything could not be recorded, and then leaves the file as it was. */
TW_API TW_MUST_CHECK bool tw_capture_end(tw_capture *capture, const tw_texture *picture,
                                         const char *path, tw_error *error);

/* Frees a capture, and writes nothing. */
TW_API void tw_capture_cancel(tw_capture *capture);

#endif
