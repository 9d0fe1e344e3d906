/* Shaders from SPIR-V, for draws and dispatches of your own. Unlike C functions, their operations
   are counted for you, and a capture can hold them (capture.h). */
#ifndef TILEWRIGHT_SPIRV_H
#define TILEWRIGHT_SPIRV_H

#include "tilewright/compute.h"
#include "tilewright/pass.h"

enum { TW_MAX_SPIRV_BINDINGS = 32, TW_MAX_SPIRV_LOCATIONS = 16 };

typedef struct tw_spirv tw_spirv;

/* A module for Vulkan 1.1, as `glslangValidator -V` makes. */
typedef struct tw_spirv_code {
    const uint32_t *words;
    size_t bytes;
    const char *entry; /* default "main" */
} tw_spirv_code;

/* Either `compute`, or `vertex` with or without `fragment`. Output location n and input attachment
   n are both the pass's color attachment n. */
typedef struct tw_spirv_desc {
    tw_spirv_code vertex, fragment, compute;
    /* How a vertex's list of floats is dealt out to the vertex shader's input locations, in order.
       Each takes up to 4, and needs all those that the shader reads. */
    uint8_t attribute_floats[TW_MAX_SPIRV_LOCATIONS];
    uint32_t samples;  /* of the passes that it draws in; default 1 */
    const char *label; /* for people, in a capture */
} tw_spirv_desc;

/* Copies the code, and translates it for contexts with this one's instruction set. */
TW_API tw_spirv *tw_spirv_create(const tw_context *context, const tw_spirv_desc *desc,
                                 tw_error *error);
TW_API void tw_spirv_destroy(tw_spirv *shaders);

/* Its shaders and all that follows from them, such as varyings and discards. Add the fixed state,
   such as culling, depth and blending, and change nothing that is already set. */
TW_API tw_pipeline tw_spirv_pipeline(const tw_spirv *shaders);

/* A shader reads zeros outside it, and its stores there are dropped. */
typedef struct tw_spirv_buffer {
    void *data; /* aligned to 4 bytes */
    size_t bytes;
} tw_spirv_buffer;

/* What is at each binding of descriptor set 0. A binding holds one descriptor, and no array. */
typedef struct tw_spirv_resources {
    tw_spirv_buffer buffers[TW_MAX_SPIRV_BINDINGS]; /* uniform or storage */
    tw_binding textures[TW_MAX_SPIRV_BINDINGS];     /* an image, a sampler, or both */
    const void *push_constants;
    uint32_t push_constant_bytes;
} tw_spirv_resources;

typedef struct tw_spirv_bound tw_spirv_bound;

/* Sets the `uniforms` and the textures of a draw that already has any `vertices`. The result must
   last until the draw's pass is complete. Push constants are copied. Uniform buffers are not, but
   they are read now, so bind again after changing one. */
TW_API tw_spirv_bound *tw_spirv_bind(const tw_spirv *shaders, const tw_spirv_resources *resources,
                                     tw_draw *draw, tw_error *error);

/* Likewise for a dispatch that already has its `group_count`. It also sets the shader and its
   sizes. */
TW_API tw_spirv_bound *tw_spirv_bind_dispatch(const tw_spirv *shaders,
                                              const tw_spirv_resources *resources,
                                              tw_dispatch_desc *dispatch, tw_error *error);

TW_API void tw_spirv_bound_destroy(tw_spirv_bound *bound);

#endif
