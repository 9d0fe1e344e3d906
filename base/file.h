/* Whole files in and out. Messages give the cause; the caller adds the path. */
#ifndef BASE_FILE_H
#define BASE_FILE_H

#include <limits.h>
#include <stddef.h>
#include <stdint.h>

#include "tilewright/error.h"

enum { FILE_MAX_MIB = 4096 };

/* Reads a regular file. The caller frees `*bytes`, which has a zero after its last byte. */
TW_MUST_CHECK bool file_read(const char *path, uint8_t **bytes, size_t *size, tw_error *error);

/* The size of a regular file, or 0 for anything else. */
uint64_t file_size(const char *path);

bool file_is_folder(const char *path);

/* Whether the path ends in the extension, which includes its dot, in any letter case. */
bool file_has_extension(const char *path, const char *extension);

/* A loader reports each input file here, so that no output replaces one. `role` is how a message
   would call the file, as in "the shader". A sink that is all zero ignores them. */
typedef struct FileSink {
    void (*note)(void *user, const char *path, const char *role);
    void *user;
} FileSink;

/* The path may be NULL. */
static inline void file_note(const FileSink *sink, const char *path, const char *role) {
    if (sink->note && path) sink->note(sink->user, path, role);
}

/* Bytes that wait under a temporary name to replace a file. It is all zero while nothing waits. */
typedef struct StagedFile {
    char *path, *temporary;
} StagedFile;

/* Finds out whether file_stage could write to the path, and changes nothing. */
TW_MUST_CHECK bool file_check_writable(const char *path, tw_error *error);

/* Writes the bytes beside the file that `path` leads to through any symbolic links. A device, a
   pipe and standard output ("-") cannot be replaced, so they get the bytes at once. Whatever
   comes of it, file_discard must follow. */
TW_MUST_CHECK bool file_stage(StagedFile *file, const char *path, const void *bytes, size_t size,
                              tw_error *error);

/* Puts the staged bytes in place. */
TW_MUST_CHECK bool file_commit(StagedFile *file, tw_error *error);
void file_discard(StagedFile *file);

/* A name that is the same for every path that leads to one file, whether or not that exists yet. */
typedef struct FileIdentity {
    char text[PATH_MAX];
} FileIdentity;

/* Returns false for a terminal, or a file that cannot be written, since no output could destroy
   what those hold. */
bool file_identify(const char *path, FileIdentity *identity);

/* Whether writing to one path would spoil the other. Neither has to exist. */
bool file_paths_collide(const char *a, const char *b);

/* The folder of the program or shared library that holds this code, with a final slash. */
bool file_own_folder(char folder[PATH_MAX]);

/* Makes the folders that lead to a file. A failure shows when the file is written. */
void file_make_folders(const char *file, unsigned mode);

#endif
