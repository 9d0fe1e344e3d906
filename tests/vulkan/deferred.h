/* A small deferred renderer, as a program would write one. */
#ifndef TESTS_VULKAN_DEFERRED_H
#define TESTS_VULKAN_DEFERRED_H

#include "tests/vulkan/harness.h"

typedef struct DeferredProgram {
    uint32_t width, height, frames;
    bool has_labels;
} DeferredProgram;

/* Starts, and presents its frames. Each draws a shadow map, computes where its lights are, fills
   and lights a G-buffer in two subpasses, halves the result with a blit, and adds that as a glow.
 */
void run_deferred_program(DeferredProgram program);

#endif
