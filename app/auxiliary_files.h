/* The part of a recording that writes auxiliary files. */
#ifndef APP_AUXILIARY_FILES_H
#define APP_AUXILIARY_FILES_H

#include "app/recording.h"

/* Checks that each can be written and spoils no other output. */
TW_MUST_CHECK bool auxiliary_files_check(const Recording *recording, tw_error *error);

bool auxiliary_files_want(const Recording *recording, uint32_t index);

TW_MUST_CHECK bool auxiliary_files_add(Recording *recording, uint32_t index,
                                       const RenderedFrame *frame, tw_error *error);

#endif
