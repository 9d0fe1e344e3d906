/* The parts of the driver that need other libraries are shared objects beside it, which are loaded
   when they are first used. So a program that draws off screen gets none of those libraries. */
#ifndef VULKAN_MODULES_H
#define VULKAN_MODULES_H

#include "tilewright/error.h"

/* Each defines this one symbol, which is a table of its functions. */
#define MODULE_TABLE(type) __attribute__((visibility("default"))) const type tilewright_module

/* Returns the table of NAME.so, which stays loaded. */
const void *module_load(const char *name, tw_error *error);

#endif
