/* A lesson's running text as HTML, with its numbers, code, links and terms. */
#ifndef APP_LESSON_PROSE_H
#define APP_LESSON_PROSE_H

#include "app/lesson/course.h"

/* One lesson's page, as it is written. */
typedef struct Prose {
    FILE *page;
    const Course *course;
    const Lesson *lesson;
    bool *linked; /* for each term of the glossary, whether the page has had it; or NULL for none */
} Prose;

/* Braces stand around numbers, and backquotes around code. */
void prose_write_marked(FILE *page, const char *marked);

/* Likewise, with its links. The first mention of another lesson's term leads to the glossary. */
void prose_write(Prose *prose, const Paragraph *paragraph);

/* Begins a link to the lesson of that name, and returns false if the course has none. */
bool prose_link_lesson(FILE *page, const Course *course, const char *name, size_t length);

/* What the glossary's page calls a term's place. */
void prose_write_anchor(FILE *page, const Term *term);

void prose_write_listing(FILE *page, const char *text);

#endif
