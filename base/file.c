#include "base/file.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/pages.h"

static bool system_failure(tw_error *error) {
    return TW_FAIL(error, TW_ERROR_SYSTEM, "%s", strerror(errno));
}

static bool check_readable(const struct stat *status, tw_error *error) {
    if (!S_ISREG(status->st_mode)) return TW_FAIL(error, TW_ERROR_INVALID, "not a regular file");
    return status->st_size <= (int64_t)FILE_MAX_MIB << 20 ||
           TW_FAIL(error, TW_ERROR_UNSUPPORTED, "larger than the limit of %d MiB for a file",
                   FILE_MAX_MIB);
}

static bool read_descriptor(int descriptor, uint8_t **bytes, size_t *size, tw_error *error) {
    struct stat status;
    if (fstat(descriptor, &status) != 0) return system_failure(error);
    if (!check_readable(&status, error)) return false;
    *bytes = pages_allocate((size_t)status.st_size + 1);
    if (!*bytes) return TW_OUT_OF_MEMORY(error);
    while (*size < (size_t)status.st_size) {
        ssize_t count = read(descriptor, *bytes + *size, (size_t)status.st_size - *size);
        if (count < 0) return system_failure(error);
        if (count == 0) break;
        *size += (size_t)count;
    }
    (*bytes)[*size] = 0;
    return true;
}

bool file_read(const char *path, uint8_t **bytes, size_t *size, tw_error *error) {
    *bytes = NULL;
    *size = 0;
    /* Merely opening a device or a named pipe has effects. O_NONBLOCK and the second check are for
       a path that changes in between. */
    struct stat status;
    if (stat(path, &status) != 0) return system_failure(error);
    if (!check_readable(&status, error)) return false;
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) return system_failure(error);
    static const char lfs[] = "version https://git-lfs";
    bool done =
        read_descriptor(descriptor, bytes, size, error) &&
        (strncmp((const char *)*bytes, lfs, strlen(lfs)) != 0 ||
         TW_FAIL(error, TW_ERROR_SYSTEM, "a Git LFS pointer, not the file; run `git lfs pull`"));
    close(descriptor);
    if (!done) {
        free(*bytes);
        *bytes = NULL;
    }
    return done;
}

uint64_t file_size(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0;
}

bool file_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool file_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

enum { MAX_LINKS = 40 };

/* What a path for output leads to. */
typedef struct Destination {
    bool exists;
    struct stat status;
    int descriptor;      /* standard output or error if it is the same file, otherwise -1 */
    char path[PATH_MAX]; /* with no links; empty for a stream, which is written in place */
} Destination;

static bool fail_with(int number, tw_error *error) {
    errno = number;
    return system_failure(error);
}

