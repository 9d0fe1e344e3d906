/* Arithmetic on the figures of a lesson's runs. */
#ifndef APP_LESSON_FORMULA_H
#define APP_LESSON_FORMULA_H

#include "app/lesson/lesson.h"

enum { CLAIM_MAX_SIDES = 8 };

/* Evaluates `EXPRESSION` or `EXPRESSION as UNIT`. A figure that names no run is the row's; `row`
   may be NULL. `*modeled` is set if any figure in it is modeled. A division by zero is no error:
   the value is then not finite. */
TW_MUST_CHECK bool formula_evaluate(const Lesson *lesson, const LessonRun *row, const char *text,
                                    Cell *cell, bool *modeled, tw_error *error);

/* Whether the formula reads this figure of the run, when that is the row's. */
bool formula_reads(const char *text, const LessonRun *run, const Figure *figure);

typedef struct Verdict {
    bool holds;
    Cell sides[CLAIM_MAX_SIDES];
    uint32_t side_count;
} Verdict;

/* Checks a chain of comparisons, such as `a.x < b.x <= 2 * a.x`. */
TW_MUST_CHECK bool formula_check(const Lesson *lesson, const char *text, Verdict *verdict,
                                 tw_error *error);

#endif
