/* The syntax that suites, presets and lessons share: sections of keys and values, each with its
   line number. What they mean is up to the caller. */
#ifndef BASE_SECTIONS_H
#define BASE_SECTIONS_H

#include <stdint.h>

#include "tilewright/error.h"

/* One `key = value`, or the heading of a section, which has its name as the key and no value. */
typedef struct SectionLine {
    char *key, *value;
    uint32_t number;
    char quote; /* the mark that was taken off both ends of the value, or 0 */
} SectionLine;

typedef struct Sections {
    SectionLine *lines;
    uint32_t count;
    bool prose; /* an indented line that is no KEY = VALUE continues the value above it */
} Sections;

/* The message begins with the path and the line. The sections must be freed even if this fails. */
TW_MUST_CHECK bool sections_read(Sections *sections, const char *path, tw_error *error);

/* Like sections_read, but it honors `prose`. The other members of `sections` must start as zero. */
TW_MUST_CHECK bool sections_load(Sections *sections, const char *path, tw_error *error);

/* Like sections_load, for decoded text that is in memory. It overwrites the text. */
TW_MUST_CHECK bool sections_parse(Sections *sections, char *text, const char *path,
                                  tw_error *error);
void sections_free(Sections *sections);

#endif
