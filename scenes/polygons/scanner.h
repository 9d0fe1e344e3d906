/* Words and numbers in the lines of a model's text, the same in every locale. It changes no text.
   A backslash at the end of a line joins the next one to it. */
#ifndef SCENES_POLYGONS_SCANNER_H
#define SCENES_POLYGONS_SCANNER_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "base/text.h"

typedef struct Scanner {
    const char *at; /* in text that ends with a zero */
    uint64_t line;  /* from 1 */
    tw_error *error;
} Scanner;

typedef struct Word {
    const char *text;
    size_t length;
} Word;

/* For "%.*s" in a message. */
#define WORD_QUOTED(word) (int)((word).length < 60 ? (word).length : 60), (word).text

/* Longer names are cut short. */
typedef struct ScannedName {
    char text[1024];
} ScannedName;

typedef struct ScannedNumber {
    double value; /* within a few units in the last place */
    /* The whole part, the fraction and the power of ten are each rounded to a float, and then
       combined. That can miss the nearest float by a step or two. But it is how assimp reads OBJ
       and STL, so users' golden images hold vertices at just these places. */
    float stepwise;
} ScannedNumber;

/* Steps over spaces within the line, and gives the character after them. */
char scanner_skip_unusual_spaces(Scanner *scanner);
static inline char scanner_peek(Scanner *scanner) {
    while (*scanner->at == ' ') scanner->at++;
    const char next = *scanner->at;
    const bool plain = ((signed char)next > ' ' && next != '\\') || next == '\n';
    if (plain) return next;
    return scanner_skip_unusual_spaces(scanner);
}

/* Whether the rest of the line is only spaces, or a comment that begins with "#". */
static inline bool scanner_line_is_done(Scanner *scanner) {
    const char next = scanner_peek(scanner);
    return next == '\n' || next == '#' || next == 0;
}

static inline bool scanner_is_digit(char character) {
    return character >= '0' && character <= '9';
}

/* The length of the space that the text begins with, or 0. */
size_t scanner_space_length(const char *text);

static inline bool scanner_ends_word(const char *text) {
    if ((unsigned char)*text <= ' ') return true;
    return (*text == '\\' || (signed char)*text < 0) && scanner_space_length(text) > 0;
}

/* Goes to the start of the next line, or returns false at the end of the text. */
bool scanner_next_line(Scanner *scanner);

/* Goes past empty lines and comments to a word, or returns false at the end of the text. */
bool scanner_find_word(Scanner *scanner);

/* It is empty at the end of the line. */
Word scanner_word(Scanner *scanner);

/* The rest of the line, without the spaces around it. */
void scanner_name(Scanner *scanner, ScannedName *name);

/* Cuts a comment off a name, and says whether it had one. Names may hold "#" too, as in
   "Material #25", so callers try the whole name first. */
bool scanner_cut_comment(char *name);

/* Takes the next word if it is a number, with a decimal point or comma, or a NaN or infinity. */
bool scanner_number(Scanner *scanner, ScannedNumber *number);

/* Whether it is the keyword, which is in lower case, in any case. */
static inline bool word_is(Word word, const char *keyword) {
    bool same = word.length == strlen(keyword);
    for (size_t i = 0; same && i < word.length; i++) same = text_lower(word.text[i]) == keyword[i];
    return same;
}

/* Sets the error, with the line's number, and returns false. */
bool scanner_fail(const Scanner *scanner, const char *format, ...) TW_PRINTF(2, 3);

/* Fails because the next word is not `expected`, which is a phrase such as "a number". On a last
   line with no line end, the message calls the file truncated. */
bool scanner_expected(Scanner *scanner, const char *expected);

#endif
