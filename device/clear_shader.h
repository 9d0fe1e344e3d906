/* The shaders of a clear inside a pass, which is a draw of three vertices with no attributes. It
   covers its viewport at a z of 0. They are the only C shaders that a capture can hold. */
#ifndef DEVICE_CLEAR_SHADER_H
#define DEVICE_CLEAR_SHADER_H

#include "tilewright/shader.h"

/* The draw's `uniforms`. */
typedef struct ClearColors {
    uint32_t slots; /* the same as the pipeline's `writes` */
    float colors[TW_MAX_COLORS][4];
} ClearColors;

void clear_shade_positions(const tw_vertex_batch *batch);
void clear_shade_fragments(const tw_fragment_batch *batch); /* only if it has slots */

#endif
