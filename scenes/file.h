/* Whole files in and out. Messages give the cause; the caller adds the path. */
#ifndef SCENES_FILE_H
#define SCENES_FILE_H

#include <stddef.h>
#include <stdint.h>

#include "tilewright/error.h"

/* Reads a regular file. The caller frees `*bytes`, which has a zero after its last byte. */
TW_MUST_CHECK bool file_read(const char *path, uint8_t **bytes, size_t *size, tw_error *error);

#endif
