/* Files that are inside the program, and are named as in builtin:loop.spv. */
#ifndef APP_RUN_BUILTIN_FILES_H
#define APP_RUN_BUILTIN_FILES_H

#include <stddef.h>
#include <stdint.h>

/* A table of these ends with one that has no name. */
typedef struct BuiltinFile {
    const char *name;     /* without the prefix */
    const uint8_t *bytes; /* with a zero after the last */
    size_t size;
} BuiltinFile;

/* What the lessons draw with. */
extern const BuiltinFile builtin_shaders[], builtin_captures[];

/* NULL unless the path is the prefix and a name in the table. */
const BuiltinFile *builtin_file_find(const BuiltinFile *table, const char *path);

#endif
