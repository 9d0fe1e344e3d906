/* Patterns of paths. Within a name, * is any text, ? any byte, [a-c] one of those and {a,b} either,
   all in any letter case. A name of ** is any number of folders. */
#ifndef APP_FILES_PATTERN_H
#define APP_FILES_PATTERN_H

#include <stdint.h>

#include "base/pool.h"

#define PATTERN_MARKS "*?[{"

/* The other functions take only patterns that pass this. */
TW_MUST_CHECK bool pattern_check(const char *pattern, tw_error *error);

bool pattern_matches(const char *pattern, const char *path);

/* The length of the leading folders that have no mark, with their last slash. */
size_t pattern_fixed_length(const char *pattern);

/* All zero is empty. Free `paths`; their text is the pool's. */
typedef struct PathList {
    const char **paths;
    uint32_t count;
} PathList;

/* Adds the files under a folder whose paths from there match, and sorts the list by its bytes. It
   follows symbolic links, and passes over names that begin with a dot. */
TW_MUST_CHECK bool pattern_find(const char *folder, const char *pattern, Pool *pool,
                                PathList *found, tw_error *error);

#endif
