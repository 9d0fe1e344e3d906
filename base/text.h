/* Text from users' files, however their editor saved it. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <stddef.h>

#include "tilewright/error.h"

#define TEXT_BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* Whether the bytes begin with one of UTF-16's byte-order marks. */
bool text_is_utf16(const char *bytes);

/* Turns the bytes from file_read into UTF-8 with no byte-order mark, whose lines end in line feeds
   alone. It may replace `*text`, which the caller frees even if this fails. */
TW_MUST_CHECK bool text_decode(char **text, size_t *size, tw_error *error);

/* Reads and decodes a file that a person typed. No-break spaces, which come with text pasted from a
   web page, become plain ones. The message begins with the path. The caller frees `*text` even if
   this fails. */
TW_MUST_CHECK bool text_read(const char *path, char **text, tw_error *error);

/* Unlike tolower, it is the same in every locale. */
static inline char text_lower(char letter) {
    return (char)(letter >= 'A' && letter <= 'Z' ? letter + ('a' - 'A') : letter);
}

/* Replaces each occurrence of `sequence` with one space. */
void text_blank_out(char *text, const char *sequence);

/* Cuts the white space off the end of a line, and returns the place after that at its start. */
char *text_trim(char *line);

/* Replaces each control character, which a terminal might obey, except for those in `kept`. */
void text_scrub(char *text, char replacement, const char *kept);

#endif
