#include "app/run/builtin_files.h"

#include <string.h>

#include "scenes/builtin/builtin.h"

const BuiltinFile *builtin_file_find(const BuiltinFile *table, const char *path) {
    if (strncmp(path, BUILTIN_PREFIX, strlen(BUILTIN_PREFIX)) != 0) return NULL;
    for (; table->name; table++) {
        if (strcmp(path + strlen(BUILTIN_PREFIX), table->name) == 0) return table;
    }
    return NULL;
}
