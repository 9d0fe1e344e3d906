/* Swatches drawn with a user's GLSL shader. */
#ifndef TESTS_SHADING_GLSL_H
#define TESTS_SHADING_GLSL_H

#include "tests/shading/swatch.h"

/* Compiles the source, and draws with it. */
void swatch_draw_glsl(Swatch *swatch, const char *source);

void add_count_tests(TCase *tests);

#endif
