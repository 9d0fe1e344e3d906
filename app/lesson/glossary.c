#include "app/lesson/glossary.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "app/report/text.h"
#include "base/array.h"

static bool add_term(Glossary *glossary, const Lesson *lesson, const Paragraph *paragraph,
                     tw_error *error) {
    for (uint32_t i = 0; i < glossary->count; i++) {
        if (strcasecmp(glossary->terms[i].name, paragraph->name) == 0) return true;
    }
    Pool *pool = &glossary->pool;
    const Term term = {
        pool_print(pool, "%s", paragraph->names), pool_print(pool, "%s", paragraph->name),
        pool_print(pool, "%s", paragraph->source.text), lesson_unmark(pool, paragraph->source.text),
        pool_print(pool, "%s", lesson->name)};
    Term *added = term.names && term.name && term.marked && term.plain && term.lesson
                      ? ARRAY_APPEND(glossary->terms, glossary->count)
                      : NULL;
    if (added) *added = term;
    return added || TW_OUT_OF_MEMORY(error);
}

static bool add_terms(Glossary *glossary, const Lesson *lesson, tw_error *error) {
    for (const Step *step = lesson->steps; step < lesson->steps + lesson->step_count; step++) {
        for (const Paragraph *p = step->paragraphs; p < step->paragraphs + step->paragraph_count;
             p++) {
            if (p->kind == PARAGRAPH_TERM && !add_term(glossary, lesson, p, error)) return false;
        }
    }
    return true;
}

static int compare_terms(const void *a, const void *b) {
    return strcasecmp(((const Term *)a)->name, ((const Term *)b)->name);
}

bool glossary_gather(Glossary *glossary, Lesson *const *lessons, uint32_t count, tw_error *error) {
    static const Options no_options;
    *glossary = (Glossary){0};
    for (uint32_t i = 0; i < count; i++) {
        if (!add_terms(glossary, lessons[i], error)) return false;
    }
    for (uint32_t i = 0; i < builtin_lessons_count; i++) {
        Lesson *lesson = lesson_open(builtin_lessons[i].name, &no_options, error);
        const bool added = lesson && add_terms(glossary, lesson, error);
        lesson_close(lesson);
        if (!added) return false;
    }
    qsort(glossary->terms, glossary->count, sizeof(Term), compare_terms);
    return true;
}

void glossary_free(Glossary *glossary) {
    free(glossary->terms);
    pool_free(&glossary->pool);
    *glossary = (Glossary){0};
}

static bool is_in_word(char c) {
    return isalnum((unsigned char)c) || c == '_' || (unsigned char)c >= 0x80;
}

/* The length of the longest of the names that the text begins with, or 0. */
static size_t match(const char *names, const char *text) {
    size_t longest = 0;
    while (*(names += strspn(names, ", "))) {
        size_t length = strcspn(names, ",");
        const bool begins = strncasecmp(names, text, length) == 0;
        names += length;
        if (!begins) continue;
        length += text[length] == 's' ? 1 : strncmp(text + length, "es", 2) == 0 ? 2 : 0;
        if (!is_in_word(text[length]) && length > longest) longest = length;
    }
    return longest;
}

bool glossary_find(const Glossary *glossary, const char *text, Mention *mention) {
    bool in_code = false;
    for (const char *at = text; *at; at++) {
        in_code ^= *at == '`';
        if (in_code || !is_in_word(*at) || (at > text && is_in_word(at[-1]))) continue;
        *mention = (Mention){NULL, at, at};
        for (const Term *term = glossary->terms; term < glossary->terms + glossary->count; term++) {
            const char *end = at + match(term->names, at);
            if (end > mention->end) *mention = (Mention){term, at, end};
        }
        if (mention->term) return true;
    }
    return false;
}

void glossary_print(const Glossary *glossary, FILE *stream) {
    for (const Term *term = glossary->terms; term < glossary->terms + glossary->count; term++) {
        text_write(stream, TEXT_PLAIN, term->name);
        fputs(" (lesson ", stream);
        text_write(stream, TEXT_PLAIN, term->lesson);
        fputs(")\n", stream);
        text_write_wrapped(stream, term->plain, 4, LESSON_LINE_WIDTH);
    }
}
