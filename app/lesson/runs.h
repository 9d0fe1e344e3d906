/* Does a lesson's runs and names their numbers. */
#ifndef APP_LESSON_RUNS_H
#define APP_LESSON_RUNS_H

#include "app/draw/text.h"
#include "app/lesson/lesson.h"

TW_MUST_CHECK bool runs_measure(Lesson *lesson, const Warnings *warnings, tw_error *error);

/* Does the run of `render --figures`, and prints those. */
TW_MUST_CHECK bool runs_print_figures(const Options *options, tw_error *error);

/* The timelines of a run of `core` or `queues`, into a bitmap that is all zero or was resized. */
TW_MUST_CHECK bool runs_draw_simulation(const LessonRun *run, Fonts *fonts, Bitmap *picture,
                                        tw_error *error);

#endif
