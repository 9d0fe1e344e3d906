/* A user's GLSL fragment shader, compiled to SPIR-V by glslangValidator. */
#ifndef RENDERER_GLSL_SHADER_H
#define RENDERER_GLSL_SHADER_H

#include "renderer/compilation.h"
#include "spirv/spirv.h"

typedef struct GlslShader {
    const char *path;
    uint32_t *words;
    size_t word_count;
    bool gives_alpha; /* its output is a vec4 */
} GlslShader;

/* Replaces the shader, or on failure leaves it as it was. The path must outlive it. */
TW_MUST_CHECK bool glsl_shader_compile(GlslShader *shader, const char *path,
                                       Compilation *compilation, tw_error *error);

/* The same for a module that is compiled already. */
TW_MUST_CHECK bool glsl_shader_load(GlslShader *shader, const char *path, const uint8_t *module,
                                    size_t size, tw_error *error);
void glsl_shader_free(GlslShader *shader);

/* A pipeline with no vertex stage, whose varyings are all among those of interface.h. */
SpirvPipeline *glsl_shader_translate(const GlslShader *shader, tw_isa isa, uint32_t samples,
                                     tw_error *error);

#endif
