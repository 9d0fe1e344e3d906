#include "viewer/folder.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/array.h"

static int compare_entries(const void *first, const void *second) {
    const FolderEntry *a = first, *b = second;
    if (a->is_folder != b->is_folder) return b->is_folder - a->is_folder;
    const int order = strcasecmp(a->name, b->name);
    return order ? order : strcmp(a->name, b->name);
}

bool folder_read(Folder *folder, const char *path, bool (*wanted)(const char *path),
                 tw_error *error) {
    folder_free(folder);
    DIR *stream = opendir(*path ? path : ".");
    if (!stream) return TW_FAIL(error, TW_ERROR_SYSTEM, "%s: %s", path, strerror(errno));
    bool done = true;
    for (const struct dirent *found; done && (found = readdir(stream));) {
        const char *name = found->d_name;
        char whole[PATH_MAX];
        struct stat status;
        if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0 ||
            snprintf(whole, sizeof whole, "%s%s", path, name) >= PATH_MAX - 1 ||
            stat(whole, &status) != 0)
            continue;
        const bool is_folder = S_ISDIR(status.st_mode);
        if (!is_folder && !(S_ISREG(status.st_mode) && wanted(whole))) continue;
        FolderEntry *entry = ARRAY_APPEND(folder->entries, folder->count);
        if (entry) *entry = (FolderEntry){strdup(name), is_folder, (uint64_t)status.st_size};
        done = entry && entry->name;
    }
    closedir(stream);
    if (!done) {
        folder_free(folder);
        return TW_OUT_OF_MEMORY(error);
    }
    if (folder->count)
        qsort(folder->entries, folder->count, sizeof *folder->entries, compare_entries);
    return true;
}

void folder_free(Folder *folder) {
    for (uint32_t i = 0; i < folder->count; i++) free(folder->entries[i].name);
    free(folder->entries);
    *folder = (Folder){0};
}
