/* The pages of a course. */
#ifndef APP_LESSON_HTML_H
#define APP_LESSON_HTML_H

#include "app/lesson/course.h"

typedef struct PageName {
    char text[96];
} PageName;

#define GLOSSARY_PAGE "glossary.html"

/* The pages are the lessons, then the glossary unless it is empty, and last the index. */
uint32_t html_page_count(const Course *course);
PageName html_page_name(const Course *course, uint32_t index);

/* The lessons on it must have been measured. */
TW_MUST_CHECK bool html_write_page(FILE *page, const Course *course, uint32_t index,
                                   tw_error *error);

#endif
