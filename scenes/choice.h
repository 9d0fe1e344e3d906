/* Options such as --animation, which choose one of a file's items by its name or its index. */
#ifndef SCENES_CHOICE_H
#define SCENES_CHOICE_H

#include <stdint.h>

#include "tilewright/error.h"

typedef struct Choices {
    const char *option, *plural; /* such as "--camera" and "cameras" */
    const char *const *names;    /* NULL for an item that has none */
    uint32_t count;
} Choices;

/* A name wins over an index. The error lists what there is to choose from. */
TW_MUST_CHECK bool load_choose(Choices choices, const char *choice, uint32_t *index,
                               tw_error *error);

#endif
