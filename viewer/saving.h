/* Screenshots and tables, under names that no file has yet. */
#ifndef VIEWER_SAVING_H
#define VIEWER_SAVING_H

#include <stddef.h>

#include "tilewright/error.h"

typedef struct SavedName {
    char text[64];
} SavedName;

/* Writes tilewright-001.EXTENSION, or the first free name after it, in the current folder. */
TW_MUST_CHECK bool saving_write(const char *extension, const void *bytes, size_t size,
                                SavedName *name, tw_error *error);

#endif
