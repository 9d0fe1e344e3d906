/* The terms that lessons define, gathered in the order of the alphabet. */
#ifndef APP_LESSON_GLOSSARY_H
#define APP_LESSON_GLOSSARY_H

#include "app/lesson/lesson.h"

typedef struct Term {
    const char *names;  /* with commas between; the first is the one that is shown */
    const char *name;   /* that first one */
    const char *marked; /* the definition, with backquotes around code */
    const char *plain;
    const char *lesson; /* the name of the one that defines it */
} Term;

/* All zero is empty. */
typedef struct Glossary {
    Term *terms;
    uint32_t count;
    Pool pool;
} Glossary;

/* Takes the terms of these lessons, and then those of the built-in ones that are still missing, so
   that a course may leave out a lesson. The glossary must be freed even if this fails. */
TW_MUST_CHECK bool glossary_gather(Glossary *glossary, Lesson *const *lessons, uint32_t count,
                                   tw_error *error);
void glossary_free(Glossary *glossary);

typedef struct Mention {
    const Term *term;
    const char *start, *end;
} Mention;

/* Finds the first term in the text that is a whole word, or its plural, and not between backquotes.
   Of two that start at one place, it takes the longer. */
bool glossary_find(const Glossary *glossary, const char *text, Mention *mention);

/* For a terminal. */
void glossary_print(const Glossary *glossary, FILE *stream);

#endif
