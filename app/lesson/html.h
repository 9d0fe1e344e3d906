/* The pages of a course. */
#ifndef APP_LESSON_HTML_H
#define APP_LESSON_HTML_H

#include "app/lesson/course.h"

typedef struct PageName {
    char text[96];
} PageName;

PageName html_page_name(const Course *course, uint32_t index);

/* The lessons must have been measured. */
TW_MUST_CHECK bool html_write_lesson(FILE *page, const Course *course, uint32_t index,
                                     tw_error *error);
TW_MUST_CHECK bool html_write_index(FILE *page, const Course *course, tw_error *error);

#endif
