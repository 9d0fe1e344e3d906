#include "scenes/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool system_failure(tw_error *error) {
    return TW_FAIL(error, TW_ERROR_SYSTEM, "%s", strerror(errno));
}

static bool read_descriptor(int descriptor, uint8_t **bytes, size_t *size, tw_error *error) {
    struct stat status;
    if (fstat(descriptor, &status) != 0) return system_failure(error);
    if (!S_ISREG(status.st_mode)) return TW_FAIL(error, TW_ERROR_INVALID, "not a regular file");
    *bytes = malloc((size_t)status.st_size + 1);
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
    /* Without O_NONBLOCK, opening a named pipe would wait for a writer. */
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) return system_failure(error);
    bool done = read_descriptor(descriptor, bytes, size, error);
    close(descriptor);
    if (!done) {
        free(*bytes);
        *bytes = NULL;
    }
    return done;
}
