/* Options such as --animation, which choose one of a file's items by its name or its index. */
#ifndef SCENES_CHOICE_H
#define SCENES_CHOICE_H

#include "scenes/scene.h"

typedef struct Choices {
    const char *option, *plural; /* such as "--camera" and "cameras" */
    const char *const *names;    /* NULL for an item that has none */
    uint32_t count;
} Choices;

/* A name wins over an index. The error lists what there is to choose from. */
TW_MUST_CHECK bool load_choose(Choices choices, const char *choice, uint32_t *index,
                               tw_error *error);

/* Marks the nodes that --hide names. A name stands for every node that has it, and wins over a
   number. */
TW_MUST_CHECK bool load_hide(Scene *scene, const char *const *words, uint32_t count,
                             tw_error *error);

/* What to give an option so that it chooses just this item, or just this node, which must have a
   number. That is the name if it will do, and otherwise a number. The caller frees it; it is NULL
   when memory runs out. */
char *choice_word(const SceneChoices *choices, uint32_t item);
char *choice_word_for_node(const Scene *scene, uint32_t node);

#endif
