/* The shaders that the golden of a program records, in a text chunk of its PNG. Pixels alone cannot
   tell which of several draws over one area has changed. The record never fails a case: it only
   orders the culprits of a picture that differs. */
#ifndef APP_GOLDEN_SHADERS_H
#define APP_GOLDEN_SHADERS_H

#include "runner/runner.h"

/* A hash of each draw's SPIR-V, in hexadecimal. `text` is NULL if the golden has no record. */
typedef struct ShaderRecord {
    const char *text;
    size_t length;
} ShaderRecord;

/* It points into the PNG. */
ShaderRecord shaders_find(const uint8_t *png, size_t size);

/* Whether there is a record, and none of its draws had this one's shaders. */
bool shaders_are_new(ShaderRecord record, const tw_draw *draw);

/* A copy of the PNG that records a frame's shaders, which the caller frees. NULL when memory runs
   out. */
uint8_t *shaders_annotate(const CommandList *frame, const uint8_t *png, size_t *size);

#endif
