#include "app/outputs.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool blame(const char *path, tw_error *error) {
    tw_error_prefix(error, "cannot write %s", strcmp(path, "-") ? path : "to standard output");
    return false;
}

bool outputs_check(const char *path, tw_error *error) {
    const sigset_t held = interrupt_hold(); /* the check makes a file */
    const bool writable = file_check_writable(path, error);
    interrupt_release(&held);
    return writable || blame(path, error);
}

bool outputs_spare(const char *path, const char *input, const char *what, tw_error *error) {
    if (!path || !input || !file_paths_collide(path, input)) return true;
    tw_error_set(error, TW_ERROR_INVALID, "it is %s", what);
    return blame(path, error);
}

bool outputs_is_standard(const char *path) {
    return path && (strcmp(path, "-") == 0 || file_paths_collide(path, "-"));
}

static void remove_temporaries(const void *user) {
    const Outputs *outputs = user;
    for (size_t i = 0; i < outputs->count; i++) {
        if (outputs->files[i].temporary) unlink(outputs->files[i].temporary);
    }
}

static bool add_file(Outputs *outputs) {
    if (outputs->count == outputs->capacity) {
        const size_t capacity = 2 * outputs->capacity + 4;
        StagedFile *files = realloc(outputs->files, capacity * sizeof *files);
        if (!files) return false;
        outputs->files = files;
        outputs->capacity = capacity;
    }
    if (!outputs->count) {
        outputs->cleanup = (Cleanup){.run = remove_temporaries, .user = outputs};
        interrupt_add(&outputs->cleanup);
    }
    outputs->files[outputs->count++] = (StagedFile){0};
    return true;
}

bool outputs_stage(Outputs *outputs, const char *path, const void *bytes, size_t size,
                   tw_error *error) {
    const sigset_t held = interrupt_hold();
    const bool added = add_file(outputs);
    interrupt_release(&held);
    if (!added) return TW_OUT_OF_MEMORY(error);
    /* No signal is held off here, where a pipe may keep the process waiting for ever. */
    return file_stage(&outputs->files[outputs->count - 1], path, bytes, size, error) ||
           blame(path, error);
}

bool outputs_commit(Outputs *outputs, tw_error *error) {
    const sigset_t held = interrupt_hold();
    size_t done = 0;
    while (done < outputs->count && file_commit(&outputs->files[done], error)) done++;
    interrupt_release(&held);
    return done == outputs->count || blame(outputs->files[done].path, error);
}

void outputs_close(Outputs *outputs) {
    const sigset_t held = interrupt_hold();
    for (size_t i = 0; i < outputs->count; i++) file_discard(&outputs->files[i]);
    if (outputs->count) interrupt_drop(&outputs->cleanup);
    free(outputs->files);
    *outputs = (Outputs){0};
    interrupt_release(&held);
}
