#include "base/sections.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/text.h"

static const char blanks[] = " \t";

static bool add_line(Sections *sections, const char *key, const char *value, uint32_t number,
                     tw_error *error) {
    SectionLine *line = ARRAY_APPEND(sections->lines, sections->count);
    if (line) *line = (SectionLine){strdup(key), value ? strdup(value) : NULL, .number = number};
    return (line && line->key && (line->value || !value)) || TW_OUT_OF_MEMORY(error);
}

static bool add_heading(Sections *sections, char *line, uint32_t number, tw_error *error) {
    char *rest = line + 1;
    const char *name = text_trim(strsep(&rest, "]"));
    if (!rest || !strchr(";#", *text_trim(rest)))
        return TW_FAIL(error, TW_ERROR_INVALID, "a heading is [NAME], alone on its line");
    if (!*name) return TW_FAIL(error, TW_ERROR_INVALID, "the heading has no name");
    return add_line(sections, name, NULL, number, error);
}

static bool continues_value(const Sections *sections, const char *line) {
    if (!sections->prose || !sections->count || !sections->lines[sections->count - 1].value)
        return false;
    const char *after_word = line + strcspn(line, " \t=");
    after_word += strspn(after_word, blanks);
    return *after_word != '=' || after_word[1] == '=';
}

static bool continue_value(Sections *sections, const char *line, tw_error *error) {
    char **value = &sections->lines[sections->count - 1].value, *longer;
    if (asprintf(&longer, "%s%s%s", *value, **value ? " " : "", line) < 0)
        return TW_OUT_OF_MEMORY(error);
    free(*value);
    *value = longer;
    return true;
}

/* A comment's mark follows a space. A # must also be followed by one, since a color may start with
   a #. */
static void cut_comment(char *text, char mark) {
    for (char *at = text; *at; at++) {
        if (strchr(blanks, *at) && at[1] == mark && (mark == ';' || strchr(blanks, at[2]))) {
            *at = 0;
            return;
        }
    }
}

static bool add_value(Sections *sections, char *line, uint32_t number, tw_error *error) {
    cut_comment(line, ';');
    const char *key = text_trim(strsep(&line, "=:"));
    if (!line) return TW_FAIL(error, TW_ERROR_INVALID, "expected KEY = VALUE or [NAME]");
    char *value = text_trim(line);
    /* Quotes protect a #, but not a semicolon. */
    const bool opens_quote = *value == '"' || *value == '\'';
    cut_comment(opens_quote ? strrchr(value, *value) : value, '#');
    const size_t length = strlen(text_trim(value));
    const bool quoted = opens_quote && length > 1 && value[length - 1] == *value;
    if (quoted) value[length - 1] = 0;
    if (!add_line(sections, key, value + quoted, number, error)) return false;
    if (quoted) sections->lines[sections->count - 1].quote = *value;
    return true;
}

bool sections_parse(Sections *sections, char *text, const char *path, tw_error *error) {
    for (uint32_t number = 1; text; number++) {
        const bool indented = strspn(text, blanks) > 0;
        char *line = text_trim(strsep(&text, "\n"));
        if (!*line || *line == ';' || *line == '#') continue;
        /* In prose, an indented line may begin with a link, as in [words](target). */
        const bool is_heading =
            *line == '[' && !(sections->prose && indented && strstr(line, "]("));
        const bool done = is_heading ? add_heading(sections, line, number, error)
                          : indented && continues_value(sections, line)
                              ? continue_value(sections, line, error)
                              : add_value(sections, line, number, error);
        if (done) continue;
        tw_error_prefix(error, "%s:%u", path, number);
        return false;
    }
    return true;
}

bool sections_read(Sections *sections, const char *path, tw_error *error) {
    *sections = (Sections){0};
    return sections_load(sections, path, error);
}

bool sections_load(Sections *sections, const char *path, tw_error *error) {
    char *text;
    bool done = text_read(path, &text, error) && sections_parse(sections, text, path, error);
    free(text);
    return done;
}

void sections_free(Sections *sections) {
    for (uint32_t i = 0; i < sections->count; i++) {
        free(sections->lines[i].key);
        free(sections->lines[i].value);
    }
    free(sections->lines);
    *sections = (Sections){0};
}
