/* A folder's entries, for the file chooser. */
#ifndef VIEWER_FOLDER_H
#define VIEWER_FOLDER_H

#include <stdint.h>

#include "tilewright/error.h"

typedef struct FolderEntry {
    char *name;
    bool is_folder;
    uint64_t bytes;
} FolderEntry;

/* All zero is empty. */
typedef struct Folder {
    FolderEntry *entries;
    uint32_t count;
} Folder;

/* Lists the folders, and then the files that are wanted, each by name. `path` is empty or ends in a
   slash. The folder must be freed even if this fails. */
TW_MUST_CHECK bool folder_read(Folder *folder, const char *path, bool (*wanted)(const char *path),
                               tw_error *error);
void folder_free(Folder *folder);

#endif
