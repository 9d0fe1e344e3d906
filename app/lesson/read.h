/* Gives the lines of a lesson's file their meaning. */
#ifndef APP_LESSON_READ_H
#define APP_LESSON_READ_H

#include "app/lesson/lesson.h"

/* Reads lesson->source, or else the file at lesson->origin. */
TW_MUST_CHECK bool lesson_read(Lesson *lesson, tw_error *error);

/* The value of `format`, in a lesson or a course. */
TW_MUST_CHECK bool lesson_read_format(const char *value, uint32_t *format, tw_error *error);

#endif
