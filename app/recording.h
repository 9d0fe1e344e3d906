/* The files that a command writes: pictures and statistics. They all wait under temporary names
   until recording_commit, so a command that fails changes none of them. */
#ifndef APP_RECORDING_H
#define APP_RECORDING_H

#include "app/options.h"
#include "app/stats.h"
#include "scenes/file.h"

typedef struct Recording {
    const Options *options;
    uint32_t frame_count;
    uint32_t first_picture; /* this frame and the later ones are written */
    FrameStats *stats;      /* for each frame, or NULL */
    StagedFile *files;
    uint32_t file_count;
} Recording;

/* Checks that every file can be written. The recording must be closed even if this fails. */
TW_MUST_CHECK bool recording_open(Recording *recording, const Options *options,
                                  uint32_t frame_count, tw_error *error);

/* Drops whatever was not committed. */
void recording_close(Recording *recording);

bool recording_wants(const Recording *recording, uint32_t index);

/* Takes each wanted frame once, in order. */
TW_MUST_CHECK bool recording_add(Recording *recording, uint32_t index, const RenderedFrame *frame,
                                 tw_error *error);

TW_MUST_CHECK bool recording_commit(Recording *recording, tw_error *error);

#endif
