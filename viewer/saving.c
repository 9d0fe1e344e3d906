#include "viewer/saving.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

bool saving_write(const char *extension, const void *bytes, size_t size, SavedName *name,
                  tw_error *error) {
    FILE *file;
    unsigned number = 0;
    do {
        snprintf(name->text, sizeof name->text, "tilewright-%03u.%s", ++number, extension);
        file = fopen(name->text, "wbx");
    } while (!file && errno == EEXIST);
    bool written = file && fwrite(bytes, 1, size, file) == size;
    if (file && fclose(file) != 0) written = false;
    if (written) return true;
    tw_error_set(error, TW_ERROR_SYSTEM, "cannot write %s: %s", name->text, strerror(errno));
    if (file) remove(name->text);
    return false;
}
