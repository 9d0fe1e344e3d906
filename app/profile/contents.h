/* What a scene holds, as `tilewright info` lists it. Of the kinds that have a size, the largest
 * comes first. */
#ifndef APP_PROFILE_CONTENTS_H
#define APP_PROFILE_CONTENTS_H

#include "app/profile/sheet.h"
#include "app/run/player.h"

enum { CONTENTS_MOST_SHEETS = 7 };

/* All zero is empty. */
typedef struct Contents {
    const char *summary; /* a sentence */
    Sheet sheets[CONTENTS_MOST_SHEETS];
    uint32_t count;
    Pool pool;
    bool out_of_memory;
} Contents;

/* The result points to the player's names. Free it even if this fails. */
TW_MUST_CHECK bool contents_list(Contents *contents, const Player *player, tw_error *error);
void contents_free(Contents *contents);

#endif
