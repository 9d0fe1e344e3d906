/* Compiles GLSL with Khronos's tools, and runs it. Whatever fails, fails the test. */
#ifndef TESTS_SPIRV_COMPILED_H
#define TESTS_SPIRV_COMPILED_H

#include "spirv/spirv.h"
#include "tests/core/harness.h"

/* The compiler keeps every variable in memory, and the optimizer turns them into phis. The last
   form is plain, but in SPIR-V 1.5, and tests do not loop over it. */
typedef enum Form { FORM_PLAIN, FORM_OPTIMIZED, FORM_COUNT, FORM_NEWEST } Form;

/* `stage` is comp, vert or frag. The words last until the same stage is compiled again. */
SpirvSource compile_glsl(const char *stage, Form form, const char *text);

/* Set 0 has bindings 0 to 7. Binding n has two descriptors, in slots 2n and 2n + 1. */
enum { BINDING_COUNT = 8, SLOT_COUNT = 2 * BINDING_COUNT };

/* A test fills in the first three, and `draw`'s push constants and slots. */
typedef struct Shading {
    SpirvBuffer buffers[SLOT_COUNT];
    const tw_texture *images[SLOT_COUNT];
    tw_sampler samplers[SLOT_COUNT];
    SpirvDraw draw;
    SpirvPipeline *pipeline;
    const SpirvInterface *interface;
    tw_binding bindings[SLOT_COUNT];
    uint32_t uniforms[1024];
} Shading;

/* Adds the layout above to a description. */
SpirvPipelineDesc with_layout(SpirvPipelineDesc desc);

/* Makes the pipeline, and prepares `draw` and `bindings` for it. */
void shading_begin(Shading *shading, const Rig *rig, SpirvPipelineDesc desc);
void shading_end(Shading *shading);

void run_compute(Shading *shading, const Rig *rig, SpirvSource source, uint32_t groups);

#endif
