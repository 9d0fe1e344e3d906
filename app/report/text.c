#include "app/report/text.h"

#include <jansson.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static bool is_utf8(const char *text, size_t length) {
    json_t *string = json_stringn(text, length);
    bool valid = string;
    json_decref(string);
    return valid;
}

/* The length of the character that `text` starts with, or 0 if it cannot be shown as it is. */
static size_t showable_length(const char *text) {
    /* UTF-8 sorts as its code points do. */
    static const char *const hidden[][2] = {
        {"\xC2\x80", "\xC2\x9F"},         /* the second set of controls */
        {"\xE2\x80\xA8", "\xE2\x80\xAF"}, /* line separators and direction overrides */
        {"\xE2\x81\xA5", "\xE2\x81\xAA"}, /* direction isolates */
        {"\xEF\xBF\xBE", "\xEF\xBF\xBF"}, /* forbidden in XML */
    };
    unsigned char lead = (unsigned char)*text;
    if (lead < 0x80) return lead >= ' ' && lead != 0x7F;
    size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    if (strnlen(text, length) < length || !is_utf8(text, length)) return 0;
    for (size_t i = 0; i < sizeof hidden / sizeof *hidden; i++) {
        if (strncmp(text, hidden[i][0], length) >= 0 && strncmp(text, hidden[i][1], length) <= 0) {
            return 0;
        }
    }
    return length;
}

void text_write(FILE *stream, TextSyntax syntax, const char *text) {
    const bool quoted = syntax == TEXT_CSV;
    if (quoted) fputc('"', stream);
    if (quoted && strspn(text + strspn(text, " "), "=+-@")) fputc('\'', stream);
    while (*text) {
        size_t length = showable_length(text);
        if (!length) {
            fprintf(stream, "\\x%02X", (unsigned char)*text);
        } else if (syntax == TEXT_MARKUP && strchr("&<>\"'", *text)) {
            fprintf(stream, "&#%d;", *text);
        } else if (syntax == TEXT_CSV && *text == '"') {
            fputs("\"\"", stream);
        } else {
            fwrite(text, 1, length, stream);
        }
        text += length ? length : 1;
    }
    if (quoted) fputc('"', stream);
}

const char *text_after(const char *text, int letters) {
    for (; *text && (letters > 0 || (*text & 0xC0) == 0x80); text++)
        letters -= (*text & 0xC0) != 0x80;
    return text;
}

int text_letters(const char *text) {
    int count = 0;
    for (; *text; text++) count += (*text & 0xC0) != 0x80;
    return count;
}

void text_write_wrapped(FILE *stream, const char *text, int indent, int width) {
    while (*text) {
        const char *limit = text_after(text, width - indent),
                   *end = *limit ? memrchr(text, ' ', (size_t)(limit - text) + 1) : limit;
        if (!end) end = strchrnul(limit, ' ');
        char *line = strndup(text, (size_t)(end - text));
        fprintf(stream, "%*s", indent, "");
        text_write(stream, TEXT_PLAIN, line ? line : "(out of memory)");
        fputc('\n', stream);
        free(line);
        text = end + strspn(end, " ");
    }
}

void text_write_shell_word(FILE *stream, const char *word) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
                                "_-+.,/:=@%";
    if (*word && !word[strspn(word, plain)]) {
        fputs(word, stream);
        return;
    }
    fputc('\'', stream);
    for (; *word; word++) {
        if (*word == '\'') fputs("'\\'", stream);
        fputc(*word, stream);
    }
    fputc('\'', stream);
}

void text_write_shell_operand(FILE *stream, const char *path) {
    if (*path == '-') fputs("./", stream);
    text_write_shell_word(stream, path);
}
