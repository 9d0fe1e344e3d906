/* Plays changed copies of a frame, each from the same start: empty caches, no tile signatures, and
   the same contents in every texture. */
#ifndef ADVICE_TRIAL_H
#define ADVICE_TRIAL_H

#include "advice/advice.h"
#include "advice/edit.h"
#include "advice/usage.h"

/* A texture that the frame writes. */
typedef struct SavedTexture {
    const TextureUsage *usage;
    void *contents; /* as the source left them */
    uint64_t hash;  /* after the unchanged frame, if the next frame needs it */
} SavedTexture;

typedef struct Trials {
    const AdviceRequest *request;
    tw_error *error;
    PassRunner *runner;
    const CommandList *playing;
    SavedTexture *saved;
    uint32_t saved_count, frames_played;
    uint64_t downloads_hash; /* of what the host has been given in this play */
    /* What the unchanged frame gives. */
    tw_pixels picture;
    uint64_t host_hash;
} Trials;

/* Plays the frame unchanged. Close it even if this fails, which puts every texture back. */
TW_MUST_CHECK bool trials_open(Trials *trials, const AdviceRequest *request, const Usage *usage,
                               tw_error *error);
void trials_close(Trials *trials);

/* Puts the textures as a play starts with them. Those whose contents should not matter become
   zeros, so that no change can pass by leaving the last play's results in place. */
void trials_rewind(Trials *trials);

/* Fails if the advice has been cancelled. */
TW_MUST_CHECK bool trials_may_go_on(const Trials *trials);

typedef struct Likeness {
    double psnr;    /* of the picture; infinite if it is the same, and 0 if the change is refuted */
    bool same_rest; /* queries, downloads, and what the next frame needs */
} Likeness;

/* Plays on all threads, without the model. A change that the device refuses is refuted. */
TW_MUST_CHECK bool trial_compare(Trials *trials, Edit *edit, Likeness *likeness);

/* Plays on the modeled GPU. */
TW_MUST_CHECK bool trial_measure(Trials *trials, Edit *edit, FrameCost *cost);

#endif
