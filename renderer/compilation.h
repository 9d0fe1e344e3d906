/* One run of an outside compiler on a user's shader, in a private folder. */
#ifndef RENDERER_COMPILATION_H
#define RENDERER_COMPILATION_H

#include "base/file.h"

typedef struct Compilation {
    char folder[PATH_MAX - 2 * NAME_MAX];
    char *log; /* all that the compiler printed, or NULL; the caller frees it */
    bool succeeded;
} Compilation;

typedef struct Path {
    char text[PATH_MAX];
} Path;

/* The file in which the compiler is to list what it read, as a Makefile's rule. */
#define COMPILATION_RULE "rule"

/* A variable that is only blanks counts as unset. */
const char *environment_or(const char *name, const char *fallback);

TW_MUST_CHECK bool compilation_begin(Compilation *compilation, tw_error *error);

/* Tells `inputs` of the files in the rule, and removes the folder. */
void compilation_end(const Compilation *compilation, const FileSink *inputs);

Path compilation_path(const Compilation *compilation, const char *name);

/* `name` may have folders in it. */
TW_MUST_CHECK bool compilation_write(const Compilation *compilation, const char *name,
                                     const void *bytes, size_t size, tw_error *error);

typedef struct CompilerCall {
    const char *const *words; /* up to a NULL; no shell sees them */
    const char *noun;         /* such as "the C compiler" */
    const char *remedy;       /* for when it cannot be started */
} CompilerCall;

/* Sets `log` and `succeeded`. It fails only if the compiler did not run. */
TW_MUST_CHECK bool compilation_run(Compilation *compilation, CompilerCall call, tw_error *error);

/* Whether the compiler succeeded. If not, the error quotes its first complaint. */
TW_MUST_CHECK bool compilation_check(const Compilation *compilation, tw_error *error);

#endif
