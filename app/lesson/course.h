/* Lessons as a folder of pages that need no network, starting at index.html. */
#ifndef APP_LESSON_COURSE_H
#define APP_LESSON_COURSE_H

#include "app/lesson/glossary.h"
#include "app/lesson/syllabus.h"

typedef struct Course {
    const Syllabus *syllabus;
    const char *folder;
    bool live; /* the site that runs the program lies in the folder above */
    void (*progress)(const struct Course *course, uint32_t index); /* as a lesson begins */
    Glossary glossary; /* course_write keeps it here; lessons of format 1 alone have none */
} Course;

/* Measures the lessons and writes their pages. It makes the folder if need be, and leaves other
   files in it alone. It prints the path of the index. After a failure the folder is as it was. */
TW_MUST_CHECK bool course_write(Course *course, const Options *user, tw_error *error);

/* Draws a picture as its command would, into a page. */
TW_MUST_CHECK bool course_draw(FILE *page, const Course *course, const Lesson *lesson,
                               const LessonRun *picture, tw_error *error);

/* Likewise an image or a diagram. */
TW_MUST_CHECK bool course_illustrate(FILE *page, const Paragraph *paragraph, tw_error *error);

#endif
