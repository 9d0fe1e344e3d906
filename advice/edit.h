/* A copy of a frame's commands, for a rule to change. Commands keep their numbers. */
#ifndef ADVICE_EDIT_H
#define ADVICE_EDIT_H

#include <stdatomic.h>

#include "advice/temporaries.h"
#include "base/table.h"
#include "runner/command_list.h"

typedef struct Edit {
    CommandList list;
    Temporaries made;
    bool poisons;        /* contents that should not matter get other values than the usual ones */
    atomic_bool refuted; /* set if the change turns out, even as it plays, not to be possible */
    uint64_t samples_passed;   /* all of the frame's occlusion queries count into this */
    Table pipelines, bindings; /* the last copy of each */
} Edit;

/* Close it even if this fails. */
TW_MUST_CHECK bool edit_open(Edit *edit, const CommandList *original, tw_error *error);
void edit_close(Edit *edit);

static inline tw_pass_desc *edit_pass(Edit *edit, uint32_t command) {
    return &edit->list.commands[command].command.pass;
}

/* The edit has its own array of each pass's draws. */
static inline tw_draw *edit_draws(Edit *edit, uint32_t command) {
    return (tw_draw *)edit_pass(edit, command)->draws;
}

/* Leaves a command that does nothing. */
void edit_remove(Edit *edit, uint32_t command);

/* Puts `count` draws in the place of `replaced` of a pass's, from `first` on, and returns the first
   of them or NULL. */
tw_draw *edit_splice(Edit *edit, uint32_t command, uint32_t first, uint32_t replaced,
                     const tw_draw *draws, uint32_t count);

/* GPUs pay for each change of state. So draws that shared a pipeline, and change it alike, share
   the new one. */
void edit_set_pipeline(Edit *edit, tw_draw *draw, const tw_pipeline *changed);

/* Gives the draw bindings that may be changed, or NULL. It shares them with the draws that it
   shared the old ones with, and that have asked for theirs since `bindings` was last cleared. */
tw_binding *edit_bindings(Edit *edit, tw_draw *draw);

#endif
