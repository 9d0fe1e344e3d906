/* Writes 3MF files. */
#ifndef TESTS_IMPORT_ARCHIVE_H
#define TESTS_IMPORT_ARCHIVE_H

#include <stdbool.h>
#include <stddef.h>

#define ARCHIVE_ROOT_PART "3D/3dmodel.model"

typedef struct ArchivePart {
    const char *name;
    const void *bytes;
    size_t size;
} ArchivePart;

/* The archive has these parts, and one more that names the root part. */
bool archive_write_3mf(const char *path, const ArchivePart *parts, size_t count);

#endif
