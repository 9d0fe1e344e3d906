/* Writes names from files so that they stay text wherever they land. Bytes that are not UTF-8,
   control characters and marks that reorder a line are all spelled out as \xNN. */
#ifndef APP_REPORT_TEXT_H
#define APP_REPORT_TEXT_H

#include <stdio.h>

typedef enum TextSyntax {
    TEXT_PLAIN,  /* a terminal */
    TEXT_MARKUP, /* HTML or XML, between tags or in a quoted attribute */
    TEXT_CSV,    /* a whole field; an apostrophe keeps a spreadsheet from taking it as a formula */
} TextSyntax;

void text_write(FILE *stream, TextSyntax syntax, const char *text);

/* For a terminal: in lines of at most `width` letters where its words allow, each indented. */
void text_write_wrapped(FILE *stream, const char *text, int indent, int width);

int text_letters(const char *text);
const char *text_after(const char *text, int letters);

/* In quotes if a shell needs them, and with every byte as it is. */
void text_write_shell_word(FILE *stream, const char *word);

/* Likewise for a path that must not be taken for an option. */
void text_write_shell_operand(FILE *stream, const char *path);

#endif
