/* Does a lesson's runs and names their numbers. */
#ifndef APP_LESSON_RUNS_H
#define APP_LESSON_RUNS_H

#include "app/lesson/lesson.h"

TW_MUST_CHECK bool runs_measure(Lesson *lesson, const SceneWarnings *warnings, tw_error *error);

#endif