static bool same_inode(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* The length of a path up to and including its last slash. */
static int folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

/* Writes the path of `name` in the folder of `path`; false if it is too long. */
static bool path_beside(char result[PATH_MAX], const char *path, const char *name) {
    int length = name[0] == '/' ? 0 : folder_length(path);
    return snprintf(result, PATH_MAX, "%.*s%s", length, path, name) < PATH_MAX;
}

/* Like realpath, but the file at the end need not exist. */
static bool resolve(const char *path, char resolved[PATH_MAX], tw_error *error) {
    char current[PATH_MAX], link[PATH_MAX], folder[PATH_MAX];
    if (!path_beside(current, "", path)) return fail_with(ENAMETOOLONG, error);
    for (int links = 0;; links++) {
        ssize_t length = readlink(current, link, sizeof link - 1);
        if (length < 0) break;
        if (links == MAX_LINKS) return fail_with(ELOOP, error);
        link[length] = 0;
        if (!path_beside(resolved, current, link)) return fail_with(ENAMETOOLONG, error);
        memcpy(current, resolved, sizeof current);
    }
    if (!path_beside(link, current, ".")) return fail_with(ENAMETOOLONG, error);
    if (!realpath(link, folder)) return system_failure(error);
    const char *name = current + folder_length(current);
    if (!*name) return fail_with(ENOENT, error);
    return snprintf(resolved, PATH_MAX, "%s/%s", folder, name) < PATH_MAX ||
           fail_with(ENAMETOOLONG, error);
}

static bool find_destination(const char *path, Destination *found, tw_error *error) {
    *found = (Destination){.descriptor = -1};
    bool dash = strcmp(path, "-") == 0;
    found->exists = (dash ? fstat(STDOUT_FILENO, &found->status) : stat(path, &found->status)) == 0;
    if (!found->exists) {
        return errno == ENOENT ? resolve(path, found->path, error) : system_failure(error);
    }
    if (S_ISDIR(found->status.st_mode)) return fail_with(EISDIR, error);
    /* /dev/stdout may be a file that the shell holds open, and that must not be replaced. */
    for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        struct stat status;
        if (fstat(descriptor, &status) == 0 && same_inode(&status, &found->status) &&
            (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY) {
            found->descriptor = descriptor;
            return true;
        }
    }
    if (dash) return fail_with(EBADF, error);
    if (access(path, W_OK) != 0) return system_failure(error);
    return !S_ISREG(found->status.st_mode) || resolve(path, found->path, error);
}

static bool write_all(int descriptor, const uint8_t *bytes, size_t size, tw_error *error) {
    for (size_t done = 0; done < size;) {
        ssize_t count = write(descriptor, bytes + done, size - done);
        if (count < 0) return system_failure(error);
        done += (size_t)count;
    }
    return true;
}

/* Some file systems cannot sync, and say so with EINVAL. */
static bool write_and_close(int descriptor, const void *bytes, size_t size, bool sync,
                            tw_error *error) {
    bool written = write_all(descriptor, bytes, size, error) &&
                   (!sync || fsync(descriptor) == 0 || errno == EINVAL || system_failure(error));
    /* A network file system may report a full disk only here. */
    return close(descriptor) == 0 ? written : written && system_failure(error);
}

static bool write_temporary(StagedFile *file, const Destination *destination, const void *bytes,
                            size_t size, tw_error *error) {
    uint64_t unique;
    if (getrandom(&unique, sizeof unique, 0) < 0) return system_failure(error);
    char name[48], temporary[PATH_MAX];
    snprintf(name, sizeof name, ".tilewright-%016" PRIx64, unique);
    if (!path_beside(temporary, destination->path, name)) return fail_with(ENAMETOOLONG, error);
    file->path = strdup(destination->path);
    file->temporary = strdup(temporary);
    if (!file->path || !file->temporary) return TW_OUT_OF_MEMORY(error);
    int descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0) return system_failure(error);
    /* A replaced file keeps its permissions, where the file system has any. */
    if (destination->exists) fchmod(descriptor, destination->status.st_mode & 0777);
    /* A rename can reach the disk before the data does. A power cut would then lose the old file
       and the new one. */
    return write_and_close(descriptor, bytes, size, destination->exists && size, error);
}

bool file_check_writable(const char *path, tw_error *error) {
    Destination destination;
    if (!find_destination(path, &destination, error)) return false;
    StagedFile probe = {0};
    bool writable = !destination.path[0] || write_temporary(&probe, &destination, "", 0, error);
    file_discard(&probe);
    return writable;
}

bool file_stage(StagedFile *file, const char *path, const void *bytes, size_t size,
                tw_error *error) {
    *file = (StagedFile){0};
    Destination destination;
    if (!find_destination(path, &destination, error)) return false;
    if (destination.descriptor >= 0) return write_all(destination.descriptor, bytes, size, error);
    if (destination.path[0]) return write_temporary(file, &destination, bytes, size, error);
    int descriptor = open(path, O_WRONLY | O_NOCTTY | O_CLOEXEC);
    return descriptor < 0 ? system_failure(error)
                          : write_and_close(descriptor, bytes, size, false, error);
}

bool file_commit(StagedFile *file, tw_error *error) {
    if (file->temporary && rename(file->temporary, file->path) != 0) return system_failure(error);
    free(file->temporary);
    file->temporary = NULL;
    return true;
}

void file_discard(StagedFile *file) {
    if (file->temporary) unlink(file->temporary);
    free(file->temporary);
    free(file->path);
    *file = (StagedFile){0};
}

void file_make_folders(const char *file, unsigned mode) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s", file);
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = 0;
        mkdir(path, mode);
        *slash = '/';
    }
}

bool file_identify(const char *path, FileIdentity *identity) {
    Destination found;
    if (!find_destination(path, &found, NULL) || S_ISCHR(found.status.st_mode)) return false;
    if (found.exists) {
        snprintf(identity->text, sizeof identity->text, "%ju %ju", (uintmax_t)found.status.st_dev,
                 (uintmax_t)found.status.st_ino);
    } else {
        memcpy(identity->text, found.path, sizeof identity->text);
    }
    return true;
}

bool file_paths_collide(const char *a, const char *b) {
    FileIdentity first, second;
    return file_identify(a, &first) && file_identify(b, &second) &&
           strcmp(first.text, second.text) == 0;
}

bool file_own_folder(char folder[PATH_MAX]) {
    const char *path = "/proc/self/exe";
#ifndef __wasm__
    static const char anchor = 0;
    Dl_info info;
    struct link_map *module = NULL;
    if (dladdr1(&anchor, &info, (void **)&module, RTLD_DL_LINKMAP) && *module->l_name)
        path = module->l_name;
#endif
    if (!realpath(path, folder)) return false;
    strrchr(folder, '/')[1] = 0;
    return true;
}
