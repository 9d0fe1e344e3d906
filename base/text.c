#include "base/text.h"

#include <iconv.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"

bool text_is_utf16(const char *bytes) {
    return !strncmp(bytes, "\xFF\xFE", 2) || !strncmp(bytes, "\xFE\xFF", 2);
}

static bool decode_utf16(char **text, size_t *size, tw_error *error) {
    size_t room = *size * 2, left = *size;
    char *decoded = calloc(room + 1, 1), *from = *text, *to = decoded;
    if (!decoded) return TW_OUT_OF_MEMORY(error);
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter != -1) {
        iconv(converter, &from, &left, &to, &room);
        iconv_close(converter);
    }
    free(*text);
    *text = decoded;
    *size = (size_t)(to - decoded);
    return left == 0 || TW_FAIL(error, TW_ERROR_INVALID, "truncated or damaged UTF-16 text");
}

bool text_decode(char **text, size_t *size, tw_error *error) {
    if (text_is_utf16(*text) && !decode_utf16(text, size, error)) return false;
    /* Some programs write a string's final zero to the file, and ZBrush a line end after that. */
    while (*size > 0 && strchr("\r\n", (*text)[*size - 1])) --*size;
    if (strlen(*text) < *size)
        return TW_FAIL(error, TW_ERROR_INVALID,
                       "it is not text; if it should be, save it as UTF-8");
    char *from = *text, *to = *text;
    while (!strncmp(from, TEXT_BYTE_ORDER_MARK, 3)) from += 3;
    while (*from) {
        const size_t length = (size_t)(strchrnul(from, '\r') - from);
        if (to != from) memmove(to, from, length);
        to += length;
        from += length;
        if (*from && *++from != '\n') *to++ = '\n';
    }
    *to = 0;
    *size = (size_t)(to - *text);
    return true;
}

bool text_read(const char *path, char **text, tw_error *error) {
    uint8_t *bytes;
    size_t size;
    bool done = file_read(path, &bytes, &size, error);
    *text = (char *)bytes;
    done = done && text_decode(text, &size, error);
    if (done) text_blank_out(*text, "\xC2\xA0");
    if (!done) tw_error_prefix(error, "%s", path);
    return done;
}

void text_blank_out(char *text, const char *sequence) {
    const size_t length = strlen(sequence);
    char *to = text;
    for (const char *from = text; *from;) {
        const bool found = !strncmp(from, sequence, length);
        *to++ = (char)(found ? ' ' : *from);
        from += found ? length : 1;
    }
    *to = 0;
}

char *text_trim(char *line) {
    static const char spaces[] = " \t\r\f\v";
    line += strspn(line, spaces);
    for (size_t end = strlen(line); end && strchr(spaces, line[end - 1]); end--) line[end - 1] = 0;
    return line;
}

void text_scrub(char *text, char replacement, const char *kept) {
    for (; *text; text++) {
        if (((unsigned char)*text < ' ' || *text == 0x7F) && !strchr(kept, *text))
            *text = replacement;
    }
}
