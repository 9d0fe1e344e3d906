/* Files that a command writes together. They wait under temporary names until all are complete, so
   a failure or an interrupt changes none of them. Messages name the path. */
#ifndef APP_OUTPUTS_H
#define APP_OUTPUTS_H

#include "app/interrupt.h"
#include "scenes/file.h"

/* All zero is empty. It must not move while it holds a file. */
typedef struct Outputs {
    StagedFile *files;
    size_t count, capacity;
    Cleanup cleanup;
} Outputs;

/* Finds out whether the path could be staged, and changes nothing. */
TW_MUST_CHECK bool outputs_check(const char *path, tw_error *error);

/* Fails if writing the path would replace the input, which the message calls `what`. Either path
 * may be NULL. */
TW_MUST_CHECK bool outputs_spare(const char *path, const char *input, const char *what,
                                 tw_error *error);

/* Whether a path, which may be NULL, leads to standard output. */
bool outputs_is_standard(const char *path);

/* As file_stage. After a failure the outputs can only be closed. */
TW_MUST_CHECK bool outputs_stage(Outputs *outputs, const char *path, const void *bytes, size_t size,
                                 tw_error *error);

/* Puts every file in place. */
TW_MUST_CHECK bool outputs_commit(Outputs *outputs, tw_error *error);

/* Drops whatever was not committed. */
void outputs_close(Outputs *outputs);

#endif
