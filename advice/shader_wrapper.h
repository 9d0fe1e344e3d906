/* Stands between a draw and its shaders, to watch or to change what they are given. It knows only
   the batches, so it serves C and SPIR-V alike. */
#ifndef ADVICE_SHADER_WRAPPER_H
#define ADVICE_SHADER_WRAPPER_H

#include "tilewright/pass.h"

typedef struct ShaderWrapper ShaderWrapper;

/* One run of a fragment shader or an alpha shader. */
typedef struct WrappedBatch {
    tw_texture_unit unit; /* what the shader takes for its textures */
    const ShaderWrapper *wrapper;
    const tw_fragment_batch *batch; /* as the pipeline gave it */
    bool is_alpha;
} WrappedBatch;

/* Each may be NULL. */
typedef struct ShaderHooks {
    /* Runs in place of the fragment shader, which it should call with `inner`. */
    void (*fragment)(const WrappedBatch *wrapped, tw_fragment_batch *inner);
    /* These two return true if they have served the lookup themselves. */
    bool (*sample)(const WrappedBatch *wrapped, const tw_coordinates *at, const tw_lookup *lookup);
    bool (*fetch)(const WrappedBatch *wrapped, const tw_texel_address *at, const tw_lookup *lookup);
    void (*gather)(const WrappedBatch *wrapped, uint32_t binding); /* it is only told */
} ShaderHooks;

struct ShaderWrapper {
    const ShaderHooks *hooks; /* or NULL */
    void *user;
    uint32_t first_instance; /* added to each batch's `instance` */
    /* The draw's own, which shader_wrap fills in. */
    tw_shader shader;
    const void *uniforms;
};

/* Changes the draw's uniforms, and the shaders of a copy of its pipeline, which the caller then
   gives to the draw. The wrapper must last as long as they do. */
void shader_wrap(ShaderWrapper *wrapper, tw_draw *draw, tw_pipeline *pipeline);

static inline bool lane_is_live(const tw_fragment_batch *batch, uint32_t lane) {
    return batch->live[lane / 4] >> lane % 4 & 1;
}

#endif
