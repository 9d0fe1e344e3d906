/* The names that a program gives through VK_EXT_debug_utils. */
#ifndef VULKAN_OBJECTS_NAMES_H
#define VULKAN_OBJECTS_NAMES_H

#include "runner/command_list.h"

/* It is empty if there is none. */
typedef struct Name {
    char text[PASS_LABEL_SIZE];
} Name;

/* A text that is too long is cut off between two characters. NULL is no name. */
void name_set(Name *name, const char *text);

/* The separator is left out unless there are two different texts to stand between. */
Name name_join(const char *first, const char *separator, const char *second);

#endif
