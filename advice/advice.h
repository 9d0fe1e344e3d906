/* What to change in a frame to make it cheaper. Each rule finds candidates, changes a copy of the
   frame's commands, and plays that on the modeled GPU. No saving is estimated. */
#ifndef ADVICE_ADVICE_H
#define ADVICE_ADVICE_H

#include "base/pool.h"
#include "runner/runner.h"

typedef enum AdviceKind {
    ADVICE_NEEDLESS_LOAD,
    ADVICE_NEEDLESS_STORE,
    ADVICE_RESOLVE_THROUGH_MEMORY,
    ADVICE_GBUFFER_THROUGH_MEMORY,
    ADVICE_UNCOMPRESSED_TEXTURES,
    ADVICE_UNMIPMAPPED_TEXTURES,
    ADVICE_BACK_TO_FRONT,
    ADVICE_NEEDLESS_BLENDING,
    ADVICE_NEEDLESS_DISCARD,
    ADVICE_TINY_TRIANGLES,
    ADVICE_FAT_VERTICES,
    ADVICE_KIND_COUNT
} AdviceKind;

const char *advice_kind_name(AdviceKind kind);  /* for JSON, such as "needless_load" */
const char *advice_kind_title(AdviceKind kind); /* such as "Attachments are loaded for nothing" */

/* What a whole frame costs on the modeled GPU. */
typedef struct FrameCost {
    double seconds; /* as in FrameTime */
    uint64_t dram_bytes;
} FrameCost;

/* Savings do not add up, since each item is measured alone. */
typedef struct AdviceItem {
    AdviceKind kind;
    const char *change; /* whole sentences, which may quote the user's labels */
    FrameCost before, after;
    double psnr;                 /* of the changed picture, in dB; infinite if it is the same */
    const uint32_t *passes;      /* from 0, rising */
    const DrawPlace *draws;      /* the most DRAM bytes first; none if only attachments change */
    const char *const *textures; /* their labels; one with no label is named by its size */
    uint32_t pass_count, draw_count, texture_count;
} AdviceItem;

/* It points to nothing of the frame's. All zero is empty. */
typedef struct AdviceList {
    AdviceItem *items; /* the greatest saving first */
    uint32_t count;
    uint32_t frames_played; /* to find them */
    Pool pool;
} AdviceList;

typedef struct AdviceRequest {
    tw_context *context; /* the frame's own, with no other frame under way */
    const GpuOptions *gpu;
    const FrameResult *frame; /* itemized, and the last that its source has played */
    /* If set, it is asked between commands. Once it says yes, `advise` fails. */
    bool (*is_cancelled)(void *user);
    void *user;
} AdviceRequest;

/* Plays the frame many times, on a runner of its own. Afterwards the frame's textures hold what
   they held, and its source can play on. A GPU that is not modeled gets no advice. Free the list
   even if this fails. */
TW_MUST_CHECK bool advise(const AdviceRequest *request, AdviceList *advice, tw_error *error);

void advice_free(AdviceList *advice);

#endif
