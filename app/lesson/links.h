/* Links in a lesson's text, written [WORDS](TARGET). */
#ifndef APP_LESSON_LINKS_H
#define APP_LESSON_LINKS_H

#include <stdio.h>

#include "tilewright/error.h"

typedef struct Link {
    const char *start, *end; /* of the whole */
    const char *words, *target;
    int words_length, target_length;
    bool is_address; /* on the web; otherwise the target is a lesson's name */
} Link;

/* Finds the first that is not between backquotes. */
bool link_find(const char *text, Link *link);

/* Writes the text with each link as its words, and an address after them in parentheses. Fails for
   a target that is neither a web address nor a name, such as a script. */
TW_MUST_CHECK bool links_write_as_text(FILE *stream, const char *text, tw_error *error);

#endif
