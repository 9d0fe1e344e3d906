/* The lessons of a course, in order: the built-in ones, or those that a course's file chooses. */
#ifndef APP_LESSON_SYLLABUS_H
#define APP_LESSON_SYLLABUS_H

#include "app/lesson/lesson.h"

enum { SYLLABUS_MAX_LESSONS = 99 };

/* All zero is empty. It must be freed even if a function that adds to it fails. */
typedef struct Syllabus {
    const char *path, *title, *about; /* of a course's file, or NULL */
    Lesson *lessons[SYLLABUS_MAX_LESSONS];
    uint32_t count;
    Pool pool;
} Syllabus;

/* `name` and `user` are as for lesson_open. */
TW_MUST_CHECK bool syllabus_add(Syllabus *syllabus, const char *name, const Options *user,
                                tw_error *error);
TW_MUST_CHECK bool syllabus_add_builtins(Syllabus *syllabus, const Options *user, tw_error *error);
TW_MUST_CHECK bool syllabus_read(Syllabus *syllabus, const char *path, const Options *user,
                                 tw_error *error);
void syllabus_free(Syllabus *syllabus);

#endif
