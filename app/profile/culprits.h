/* The parts of a report that say what makes a frame costly, and what to change. */
#ifndef APP_PROFILE_CULPRITS_H
#define APP_PROFILE_CULPRITS_H

#include "app/profile/profile.h"

/* For people. Each writes every GPU's blame and advice, or its changes from A to B, and nothing in
   a sweep. */
void culprits_write_text(FILE *stream, const Profile *profile);
void culprits_write_markup(FILE *page, const Profile *profile);

/* Adds the sheets and the advice to a run's object, and returns it. */
json_t *culprits_put_json(json_t *run, const ProfileCell *cell);

/* An object for each GPU, if two scenes are compared. */
json_t *culprits_json_changes(const Profile *profile);

static inline double advice_saved_milliseconds(const AdviceItem *item) {
    return (item->before.seconds - item->after.seconds) * 1e3;
}

static inline double advice_saved_bytes(const AdviceItem *item) {
    return (double)item->before.dram_bytes - (double)item->after.dram_bytes;
}

extern const char no_advice[];

typedef struct Sentence {
    char text[256];
} Sentence;

/* Such as "Saves 1.200 ms (12%) and 3.10 MiB (40%). The picture stays the same." */
Sentence advice_saving(const AdviceItem *item);

#endif
