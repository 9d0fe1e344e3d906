/* The JSON that --stats writes. Frames are first gathered as lines of text. */
#ifndef APP_RUN_STATS_H
#define APP_RUN_STATS_H

#include "app/files/document.h"
#include "runner/runner.h"

/* `run` tells apart the frames of several cases or GPUs, and may be NULL. `gpu` is what modeled the
 * frame, if anything did. */
TW_MUST_CHECK bool stats_add(FILE *lines, const char *run, const PassResult *frame,
                             const tw_gpu *gpu, tw_error *error);

/* Makes the file's text in `whole`, which must be closed even if this fails. `latency` is the
   frames that the frame pipeline added. */
TW_MUST_CHECK bool stats_compose(Document *lines, uint32_t latency, Document *whole,
                                 tw_error *error);

/* Likewise, and stages it. */
TW_MUST_CHECK bool stats_stage(Document *lines, uint32_t latency, Outputs *outputs,
                               const char *path, tw_error *error);

#endif
