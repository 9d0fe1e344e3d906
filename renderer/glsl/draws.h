/* Draws a scene's primitives with a user's GLSL fragment shader. The built-in vertex shaders and
   alpha test stay, so skins, morphs, tessellation and masked materials work as they do without it.
 */
#ifndef RENDERER_GLSL_DRAWS_H
#define RENDERER_GLSL_DRAWS_H

#include "renderer/draw_state.h"
#include "renderer/glsl/interface.h"

typedef struct GlslDraws GlslDraws;

/* What DrawUniforms.glsl points to. */
typedef struct GlslDraw {
    const GlslDraws *shared;
    const DrawState *state;
    GlslUniforms values;
    SpirvBuffer buffer;
    SpirvDraw spirv;
} GlslDraw;

struct GlslDraws {
    const GlslShader *shader;
    SpirvPipeline *pipeline;
    const SpirvInterface *interface;
    const ShaderSet *built_in;
    uint32_t locations; /* a bit for each GlslLocation that is read */
    uint32_t samples;
    bool alpha_to_coverage;
    tw_texture *white, *flat_normal; /* for the maps that a material lacks */
    GlslDraw *draws;                 /* by primitive */
    uint32_t *uniform_words;
    SpirvLoopLimit loop_limit;
};

/* For the options' glsl_shader. */
GlslDraws *glsl_draws_create(const RenderOptions *options, const GpuOptions *gpu, tw_isa isa,
                             uint32_t primitive_count, tw_error *error);
void glsl_draws_destroy(GlslDraws *glsl);

/* Puts the textures of `pbr` in the order that the shader wants. Only a mask's stays a bound map.
 */
void glsl_bind_maps(const GlslDraws *glsl, DrawState *state);

/* Gives a pipeline the shader in place of its own. */
void glsl_choose_fragment_stage(const GlslDraws *glsl, const ShaderMaterial *surface,
                                tw_pipeline *pipeline);

/* Refuses a primitive that the shader cannot draw. */
TW_MUST_CHECK bool glsl_check_state(const GlslDraws *glsl, const DrawState *state, tw_error *error);

/* Sets a primitive's uniforms for a frame. No earlier frame may still be drawing. */
void glsl_prepare_draw(GlslDraws *glsl, uint32_t primitive, const DrawState *state,
                       const FrameUniforms *frame, const RenderOptions *options);

/* Fails if a loop had to be stopped since the last call. */
TW_MUST_CHECK bool glsl_check_loops(GlslDraws *glsl, tw_error *error);

/* The stages in stages.c, which the core calls. */
void glsl_shade_coverage(const tw_fragment_batch *batch);
void glsl_shade_color(const tw_fragment_batch *batch);

/* The varying that holds a component, 4 * its GlslLocation + its index, or else ABSENT. */
int32_t glsl_varying_of(const ShaderMaterial *surface, uint32_t component);

#endif
