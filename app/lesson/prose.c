#include "app/lesson/prose.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "app/lesson/html.h"
#include "app/lesson/links.h"
#include "app/report/text.h"

static void write_part(FILE *page, const char *start, const char *end) {
    char *part = strndup(start, (size_t)(end - start));
    text_write(page, TEXT_MARKUP, part ? part : "(out of memory)");
    free(part);
}

static void write_marked(FILE *page, const char *text, const char *end) {
    bool in_code = false;
    for (;; text++) {
        const char *mark = text + strcspn(text, "{}`");
        write_part(page, text, mark < end ? mark : end);
        if (mark >= end) break;
        text = mark;
        in_code ^= *text == '`';
        fputs(*text == '{' ? "<b>" : *text == '}' ? "</b>" : in_code ? "<code>" : "</code>", page);
    }
    if (in_code) fputs("</code>", page);
}

void prose_write_marked(FILE *page, const char *marked) {
    write_marked(page, marked, marked + strlen(marked));
}

void prose_write_anchor(FILE *page, const Term *term) {
    for (const unsigned char *c = (const unsigned char *)term->name; *c; c++) {
        if (isalnum(*c) || *c == ' ' || *c == '-') {
            fputc(*c == ' ' ? '-' : tolower(*c), page);
        } else {
            fprintf(page, "_%02x", *c);
        }
    }
}

static void write_with_terms(Prose *prose, const char *text, const char *end) {
    const Glossary *glossary = &prose->course->glossary;
    Mention found;
    for (const char *from = text;
         prose->linked && glossary_find(glossary, from, &found) && found.end <= end;
         from = found.end) {
        bool *linked = &prose->linked[found.term - glossary->terms];
        if (*linked || strcmp(found.term->lesson, prose->lesson->name) == 0) continue;
        *linked = true;
        write_marked(prose->page, text, found.start);
        fputs("<a class=term href=\"" GLOSSARY_PAGE "#", prose->page);
        prose_write_anchor(prose->page, found.term);
        fputs("\" title=\"", prose->page);
        text_write(prose->page, TEXT_MARKUP, found.term->plain);
        fputs("\">", prose->page);
        write_part(prose->page, found.start, found.end);
        fputs("</a>", prose->page);
        text = found.end;
    }
    write_marked(prose->page, text, end);
}

bool prose_link_lesson(FILE *page, const Course *course, const char *name, size_t length) {
    for (uint32_t i = 0; i < course->syllabus->count; i++) {
        const char *own = course->syllabus->lessons[i]->name;
        if (strncasecmp(own, name, length) != 0 || own[length]) continue;
        fprintf(page, "<a href=\"%s\">", html_page_name(course, i).text);
        return true;
    }
    return false;
}

static void write_link(const Prose *prose, const Link *link) {
    FILE *page = prose->page;
    if (link->is_address) {
        fputs("<a rel=noreferrer href=\"", page);
        write_part(page, link->target, link->target + link->target_length);
        fputs("\">", page);
    }
    const bool leads = link->is_address || prose_link_lesson(page, prose->course, link->target,
                                                             (size_t)link->target_length);
    write_marked(page, link->words, link->words + link->words_length);
    if (leads) fputs("</a>", page);
}

void prose_write(Prose *prose, const Paragraph *paragraph) {
    const char *text = paragraph->linked ? paragraph->linked : paragraph->marked;
    for (Link link; paragraph->linked && link_find(text, &link); text = link.end) {
        write_with_terms(prose, text, link.start);
        write_link(prose, &link);
    }
    write_with_terms(prose, text, text + strlen(text));
}

void prose_write_listing(FILE *page, const char *text) {
    fputs("<pre class=listing>", page);
    while (*text) {
        const char *end = text + strcspn(text, "\n");
        write_part(page, text, end);
        fputc('\n', page);
        text = end + (*end != 0);
    }
    fputs("</pre>\n", page);
}
