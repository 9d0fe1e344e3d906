/* What each key of a suite means: the suite's own keys, and the options of `render`. */
#ifndef APP_GOLDEN_KEYS_H
#define APP_GOLDEN_KEYS_H

#include "app/golden/suite.h"
#include "base/sections.h"

typedef enum KeyKind {
    KEY_FORMAT,
    KEY_SCENE,
    KEY_EXCLUDE,
    KEY_PROGRAM,
    KEY_ENV,
    KEY_VIEWS,
    KEY_IMAGES,
    KEY_CHECK_FRAMES,
    KEY_GOLDENS,
    KEY_EXPECTED,
    KEY_UNUSED_GOLDENS,
    KEY_BUDGET,
    KEY_TIMEOUT,
    KEY_OPTION,
} KeyKind;

typedef struct Key {
    KeyKind kind;
    uint32_t line;
    OptionUse use;
    bool off;                /* a switch */
    char *text;              /* as it is written, but a path has forward slashes */
    uint32_t number;         /* or a choice, or a bit for each of several */
    char **words;            /* of a program, with a NULL after them */
    const FrameList *frames; /* NULL for all */
    Budget budget;
} Key;

/* An option's path comes out relative to the working folder. */
TW_MUST_CHECK bool key_read(Key *key, GoldenSuite *suite, SectionLine *line, bool allow_code,
                            tw_error *error);

/* The path of a file that the suite names; NULL when memory runs out. */
char *key_path(GoldenSuite *suite, const char *name, const char *suffix);

/* The keys that a section has: the defaults, and then its own. */
typedef struct KeyList {
    Key *keys;
    uint32_t count;
} KeyList;

/* The last of its kind, or NULL. */
const Key *keys_find(KeyList list, KeyKind kind);

#endif
