/* The files that a lesson shows: images, and text such as source code. */
#ifndef APP_LESSON_SHOWN_FILES_H
#define APP_LESSON_SHOWN_FILES_H

#include "app/lesson/lesson.h"

/* The files of this project that the built-in lessons show. */
extern const BuiltinFile builtin_sources[];

/* Fills in `file`, and `image` or `listing` as the paragraph's kind needs. A lesson may come from
   anyone and its pages may be published, so the file must be built in or lie under its folder. */
TW_MUST_CHECK bool shown_file_read(Lesson *lesson, Paragraph *paragraph, const char *name,
                                   tw_error *error);

/* An image or a diagram, into a bitmap that is all zero or was resized. */
TW_MUST_CHECK bool illustration_draw(const Paragraph *paragraph, Fonts *fonts, Bitmap *picture,
                                     tw_error *error);

#endif
